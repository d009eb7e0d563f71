import { t } from '@vscode/l10n';
import { isJs } from '../../yaml/dialect';
import { changeTo } from '../fixes';
import type { Rule } from '../rule';

export const disabledNotBoolean: Rule = {
  code: 'disabled-not-boolean',
  about:
    'Up to 0.2.2, DSH judges `disabled` by JavaScript\'s truthiness, so `"false"`, `no` and `off` all turn the row off.',
  isLocal: true,
  row({ row }, { report }) {
    const node = row.get('disabled');
    if (!node?.value || node.value === true || isJs(node.value)) return;
    const text = String(node.value);
    if (/^(true|yes|on|y|1)$/i.test(text)) {
      return report({
        at: node,
        severity: 'hint',
        message: t('This turns the row off only because any text does. Write true.'),
        fixes: [changeTo(node, true)],
      });
    }
    const meansOn = /^(false|no|off|n|0|null|none)$/i.test(text);
    const message = t(
      'This is not the boolean false, and any other text turns the row off. Write true or false without quotes.',
    );
    report({ at: node, severity: 'warning', message, fixes: [meansOn && changeTo(node, false)] });
  },
};
