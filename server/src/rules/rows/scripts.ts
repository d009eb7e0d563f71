import { isWithin } from '../../base/paths';
import { withFileReading } from '../../model/code/script-scope';
import type { Instance } from '../../model/rows/instance';
import { followRenames } from '../../release/migrations';
import { walk, type Expression } from '../../yaml/nodes';
import { readScript, UNKNOWN } from '../../yaml/static-value';
import type { TreeCheck } from '../rule';

/** The `!!js` that DSH evaluates for a row's config. Rows inside it have their own. */
export function configScripts(instance: Instance): Expression[] {
  const scripts: Expression[] = [];
  const config = instance.row.get('config');
  if (!config || instance.row.isGroup || instance.valuesOf('rows').length > 0) return scripts;
  walk(config, (node) => node.kind === 'expression' && scripts.push(node));
  return scripts;
}

/** A row's gate, unless a group around it is off. */
export function gateScripts({ row, parent }: Instance): Expression[] {
  const gate = row.get('disabled');
  return gate?.kind === 'expression' && parent?.enabled !== false ? [gate] : [];
}

/** What a script gives when it may read the prompt files that lie with its rows, and the files there that it misses. */
export function readWithFiles(
  { code }: Expression,
  { home: { files }, host, preset, mount }: TreeCheck,
): { value: unknown; missing: string[] } {
  const folder = preset?.baseDirectory ?? host.directory;
  const missing: string[] = [];
  const read = (path: string): unknown => {
    if (!isWithin(folder, path)) return UNKNOWN;
    if (!files.kind(path)) missing.push(path);
    // A link may lead to credentials, which are never read.
    const isPrompt = files.kind(path) === 'file' && /\.(md|txt)$/.test(files.realPath(path));
    return (isPrompt && files.read(path)?.text) || UNKNOWN;
  };
  const { scope } = mount.environment;
  return { value: readScript(code, code.includes('readFileSync') ? withFileReading(scope, read) : scope), missing };
}

/** Whether code can read a service from `ctx`: it is injected at or above `within`, or it comes from what mounts the rows. */
export function canRead(service: string, within: Instance | undefined, { home, preset }: TreeCheck): boolean {
  const { catalog, release } = home.setup;
  if (service === 'root') return !release.features.symbolicContextRoot;
  const isAmbient = catalog.launcherServices.includes(service) || (!!preset && service === 'agentPresets');
  // Injecting a service by its old name is reported as a missing service.
  const names = [service, followRenames(release.migrations, 'service', service)];
  return isAmbient || !!within?.injected.some((name) => names.includes(name));
}
