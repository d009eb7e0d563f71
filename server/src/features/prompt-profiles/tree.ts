import { t } from '@vscode/l10n';
import type { Home } from '../../model/home/home';
import { libraryOf } from '../../model/prompt-profiles/library';
import { dotted, lines, type Subject, type TreeItem } from '../tree/item';
import { overview, type EntryView, type Overview, type ProfileView, type SectionView } from './overview';

const OPEN = 'dsh.openPromptProfiles';

/** Only for those who use the plugin. */
export function promptsFolder({ host }: Home): TreeItem[] {
  const { isInstalled, isEmpty } = libraryOf(host);
  if (!isInstalled && isEmpty) return [];
  const label = t('Prompt profiles');
  return [{ subject: { folder: 'prompts' }, label, icon: 'note', traits: ['prompts'], expansion: 'collapsed' }];
}

/** The items under that folder, which mirror the editor's tabs. */
export function promptItems(home: Home, { tab, promptProfile }: Subject): TreeItem[] {
  const all = overview(home);
  if (promptProfile !== undefined) return referenceItems(all, promptProfile);
  if (tab === 'profiles') return all.profiles.map((profile) => profileItem(profile, all.defaultId));
  if (tab === 'sections') return all.sections.map(sectionItem);
  const tabItem = (name: Subject['tab'], label: string, icon: string, count?: number): TreeItem => ({
    subject: { folder: 'prompts', tab: name },
    label,
    description: count?.toString(),
    icon,
    traits: [`prompt-${name}`],
    expansion: count ? 'collapsed' : undefined,
    command: count ? undefined : OPEN,
  });
  return [
    tabItem('profiles', t('Profiles'), 'list-ordered', all.profiles.length),
    tabItem('sections', t('Sections'), 'files', all.sections.length),
    tabItem('preview', t('Preview'), 'open-preview'),
    tabItem('workspaces', t('Workspaces'), 'root-folder'),
    tabItem('sessions', t('Sealed sessions'), 'history'),
  ];
}

function entryItem(
  { id, title, state, owner, source }: EntryView,
  icon: string,
  problem: string | undefined,
): Omit<TreeItem, 'subject' | 'traits'> {
  const isFaulty = !!problem || state === 'invalid';
  return {
    label: title,
    tooltip: lines(id, owner !== 'user' && source, problem),
    icon: isFaulty ? 'warning' : icon,
    tone: isFaulty ? 'warning' : state === 'off' ? 'muted' : undefined,
    command: OPEN,
  };
}

function profileItem(profile: ProfileView, defaultId: string): TreeItem {
  const { id, key, references, state, owner } = profile;
  const isDefault = id === defaultId;
  return {
    ...entryItem(profile, isDefault ? 'star-full' : 'list-ordered', references.find(({ problem }) => problem)?.problem),
    subject: { folder: 'prompts', promptProfile: key },
    description: dotted(t('Sections: {0}', references.length), isDefault && t('default'), state === 'off' && t('off')),
    traits: ['prompt-profile', 'prompt-entry', owner !== 'bundle' && 'editable', isDefault && 'default'],
    expansion: references.length > 0 ? 'collapsed' : undefined,
  };
}

function sectionItem(section: SectionView): TreeItem {
  const { key, usedIn, state, owner, problem } = section;
  return {
    ...entryItem(section, owner === 'bundle' ? 'package' : 'file', problem),
    subject: { folder: 'prompts', promptSection: key },
    description: dotted(usedIn.length === 0 && t('unused'), state === 'off' && t('off')),
    traits: ['prompt-section', 'prompt-entry', owner !== 'bundle' && 'editable'],
  };
}

function referenceItems({ profiles, sections }: Overview, promptProfile: string): TreeItem[] {
  const { references = [] } = profiles.find(({ key }) => key === promptProfile) ?? {};
  const byId = new Map(sections.filter(({ isHidden }) => !isHidden).map((section) => [section.id, section]));
  return references
    .toSorted((a, b) => a.order - b.order)
    .map(({ id, index, order, scope, problem }) => {
      const section = byId.get(id);
      return {
        ...(section
          ? entryItem(section, 'file', problem)
          : { label: id, tooltip: problem, icon: 'warning', tone: 'warning', command: OPEN }),
        subject: { folder: 'prompts', promptProfile, promptSection: section?.key, item: String(index) },
        description: dotted(String(order), scope !== 'inherit' && scope),
        traits: [section && 'prompt-section'],
      };
    });
}
