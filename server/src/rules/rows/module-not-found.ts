import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { derived } from '../../base/memo';
import { isWithin, relativeUrlPath } from '../../base/paths';
import { packageNameOf } from '../../model/code/packages';
import type { DirectoryEntry, Files } from '../../model/files';
import type { Module } from '../../model/rows/modules';
import { type Catalog, GROUP, OFFICIAL_SCOPE } from '../../release/catalog';
import type { Node } from '../../yaml/nodes';
import { changeTo, didYouMean, say } from '../fixes';
import type { Rule, Severity, TreeCheck } from '../rule';

export const moduleNotFound: Rule = {
  code: 'module-not-found',
  about:
    'A row names a file that does not exist, a package that is not installed, or a subpath that its package does not export. A missing package is an error only if the release is known and no profile or bundle could bring it.',
  start({ row, module, starts }, check) {
    const { name } = row;
    if (!name || !module.kind.startsWith('missing')) return;
    const node = row.get('name') as Node;
    const { severity, problem, meant, advice } =
      module.kind === 'missing-file'
        ? describeFile(name, module.path, check)
        : describePackage(name, node, module, check);
    check.report({
      at: node,
      // Installing a package repairs all of its rows.
      groupKey: module.kind === 'missing-package' && !meant && starts ? packageNameOf(name) : undefined,
      // A gate that cannot be read may test whether the package is there.
      severity: starts === undefined ? 'information' : severity,
      message: say(problem, severity === 'error' && check.failure, didYouMean(meant) || advice),
      fixes: [!!meant && changeTo(node, meant)],
    });
  },
};

interface Description {
  readonly severity: Severity;
  readonly problem: string;
  readonly meant: string | undefined;
  readonly advice?: string;
}

function describeFile(
  name: string,
  path: string | undefined,
  { home: { files }, host, preset }: TreeCheck,
): Description {
  const base = preset?.baseDirectory ?? host.directory;
  const found = path && (nearbyFile(files, path) ?? namesakeUnder(files, preset?.directory ?? base, basename(path)));
  return {
    // A bundle's installer may put the file in the profile.
    severity: host.candidate && !preset ? 'warning' : 'error',
    problem: t('There is no file {0}.', path ?? name),
    meant: found && (name.startsWith('.') ? `./${relativeUrlPath(base, found)}`.replace(/^\.\/(?=\.\.\/)/, '') : found),
  };
}

function describePackage(name: string, node: Node, { kind }: Module, check: TreeCheck): Description {
  const { home, host, preset } = check;
  const isLocal = home.files.kind(join(preset?.baseDirectory ?? host.directory, name)) === 'file';
  // Word processors and Chinese input methods type quotes that YAML takes for letters.
  const unquoted = name.replaceAll(/^[\u2018-\u201D]|[\u2018-\u201D]$/g, '');
  const meant = isLocal ? `./${name}` : unquoted === name ? nearbyPackage(home.setup.catalog, name) : unquoted;
  if (kind === 'missing-export')
    return { severity: 'error', problem: t('{0} does not export this path.', packageNameOf(name)), meant };
  return {
    severity: name.startsWith('cordis:') ? 'error' : certainty(check, node, name, !!meant),
    problem: host.isExact
      ? t('{0} is not installed in DSH or in the profile "{1}".', name, host.profile)
      : t('{0} is not among the plugins of DSH {1}.', name, home.setup.release.version),
    meant,
    advice: t('Add it with: {0}', `dsh plugin --profile ${host.profile} add ${packageNameOf(name)}`),
  };
}

function certainty({ home, host }: TreeCheck, node: Node, name: string, isTypo: boolean): Severity {
  const { directory, release, isReleaseAssumed } = home.setup;
  const { dependencies, peerDependencies, optionalDependencies } = host.candidatePackage()?.manifest ?? {};
  if (packageNameOf(name) in { ...dependencies, ...optionalDependencies }) return 'information';
  const isKnown = host.isExact || (!release.approximatedBy && !isReleaseAssumed);
  const isInUse = !host.candidate && (isWithin(directory, node.file.path) || !!host.composition().layerOf(node.file));
  if (isKnown && isInUse) return 'error';
  // Some of DSH's packages are published without being installed with it.
  const isPeer = packageNameOf(name) in { ...peerDependencies };
  return isInUse || (isTypo && !isPeer) ? 'warning' : 'information';
}

