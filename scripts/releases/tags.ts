import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import compare from 'semver/functions/compare';
import { globSync } from 'tinyglobby';

const TAG_PREFIX = 'dsh-v';
/** Manifests, patches, presets, skills, and the sources that declare the constants of a layout. */
const STATIC_FILE =
  /^(apps|packages|vendor)\/(?!.*\/(tests|fixtures)\/).*(package\.json|\.yml|SKILL\.md|\/(app-boot|official-bundles)\/src\/[\w-]+\.ts)$/;

const runGit = (repository: string, args: readonly string[], input?: string, env?: NodeJS.ProcessEnv): string =>
  execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', input, env, maxBuffer: 2 ** 28 });

/** The versions that a clone of `deepseek-ai/deepseek-harness` has tags for, oldest first. */
export function listTaggedVersions(repository: string): string[] {
  const tags = runGit(repository, ['tag', '--list', `${TAG_PREFIX}*`])
    .split('\n')
    .filter(Boolean);
  return tags.map((tag) => tag.slice(TAG_PREFIX.length)).toSorted(compare);
}

/** Extracts the static files of a tag and links its packages under `node_modules`, so that it reads as an installation. */
export function extractTag(repository: string, version: string): { directory: string } & Disposable {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-tag-')));
  // A private index leaves the clone as it is.
  const env = { ...process.env, GIT_INDEX_FILE: join(directory, 'index'), GIT_WORK_TREE: directory };
  const paths = runGit(repository, ['ls-tree', '-r', '--name-only', TAG_PREFIX + version]).split('\n');
  runGit(repository, ['read-tree', TAG_PREFIX + version], undefined, env);
  runGit(repository, ['checkout-index', '--stdin'], paths.filter((path) => STATIC_FILE.test(path)).join('\n'), env);
  const manifests = ['{apps,vendor}/*/package.json', '{packages,vendor}/*/*/package.json'];
  for (const manifest of globSync(manifests, { cwd: directory, absolute: true })) {
    const link = join(directory, 'node_modules', JSON.parse(readFileSync(manifest, 'utf8')).name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(dirname(manifest), link, 'junction');
  }
  return { directory, [Symbol.dispose]: () => rmSync(directory, { recursive: true }) };
}
