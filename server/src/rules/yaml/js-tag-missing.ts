import { t } from '@vscode/l10n';
import { isSecretPath } from '../../model/secrets';
import { js } from '../../yaml/dialect';
import { parseScript } from '../../yaml/javascript';
import { itemsOf, pairHolding, pathOf, stringOf, type Node } from '../../yaml/nodes';
import { changeTo } from '../fixes';
import type { Rule } from '../rule';

const LOOKS_LIKE_CODE =
  /^(?:[!(\s]|Number|Boolean|String|parseInt)*(process\.(env|platform|cwd\(|execPath|getBuiltinModule)|dshHomePath\(|new URL\(|ctx\.get\()/;
const TAG_INSIDE = /^!*js\s+(?=\S)/;
const SHELL_VARIABLE = /^([\w ]*)\$(?:\{(?:env:)?([A-Z_][A-Z0-9_]*)\}|([A-Z_][A-Z0-9_]*))$/;

export const jsTagMissing: Rule = {
  code: 'js-tag-missing',
  about:
    'Code without the `!!js` tag is plain text: it never runs, and as `disabled` it always turns the row off. DSH does not expand `${NAME}` either.',
  node(node, { report }) {
    const { value } = node;
    if (typeof value !== 'string' || value.length > 500) return;
    const [, before, braced, bare] = SHELL_VARIABLE.exec(value) ?? [];
    // Text before a variable is a command or a prompt, unless it is a header such as `Bearer ${TOKEN}`.
    if (before === '' || (before && isSecretPath(pathOf(node)))) {
      const variable = `process.env.${braced ?? bare} ?? ''`;
      const code = before ? `\`${before}\${${variable}}\`` : variable;
      const message = t('DSH passes this text on as it is, without expanding it. Read the variable with {0}.', '!!js');
      return report({ at: node, severity: 'warning', message, fixes: [changeTo(node, js(code), `!!js ${code}`)] });
    }
    const code = value.replace(TAG_INSIDE, '');
    if (!(value.startsWith('!!js ') || LOOKS_LIKE_CODE.test(code)) || parseScript(code).error || isInlineProgram(node))
      return;
    const message =
      pairHolding(node)?.name === 'disabled'
        ? t('Without the {0} tag before it, this is text, and any text turns the row off.', '!!js')
        : t('Without the {0} tag before it, this is text and never runs.', '!!js');
    report({
      at: node,
      severity: 'warning',
      message,
      fixes: [{ ...changeTo(node, js(code)), title: t('Add {0}', '!!js') }],
    });
  },
};

/** The code after `node -e`. */
function isInlineProgram(node: Node): boolean {
  const before = itemsOf(node.parent)[Number(pathOf(node).at(-1)) - 1];
  return /^(-e|-p|--eval|--print)$/.test(stringOf(before) ?? '');
}
