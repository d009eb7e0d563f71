import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeToday, type SealedDetails } from '../../../../server/src/protocol/prompt-profiles';
import { Empty, List, Notice } from './controls';
import { useAnswer } from './panel';

/** What the plugin fixed for each session. None of it can be changed. */
export function SessionsTab(): JSX.Element | null {
  const { value: sessions, error } = useAnswer('sealedSessions', undefined);
  const [chosen, choose] = useState('');
  const selected = sessions?.find(({ id }) => id === chosen) ?? sessions?.[0];
  const { value: details } = useAnswer('sealedSession', selected ? { session: selected.id } : null);
  if (!sessions) return error ? <Notice tone="error" message={error} /> : null;
  const about = t('A session keeps the text that it had at its first turn, whatever changes later.');
  if (!selected) return <Empty title={t('No sealed sessions')}>{about}</Empty>;
  return (
    <div class="split">
      <nav class="side">
        <List
          id="sessions"
          label={t('Sealed sessions')}
          items={sessions}
          selected={selected}
          onSelect={({ id }) => choose(id)}
          draw={({ id, sections, outdated }) => (
            <span class="two-lines">
              <span>{id}</span>
              <small>{t('Sections: {0}, of which differ today: {1}', sections, outdated)}</small>
            </span>
          )}
        />
      </nav>
      <article class="detail">
        <h2>{selected.id}</h2>
        <p class="hint">{selected.sections > 0 ? about : t('This session has no profile sections.')}</p>
        {details?.sections.map((section) => (
          <SealedSection section={section} />
        ))}
      </article>
    </div>
  );
}

function SealedSection({ section }: { section: SealedDetails['sections'][number] }): JSX.Element {
  const { id, title, order, text, today, changes } = section;
  return (
    <section class="card">
      <h3>
        {title ?? id} <small>{order}</small>
        <small class={today === 'same' ? 'verdict' : 'verdict problem'}>{describeToday(today)}</small>
      </h3>
      <pre>{text}</pre>
      {changes && (
        <pre class="changes" aria-label={t('Changes since')}>
          {changes.map(({ kind, text: part }) =>
            kind === 'kept' ? part : kind === 'added' ? <ins>{part}</ins> : <del>{part}</del>,
          )}
        </pre>
      )}
    </section>
  );
}
