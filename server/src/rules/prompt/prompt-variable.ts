import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { KINDS } from '../../model/companions/prompt-profiles';
import { variableFaults } from '../../model/prompt-faults';
import type { Instance } from '../../model/rows/instance';
import { ROLES } from '../../release/roles';
import { pairHolding, type Node, type Scalar } from '../../yaml/nodes';
import { spanInScalar } from '../../yaml/scalar-span';
import { changeTo, rewrite, say } from '../fixes';
import { readWithFiles } from '../rows/scripts';
import type { Fix, Rule, TreeCheck } from '../rule';

export const promptVariable: Rule = {
  code: 'prompt-variable',
  about:
    'A `{{variable}}` is unknown or malformed. The session opens, and then its turns fail. There is no escape: put a space between literal braces.',
  start(instance, check) {
    for (const node of instance.valuesOf('prompt')) {
      checkText(node.kind === 'expression' ? readWithFiles(node, check).value : node.value, node, instance, check);
      if (node.kind === 'scalar') checkUnclosed(node, check);
    }
    if (instance.module.scan) for (const { text } of instance.registers) checkText(text, undefined, instance, check);
  },
};

/** With no `}}` after it, DSH takes `{{model}` for plain text. */
function checkUnclosed(node: Scalar, { mount, report }: TreeCheck): void {
  const text = String(node.value);
  const from = text.lastIndexOf('}}') + 1;
  const match = /\{\{(\w+)\}/.exec(text.slice(from));
  if (!match || !mount.visible('variable').some(({ name }) => name === match[1])) return;
  const { 0: source, index } = match;
  const at = spanInScalar(node, from + index, from + index + source.length);
  const message = t('This variable lacks a closing brace, so the model gets it as plain text.');
  report({ at, severity: 'warning', message, fixes: [rewrite(t('Change to {0}', `${source}}`), at, `${source}}`)] });
}

function checkText(text: unknown, node: Node | undefined, instance: Instance, check: TreeCheck): void {
  if (typeof text !== 'string' || !text.includes('{{')) return;
  const { mount, report } = check;
  const { isSure, outcome } = whenRendered(node, instance, check);
  for (const { start, end, name, message, replacement } of variableFaults(
    text,
    unique(mount.visible('variable').map((variable) => variable.name)),
  )) {
    const at = node?.kind === 'scalar' ? spanInScalar(node, start, end) : (node ?? instance.row.head);
    let fix: Fix | undefined;
    if (replacement && node?.kind === 'scalar') {
      const title = t('Change to {0}', replacement.text);
      const isLiteral = at.file.text.slice(at.start, at.end) === text.slice(start, end);
      const change = isLiteral
        ? rewrite(title, at, replacement.text)
        : changeTo(node, text.slice(0, start) + replacement.text + text.slice(end));
      fix = { ...change, title, isGuess: replacement.isGuess };
    }
    const mayExist = name && (mount.mayRegisterAnything || check.home.setup.release.approximatedBy);
    if (mayExist)
      report({
        at,
        severity: 'information',
        message: say(message, t('Unless a plugin adds it:'), outcome),
        fixes: [fix && { ...fix, isGuess: true }],
      });
    else report({ at, severity: isSure ? 'error' : 'warning', message: say(message, outcome), fixes: [fix] });
  }
}

function whenRendered(
  node: Node | undefined,
  { row }: Instance,
  { home, preset }: TreeCheck,
): { isSure: boolean; outcome: string } {
  if (row.name === KINDS.section.module) return { isSure: false, outcome: t('The whole section is silently skipped.') };
  if (row.name === ROLES.planMode) return { isSure: false, outcome: t('Every turn in plan mode will fail.') };
  if (row.name === ROLES.subagentTool) return { isSure: false, outcome: t('Every call of this subagent will fail.') };
  if (row.name === ROLES.systemPrompt) {
    return {
      isSure: home.listRegisteredPresets(home.host).some(({ persona }) => !persona?.enabled),
      outcome: t('Every turn will fail in presets without a persona.'),
    };
  }
  const isPersona = !!node && row.name === ROLES.persona && pairHolding(node)?.name !== 'suffix';
  return {
    isSure: isPersona || !preset?.persona?.enabled || preset.persona.config.complete !== true,
    outcome: t('Every turn will fail.'),
  };
}
