import type { Preset } from '../model/home/preset';
import { nodesWhere } from '../model/portability';
import type { Instance } from '../model/rows/instance';
import { keysOf } from '../schema/schema';
import { pairHolding, pairsOf, type Expression, type Node } from '../yaml/nodes';

/** A read of a variable that nothing follows to test it or to stand in for it. */
const BARE_READ =
  /(Number\(|parse(?:Int|Float)\()?process\.env(?:\.(\w+)\b|\[['"](\w+)['"]\])(?!\s*(?:\?|\|\||&&|[!=]?=))/g;
/** These steer Node itself, or already have a value in the scratch environment. */
const RESERVED = /^(NODE_|LD_|DYLD_|(DSH_HOME|PATH|HOME|USERPROFILE|TMPDIR|TEMP|SystemRoot)$)/;

/** A stand-in for each environment variable that the preset, its plugin files or the user's patches cannot do without. */
export function placeholdersFor({ host, list, isShipped, mount }: Preset): Record<string, string> {
  const running = [...mount.running, ...host.mount.running];
  const [shipped = [], own = []] = [true, false].map((wanted) =>
    host.layers().flatMap(({ file, origin }) => ((origin === 'shipped') === wanted ? [file] : [])),
  );
  const optional = new Set(running.flatMap(optionalReads));
  // A gate behaves as it does when its variable is unset.
  const needsValue = (node: Node): boolean =>
    node.kind === 'expression' && pairHolding(node)?.name !== 'disabled' && !optional.has(node);
  const scripts = [isShipped ? undefined : list, ...own.map(({ yaml }) => yaml.root)]
    .flatMap((root) => nodesWhere(root, needsValue))
    .map((node) => (node as Expression).code);
  const plugins = running.map(
    ({ module }) => (module.kind === 'file' && module.path && host.setup.files.read(module.path)?.text) || '',
  );
  const steersDsh = (name: string): boolean =>
    shipped.some(({ text }) => new RegExp(`process\\.env\\.${name}\\b`).test(text));
  return Object.fromEntries(
    [...plugins, ...scripts]
      .flatMap((code) => [...code.matchAll(BARE_READ)])
      .map(([, asNumber, dotted, quoted]) => ({ name: dotted ?? quoted ?? '', isNumber: !!asNumber }))
      .filter(({ name }) => !RESERVED.test(name) && !steersDsh(name))
      .map(({ name, isNumber }) => [name, isNumber ? '1' : placeholder(name)]),
  );
}

/** Options that may be left unset and would refuse arbitrary text, such as a choice. */
function optionalReads({ row, plugin, given }: Instance): Node[] {
  const keys = new Map(Object.entries(keysOf(plugin?.config, given)));
  return pairsOf(row.get('config')).flatMap(({ name, value }) => {
    const { required, type = 'string' } = keys.get(name) ?? {};
    const isRead = value.kind === 'expression' && /^process\.env\.\w+$/.test(value.code.trim());
    return isRead && !required && type !== 'string' ? [value] : [];
  });
}

const placeholder = (name: string): string =>
  /(UR[IL]|ENDPOINT)$/i.test(name) ? 'http://placeholder.invalid/' : 'placeholder';
