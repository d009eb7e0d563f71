import { t } from '@vscode/l10n';
import { isRecord } from '../../base/collections';
import { inFile } from '../../edits/draft';
import { get, sourceOf, type Node } from '../../yaml/nodes';
import { indent } from '../../yaml/text';
import { verbatimList } from '../../yaml/verbatim';
import { changeTo, rewrite, say } from '../fixes';
import type { Fix, Rule } from '../rule';
import { getPatchLoadFailure } from './load-failure';

export const notAList: Rule = {
  code: 'not-a-list',
  about: 'A preset or patch must be a top-level list. An empty or comments-only file is refused too: write `[]`.',
  file({ home, file, role, report }) {
    const { root, problems } = file.yaml;
    if ((role !== 'composition' && role !== 'patch') || root?.kind === 'sequence' || problems.length > 0) return;
    const failure = role === 'patch' ? getPatchLoadFailure({ home, file }) : undefined;
    const outcome = failure?.outcome ?? t('DSH lists the preset as broken.');
    const level = { severity: failure?.severity ?? 'error', isFinal: failure?.isSkipped };
    if (root) {
      const at = root.kind === 'mapping' ? (root.pairs[0]?.key ?? root) : root;
      return report({
        at,
        ...level,
        message: say(t('This file must be a list whose entries start with "- ".'), outcome),
        fixes: [asList(root)],
      });
    }
    const exists = home.files.kind(file.path) !== undefined;
    const fix: Fix = {
      title: t('Write an empty list'),
      isGuess: !exists,
      apply: (draft) => draft.set(inFile(file.path), []),
    };
    const problem = exists
      ? t('This file has no list; one without entries must hold "[]".')
      : t('This preset folder has no {0}.', 'agent.cordis.yml');
    report({ at: file.firstLine, ...level, message: say(problem, outcome), fixes: [fix] });
  },
};

function asList(root: Node): Fix | undefined {
  if (root.kind !== 'mapping') return undefined;
  const [only, other] = root.pairs;
  if (only?.value.kind === 'sequence' && !other && only.name !== 'insert') {
    return rewrite(t('Remove "{0}"', `${only.name}:`), root, verbatimList(only.value).text);
  }
  if (root.pairs.every(({ name, value }) => name !== 'insert' && name !== 'config' && isRecord(value.value))) {
    const entries = root.pairs.map(({ name, value }) => ({ id: name, ...(value.value as object) }));
    // Writing the entries again would lose the comments between them.
    return {
      ...changeTo(root, entries),
      title: t('Make each key the id of an entry'),
      isGuess: sourceOf(root).includes('#'),
    };
  }
  const isEntry = ['id', 'insert'].some((key) => get(root, key)) || (get(root, 'name') && !get(root, 'plugins'));
  const source = sourceOf(root).replaceAll('\r\n', '\n');
  return isEntry ? rewrite(t('Make it a list entry'), root, `- ${indent(source, 2).trimStart()}`) : undefined;
}