/** The scope and `dsh-` are the same in every name, so they are left out of the comparison. */
const bare = (name: string): string => name.replace(/^@[^/]+\//, '').replace(/^dsh-/, '');

const pluginsByBareName = derived(
  (catalog: Catalog) => new Map(Object.keys(catalog.plugins).map((name) => [bare(name), name])),
);
const toolless = (name: string): string => name.replace(/^tool-/, '');
const toollessNames = derived((catalog: Catalog) => [...pluginsByBareName(catalog).keys()].map(toolless));

function nearbyPackage(catalog: Catalog, name: string): string | undefined {
  if (name === 'group' || name.startsWith('cordis:') || closest(name, [GROUP])) return GROUP;
  const names = pluginsByBareName(catalog);
  const scope = /^@[^/]+/.exec(name)?.[0];
  // Another publisher may well have a plugin of the same name.
  if (scope && !scope.startsWith('@deepseek') && !closest(scope, [OFFICIAL_SCOPE]))
    return closest(
      name,
      Object.keys(catalog.plugins).filter((known) => known.startsWith(scope)),
    );
  const wanted = bare(name.toLowerCase()).replace(/@[^/]*$/, '');
  // DSH has hundreds of packages, so a name that is two or three edits away is usually another package.
  const near = closest(toolless(wanted), toollessNames(catalog), scope ? 2 : 1);
  const nearKeys = near ? [wanted.startsWith('tool-') ? `tool-${near}` : near, near, `tool-${near}`] : [];
  // An unscoped package with a path into it is another publisher's.
  const whole = scope ? [bare(packageNameOf(name))] : [];
  const implementation = scope ? findOnlyImplementation(catalog, wanted) : [];
  return [wanted, `tool-${wanted}`, implementation, nearKeys, whole]
    .flat()
    .map((key) => names.get(key))
    .find(Boolean);
}

/** Most of DSH's implementations are called `x-local`, so that is what authors guess for `skill-filesystem` too. */
function findOnlyImplementation(catalog: Catalog, bareName: string): string[] {
  const prefix = /^(.+-)local$/.exec(bareName)?.[1];
  const matches = [...pluginsByBareName(catalog)].filter(
    ([key, name]) => prefix && key.startsWith(prefix) && catalog.plugins[name]?.plane,
  );
  return matches.length === 1 ? matches.map(([key]) => key) : [];
}

const stem = (name: string): string => name.replace(/\.\w+$/, '');

const scriptsAmong = derived((entries: readonly DirectoryEntry[]) => {
  const names = entries
    .filter(({ name, kind }) => kind === 'file' && /\.[cm]?[jt]s$/.test(name))
    .map(({ name }) => name);
  return { names, byStem: Map.groupBy(names, stem) };
});

/** The index of a folder, or a file beside `path` with almost its name. */
function nearbyFile(files: Files, path: string): string | undefined {
  const index = files.list(path).find(({ name }) => /^index\.[cm]?js$/.test(name));
  if (index) return join(path, index.name);
  const { names, byStem } = scriptsAmong(files.list(dirname(path)));
  const meant = byStem.get(stem(basename(path)))?.[0] ?? closest(basename(path), names);
  return meant && join(dirname(path), meant);
}

/** The one file of that name in a folder, or a level below it. */
function namesakeUnder(files: Files, folder: string, name: string): string | undefined {
  const below = files.list(folder).filter(({ kind }) => kind === 'directory');
  const paths = [folder, ...below.map((entry) => join(folder, entry.name))].map((place) => join(place, name));
  const [only, other] = paths.filter((path) => files.kind(path) === 'file');
  return other ? undefined : only;
}
