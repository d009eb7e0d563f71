import { t } from '@vscode/l10n';
import { at, type Draft } from '../edits/draft';
import { switchRow } from '../edits/switch-row';
import type { Instance } from '../model/rows/instance';
import type { Mount } from '../model/rows/mount';
import type { Row } from '../model/rows/row';
import { js, type JsExpression } from '../yaml/dialect';
import type { Node, Pair, Span } from '../yaml/nodes';
import { verbatimItems } from '../yaml/verbatim';
import type { Fix } from './rule';

export const changeTo = (node: Node, value: unknown, label = String(value)): Fix => ({
  title: t('Change to {0}', label),
  apply: (draft) => draft.set(at(node), value),
});

export const renameKey = ({ value }: Pair, name: string): Fix => ({
  title: t('Rename to "{0}"', name),
  apply: (draft) => draft.renameKey(at(value), name),
});

export const removeKey = ({ name, value }: Pair): Fix => ({
  title: t('Remove "{0}"', name),
  apply: (draft) => draft.remove(at(value)),
});

export const removeRow = (node: Node): Fix => ({
  title: t('Remove the row'),
  apply: (draft) => draft.remove(at(node)),
});

export function moveRow({ node }: Row, group: Row | undefined): Fix | undefined {
  const list = group?.get('config');
  if (!group?.isGroup || list?.file !== node.file) return undefined;
  const apply = (draft: Draft): void => {
    draft.insert(at(list), verbatimItems([node]));
    draft.remove(at(node));
  };
  return { title: t('Move it into the group {0}', group.label), apply };
}

export function switchRows(instances: readonly Instance[], on: boolean, { environment }: Mount): Fix {
  const labels = instances.map(({ row }) => row.label).join(', ');
  return {
    title: on ? t('Turn {0} on', labels) : t('Turn {0} off', labels),
    apply: (draft) => instances.forEach((instance) => switchRow(draft, instance, on, environment.scope)),
  };
}

export const rewrite = (title: string, span: Span, text: string): Fix => ({
  title,
  apply: (draft) => draft.replace(span, text),
});

/** A path that starts with `~/`, as a script that gives it on any machine. */
export const pathFromUserHome = (path: string): JsExpression =>
  js(`process.getBuiltinModule('node:os').homedir() + ${JSON.stringify(path.slice(1))}`);

export const guess = (fix: Fix): Fix => ({ ...fix, isGuess: true });

export const didYouMean = (name: string | undefined): string => (name ? t('Did you mean "{0}"?', name) : '');

/** Joins the sentences of a message, leaving out those that do not apply. */
export { sentences as say } from '../base/sentences';
