import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Preview, PreviewSection } from '../../../../server/src/protocol/messages';
import { Badge, Heading, Link, RowLink, Size } from './parts';
import { goingTo, send } from './send';
import { TokenBar } from './token-bar';

export function PromptTab({ preview, isExact }: { preview: Preview; isExact: boolean }): VNode {
  const { sections, variables, text } = preview;
  const [isExpanded, setExpanded] = useState(false);
  return (
    <>
      <TokenBar preview={preview} />
      <details class="variables">
        <summary>{isExact ? t('Variables') : t('Sample values')}</summary>
        {Object.entries(variables).map(([name, value]) => (
          <Variable key={name} name={name} value={value} isFixed={isExact} />
        ))}
      </details>
      <div class="heading">
        <Heading count={sections.length}>{t('Sections')}</Heading>
        <div>
          <button class="link" onClick={() => setExpanded(!isExpanded)}>
            {isExpanded ? t('Collapse') : t('Expand all')}
          </button>
          <button class="link" onClick={() => send({ kind: 'copy', text })}>
            {t('Copy as text')}
          </button>
        </div>
      </div>
      <ol class="sections">
        {sections.map((section) => (
          <Section
            key={[section.name, section.row, section.isOnHost, isExpanded].join()}
            section={section}
            startsOpen={isExpanded || !!section.isAuthored}
          />
        ))}
      </ol>
    </>
  );
}

function Variable({ name, value, isFixed }: { name: string; value: string; isFixed: boolean }): VNode {
  // The value that comes back lags behind the typing.
  const [draft, setDraft] = useState<string>();
  return (
    <label>
      <code>{`{{${name}}}`}</code>
      <input
        value={draft ?? value}
        readOnly={isFixed}
        spellcheck={false}
        onBlur={() => setDraft(undefined)}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          send({ kind: 'choose', options: { variables: { [name]: currentTarget.value } } });
        }}
      />
    </label>
  );
}

function Section({ section, startsOpen }: { section: PreviewSection; startsOpen: boolean }): VNode {
  const { name, title, order, text, status, reason, at, isAuthored } = section;
  const label = title || name;
  const [isOpen, setOpen] = useState(startsOpen);
  const badge = {
    sent: undefined,
    maybe: <Badge tone="warning">{t('conditional')}</Badge>,
    later: <Badge>{t('plan mode')}</Badge>,
    discarded: <Badge>{t('discarded')}</Badge>,
    fails: <Badge tone="error">{t('fails')}</Badge>,
  }[status];
  return (
    <li class={`section ${status} ${isAuthored ? 'is-authored' : ''}`} aria-label={label} onClick={goingTo(at)}>
      <button
        class="twistie"
        aria-expanded={isOpen}
        aria-label={t('Whole text of {0}', label)}
        onClick={() => setOpen(!isOpen)}
      />
      <div class="line">
        <Link at={at} class="name">
          {label}
        </Link>
        {badge}
        <Size of={section} />
      </div>
      <p class="aside">
        {t('order {0}', order ?? '?')} · <RowLink {...section} at={undefined} />
      </p>
      {reason && <p class="reason">{reason}</p>}
      {text === null ? (
        <p class="text unknown">{t('Unknown until DSH runs.')}</p>
      ) : (
        <p class={`text ${isOpen ? '' : 'clipped'}`}>{text}</p>
      )}
    </li>
  );
}
