import { dirname, sep } from 'node:path';
import { NONE } from '../base/collections';
import { derived, memoBy } from '../base/memo';
import { roleOf, type FileRole } from '../model/home/file-roles';
import type { Home } from '../model/home/home';
import type { Host } from '../model/home/host';
import { walk, type Node } from '../yaml/nodes';
import type { SourceFile } from '../yaml/source-file';
import { asFinding, checkTree } from './check-tree';
import { RULES } from './index';
import { oneEach } from './one-each';
import type { FileCheck, Finding, Rule } from './rule';
import { withoutSilenced } from './silencing';

const NODE_RULES = RULES.filter(({ node }) => node);
/** The values of top-level entries in which no `node` rule found anything. An edit elsewhere keeps them; see `reparse`. */
const soundEntries = new WeakSet<object>();

const checkers = derived((home: Home) => {
  const hostFindings = memoBy((host: Host) => [
    ...checkTree(home, host),
    // In a release without declarations, one that was written ahead of the upgrade never starts its rows.
    ...(home.setup.release.declaresPresets ? home.declaredIn(host) : [])
      .filter(({ isDshOwn }) => !isDshOwn)
      .flatMap((preset) => checkTree(home, host, preset)),
  ]);
  return memoBy((path: string): readonly Finding[] => {
    const role = roleOf(home, path);
    const preset = role === 'composition' ? home.presetAt(dirname(path)) : undefined;
    const file = preset?.file ?? home.files.read(path);
    if (!role || !file) return NONE;
    const ofTrees = preset
      ? checkTree(home, home.host, preset)
      : role === 'patch'
        ? hostFindings(home.hostFor(path))
        : [];
    const findings = withoutSilenced(
      file,
      oneEach([...checkText(home, file, role), ...ofTrees.filter(({ at }) => at.file === file)]).toSorted(
        (a, b) => a.at.start - b.at.start,
      ),
    );
    if (findings.length === 0) return NONE;
    // An installed package is replaced at its next update, and pnpm shares its files between projects.
    return path.split(sep).includes('node_modules') ? findings.map((finding) => ({ ...finding, fixes: [] })) : findings;
  });
});

/** What DSH will do with a file. The result is the same array until the file, or one that it depends on, changes. */
export function findingsIn(home: Home, path: string): readonly Finding[] {
  return checkers(home)(path);
}

function checkText(home: Home, file: SourceFile, role: FileRole): Finding[] {
  const findings: Finding[] = [];
  let rule: Rule;
  const check: FileCheck = { home, file, role, report: (report) => findings.push(asFinding(rule, report)) };
  for (rule of RULES) rule.file?.(check);
  if (role !== 'composition' && role !== 'patch') return findings;
  const { root } = file.yaml;
  const checkNode = (node: Node): void => {
    for (rule of NODE_RULES) rule.node?.(node, check);
  };
  if (root?.kind !== 'sequence') walk(root, checkNode);
  else {
    checkNode(root);
    for (const entry of root.items.filter(({ value }) => !soundEntries.has(value as object))) {
      const count = findings.length;
      walk(entry, checkNode);
      if (findings.length === count && entry.kind === 'mapping' && file.yaml.aliases.length === 0)
        soundEntries.add(entry.value as object);
    }
  }
  return findings;
}
