import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Audience, Overview, ProfilePreview } from '../../../../server/src/protocol/prompt-profiles';
import { Notices } from '../preview/notices';
import { Link } from '../preview/parts';
import { PromptTab } from '../preview/prompt-tab';
import { Empty, Notice, Select } from './controls';
import { useAnswer } from './panel';
import type { Store } from './store';

export function PreviewTab({ store, overview }: { store: Store; overview: Overview }): JSX.Element {
  const { value: presets } = useAnswer('presets', undefined);
  const [chosen, setPreset] = useState('');
  const [as, setAudience] = useState<Audience>('main');
  const profile = store.selected('profile')?.key;
  const preset = (
    presets?.find(({ key }) => key === chosen) ??
    presets?.find(({ isDefault }) => isDefault) ??
    presets?.[0]
  )?.key;
  const { value, error } = useAnswer(
    'promptProfilePreview',
    preset && profile ? { preset, profile, as, variables: store.samples } : null,
  );
  if (!profile) return <Empty title={t('No profiles yet')} />;
  const audiences: [Audience, string][] = [
    ['main', t('The main agent')],
    ['subagent', t('A subagent')],
    ['fork', t('A fork')],
  ];
  return (
    <article class="detail">
      <div class="choosers">
        <label>
          {t('Prompt profile')}
          <Select
            label={t('Prompt profile')}
            value={profile}
            options={overview.profiles.map(({ key, title }) => [key, title])}
            onPick={(promptProfile) => store.select({ tab: 'preview', promptProfile })}
          />
        </label>
        <label>
          {t('Preset')}
          <Select
            label={t('Preset')}
            value={preset ?? ''}
            options={presets?.map(({ key, displayName }) => [key, displayName]) ?? []}
            onPick={setPreset}
          />
        </label>
        <label>
          {t('Seen by')}
          <Select<Audience> label={t('Seen by')} value={as} options={audiences} onPick={setAudience} />
        </label>
      </div>
      {presets?.length === 0 && <Notice message={t('There is no preset to preview.')} />}
      {error && <Notice tone="error" message={error} />}
      {value?.warnings.map((warning) => (
        <Notice message={warning} />
      ))}
      {value && value.skipped.length > 0 && <Skipped skipped={value.skipped} />}
      {value && (
        <div class="prompt">
          <Notices preview={value} verdict={undefined} />
          <PromptTab preview={value} isExact={false} />
        </div>
      )}
    </article>
  );
}

function Skipped({ skipped }: Pick<ProfilePreview, 'skipped'>): JSX.Element {
  return (
    <section class="card" aria-label={t('Skipped')}>
      <h3>{t('Skipped')}</h3>
      <dl class="notes">
        {skipped.map(({ id, title, reason, message, at }) => (
          <>
            <dt>
              <Link at={at}>{title || id}</Link>
            </dt>
            <dd>
              {message} <code>{reason}</code>
            </dd>
          </>
        ))}
      </dl>
    </section>
  );
}
