import { t } from '@vscode/l10n';
import { render, type JSX } from 'preact';
import type { Overview } from '../../../../server/src/protocol/prompt-profiles';
import { TabBar } from '../tab-bar';
import { useTranslations } from '../translate';
import { Notice } from './controls';
import { listen, tell } from './panel';
import { PreviewTab } from './preview-tab';
import { ProfilesTab } from './profiles-tab';
import { SectionsTab } from './sections-tab';
import { SessionsTab } from './sessions-tab';
import { Store, type Tab } from './store';
import { WorkspacesTab } from './workspaces-tab';
import '../preview/styles.css';
import './styles.css';

const VIEWS = {
  profiles: ProfilesTab,
  sections: SectionsTab,
  preview: PreviewTab,
  workspaces: WorkspacesTab,
  sessions: SessionsTab,
} satisfies Record<Tab, unknown>;

function Page({ store, overview }: { store: Store; overview: Overview }): JSX.Element {
  const View = VIEWS[store.tab];
  return (
    <>
      <div class="masthead">
        <Tabs store={store} />
        <span class="saving" role="status" title={overview.patchPath}>
          {store.drafts.isEmpty && !overview.isUnsaved ? t('Saved') : t('Not saved yet')}
        </span>
      </div>
      {overview.problem && <Notice message={overview.problem} />}
      {overview.isUnsaved && (
        <Notice
          message={t('The file has unsaved changes in the text editor. Your changes here join them until it is saved.')}
          actions={{ [t('Save')]: () => tell({ kind: 'save' }) }}
        />
      )}
      {store.refusal && (
        <Notice tone="error" message={store.refusal} actions={{ [t('Dismiss')]: () => store.dismiss() }} />
      )}
      <div id="view" role="tabpanel" aria-labelledby={`tab-${store.tab}`}>
        <View store={store} overview={overview} />
      </div>
    </>
  );
}

function Tabs({ store }: { store: Store }): JSX.Element {
  const labels: Record<Tab, string> = {
    profiles: t('Profiles'),
    sections: t('Sections'),
    preview: t('Preview'),
    workspaces: t('Workspaces'),
    sessions: t('Sealed sessions'),
  };
  const tabs = Object.entries(labels).map(([id, label]) => ({ id: id as Tab, label }));
  return <TabBar tabs={tabs} chosen={store.tab} controls="view" onChoose={(tab) => store.select({ tab })} />;
}

function start(): void {
  useTranslations();
  const root = document.body.appendChild(document.createElement('div'));
  root.className = 'prompt-profiles';
  const store: Store = new Store(
    () => store.overview && render(<Page store={store} overview={store.overview} />, root),
  );
  listen((message) => store.hear(message));
  tell({ kind: 'ready' });
}

start();
