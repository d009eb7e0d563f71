import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Preview } from '../../../../server/src/protocol/messages';
import type { PresetView } from './messages';
import { send } from './send';

const PLATFORMS: Record<Preview['platform'], string> = { linux: 'Linux', darwin: 'macOS', win32: 'Windows' };

export function Header({ preview, releases, canVerify }: PresetView): VNode {
  const { id, name, platform, release } = preview;
  return (
    <header class="top">
      <h1>
        {name} {name !== id && <span class="id">{id}</span>}
      </h1>
      <div class="controls">
        <select
          aria-label={t('Platform')}
          value={platform}
          onChange={({ currentTarget }) =>
            send({ kind: 'choose', options: { platform: currentTarget.value as Preview['platform'] } })
          }
        >
          {Object.entries(PLATFORMS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <select
          aria-label={t('DSH release')}
          value={release}
          onChange={({ currentTarget }) => send({ kind: 'choose', options: { release: currentTarget.value } })}
        >
          {releases.map((version) => (
            <option key={version} value={version}>
              DSH {version}
            </option>
          ))}
        </select>
      </div>
      <div class="controls">
        <button class="button" onClick={() => send({ kind: 'compare' })}>
          {t('Compare…')}
        </button>
        <button
          class="button primary"
          disabled={!canVerify}
          title={
            canVerify
              ? t("Mount the preset in your own DSH. This runs the preset's code.")
              : t('This needs an installed DSH and a trusted workspace.')
          }
          onClick={() => send({ kind: 'verify' })}
        >
          {t('Verify with DSH')}
        </button>
      </div>
    </header>
  );
}
