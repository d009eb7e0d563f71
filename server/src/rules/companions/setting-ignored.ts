import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { at } from '../../edits/draft';
import { choicesOf, keysOf } from '../../schema/schema';
import { get, itemsOf, stringOf } from '../../yaml/nodes';
import { changeTo, didYouMean, guess, say } from '../fixes';
import type { Rule } from '../rule';

const tail = (name: string): string => name.replace(/^@[^/]+\//, '').replace(/^dsh-/, '');

export const settingIgnored: Rule = {
  code: 'setting-ignored',
  about:
    "A list accepts any text, but the plugin acts on only a few values and silently ignores the rest, as with Codex Coding's `disabledPlugins`.",
  isLocal: true,
  start({ row, plugin }, { report }) {
    for (const [key, { inner }] of Object.entries(plugin?.isCompanion ? keysOf(plugin.config) : {})) {
      if (!inner?.ignoresOthers) continue;
      const known = choicesOf(inner).map(String);
      for (const item of itemsOf(get(row.get('config'), key))) {
        const name = stringOf(item);
        if (name === undefined || known.includes(name)) continue;
        const tails = known.map(tail);
        const meant =
          known[tails.indexOf(tails.includes(tail(name)) ? tail(name) : (closest(tail(name), tails) ?? ''))];
        report({
          at: item,
          severity: 'warning',
          message: say(
            t('{0} ignores this entry.', row.label),
            meant ? didYouMean(meant) : t('It acts only on: {0}.', known.join(', ')),
          ),
          fixes: [
            !!meant && changeTo(item, meant),
            guess({ title: t('Remove "{0}"', name), apply: (draft) => draft.remove(at(item)) }),
          ],
        });
      }
    }
  },
};
