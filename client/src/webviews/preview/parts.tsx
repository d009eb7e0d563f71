import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import type { FileLocation, FromRow, PreviewSection, PreviewTool } from '../../../../server/src/protocol/messages';
import { send } from './send';
import { formatCount, tokensOf } from './tokens';

export type Tone = 'plain' | 'good' | 'warning' | 'error';

/** Goes to a line; plain text where there is none to go to. */
export function Link(props: { at: FileLocation | undefined; class?: string; children: ComponentChildren }): VNode {
  const { at, children } = props;
  if (!at) return <span class={props.class}>{children}</span>;
  return (
    <button
      class={`link ${props.class ?? ''}`}
      title={`${at.path}:${at.range.start.line + 1}`}
      onClick={() => send({ kind: 'reveal', at })}
    >
      {children}
    </button>
  );
}

export function RowLink({ row, isOnHost, at }: FromRow): VNode {
  return (
    <Link at={at} class="row">
      {isOnHost ? (row ? t('{0} (host)', row) : t('host')) : row}
    </Link>
  );
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: string }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Size({ of }: { of: PreviewSection | PreviewTool }): VNode {
  const tokens = tokensOf(of);
  if (tokens === null) return <span class="size">{t('size unknown')}</span>;
  return (
    <span class="size" title={t('{0} characters', formatCount(of.size ?? 0))}>
      {t('≈{0} tokens', formatCount(tokens))}
    </span>
  );
}

export function Heading({ count, children }: { count?: number; children: string }): VNode {
  return (
    <h2>
      {children} {count !== undefined && <span class="count">{count}</span>}
    </h2>
  );
}

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <div class={`notice ${tone}`}>{children}</div>;
}
