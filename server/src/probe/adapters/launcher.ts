import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dsh } from '../../release/catalog';
import { ROLES } from '../../release/roles';

/** An object of DSH's. The worker loads whichever release is installed, so there are no types to check against. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Internal = any;

const REQUIRED_MODULES = {
  cordis: '@deepseek-ai/cordis',
  appBoot: dsh('app-boot'),
  agent: dsh('agent'),
  llm: dsh('llm'),
  scope: dsh('scope'),
  systemPrompt: ROLES.systemPrompt,
  tools: ROLES.tools,
};
const OPTIONAL_MODULES = {
  commands: dsh('commands'),
  settings: dsh('settings'),
  skills: dsh('skill'),
  subagents: dsh('subagent'),
  web: dsh('web'),
  directoryRoster: ROLES.directoryRoster,
};

export type ModuleName = keyof typeof REQUIRED_MODULES | keyof typeof OPTIONAL_MODULES;
export type Modules = Readonly<Record<ModuleName, Internal>>;

/** The arguments of the web app: no browser, and a free loopback port. */
export const WEB_ARGUMENTS = ['--no-open', '--host', '127.0.0.1', '--port', '0'];

/** The provider whose endpoint and key the variables below set. */
export const BUILT_IN_PROVIDER = 'deepseek-official';

export const getModelEnvironment = (url: string): NodeJS.ProcessEnv => ({
  DEEPSEEK_BASE_URL: url,
  DEEPSEEK_SEARCH_BASE_URL: url,
  DEEPSEEK_API_KEY: 'placeholder',
});

const importFile = (path: string): Promise<Internal> => import(pathToFileURL(path).href);

/** Under pnpm a package is visible only from its dependents, so each of `owners` is tried. */
function resolveFrom(owners: readonly string[], specifier: string): string | undefined {
  for (const owner of owners) {
    try {
      return createRequire(owner).resolve(specifier);
    } catch {
      // The next owner may depend on it.
    }
  }
  return undefined;
}

export async function importDshModules(installation: string): Promise<Modules> {
  const manifest = join(installation, 'package.json');
  const owners = [manifest];
  for (const name of [ROLES.baseBundle, ROLES.webBundle, dsh('agent-loop')])
    owners.push(resolveFrom(owners, `${name}/package.json`) ?? manifest);
  const entries = Object.entries({ ...REQUIRED_MODULES, ...OPTIONAL_MODULES }).map(async ([name, specifier]) => {
    const path = resolveFrom(owners, specifier);
    if (!path && name in REQUIRED_MODULES) throw new Error(`cannot resolve ${specifier}`);
    return [name, path && (await importFile(path))];
  });
  return Object.fromEntries(await Promise.all(entries)) as Modules;
}

/** `runProfile` from the public `profile-boot` export or, in releases without it, from the chunk that `bin.js` imports. */
export async function importRunProfile(installation: string): Promise<Internal> {
  const exported = resolveFrom([join(installation, 'package.json')], `${ROLES.launcher}/profile-boot`);
  if (exported) return (await importFile(exported)).runProfile;
  const chunk = /import\("(\.\/profile-boot[^"]*)"\)/.exec(readFileSync(join(installation, 'lib/bin.js'), 'utf8'))?.[1];
  if (!chunk) throw new Error('no profile launcher in lib/bin.js');
  return (await importFile(join(installation, 'lib', chunk))).runProfile;
}
