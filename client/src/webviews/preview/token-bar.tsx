import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Preview } from '../../../../server/src/protocol/messages';
import { goingTo } from './send';
import { formatCount, sharesOf, tokensOf, totalOf } from './tokens';

/** Where the tokens go. The legend and the lists below say the same in words. */
export function TokenBar({ preview }: { preview: Preview }): VNode {
  const shares = sharesOf(preview);
  const all = shares.flatMap(({ items }) => items);
  const unsized = all.filter(({ size }) => size === null).length;
  return (
    <section class="tokens" aria-label={t('Where the tokens go')}>
      <p>
        <strong class="total">{t('≈{0} tokens', formatCount(totalOf(all)))}</strong>{' '}
        <span class="aside">{t('an estimate')}</span>
      </p>
      <div class="bar" aria-hidden="true">
        {shares.flatMap(({ kind, items }) =>
          items
            .filter(({ size }) => size)
            .map((item) => (
              <span
                key={`${kind} ${item.name}`}
                class={kind}
                style={{ flexGrow: tokensOf(item) ?? 0 }}
                title={`${('title' in item && item.title) || item.name}: ${t('≈{0} tokens', formatCount(tokensOf(item) ?? 0))}`}
                onClick={goingTo(item.at)}
              />
            )),
        )}
      </div>
      <ul class="legend">
        {shares.map(({ kind, label, items }) => (
          <li key={kind}>
            <span class={`swatch ${kind}`} />
            {label} <span class="size">{formatCount(totalOf(items))}</span>
          </li>
        ))}
        {unsized > 0 && <li class="aside">{t('Of unknown size: {0}', unsized)}</li>}
      </ul>
    </section>
  );
}
