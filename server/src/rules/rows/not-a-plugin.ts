import { t } from '@vscode/l10n';
import { factsOf } from '../../release/plugin-facts';
import { guess, removeRow, say } from '../fixes';
import type { Rule } from '../rule';

export const notAPlugin: Rule = {
  code: 'not-a-plugin',
  about: 'The module exists, but exports no function, class or `apply`.',
  start({ row, module, plugin }, { preset, report, failure }) {
    // A later release may run as a plugin what is only a base here.
    const isBase = factsOf(row.name)?.isAbstract && !!plugin && !plugin.plane && !plugin.approximate && !!preset;
    if (module.kind !== 'library' && !isBase) return;
    const problem = module.path
      ? t('This file exports no plugin: it needs "export function apply(ctx)".')
      : t('{0} is a library, not a plugin.', row.name ?? '');
    report({ at: row.head, severity: 'error', message: say(problem, failure), fixes: [guess(removeRow(row.node))] });
  },
};
