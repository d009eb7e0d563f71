import { t } from '@vscode/l10n';
import { displayDescription } from '../../edits/shipped-description';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { skillsOf } from '../../model/home/skills';
import { findingsIn } from '../../rules/check-file';
import { locate } from '../location';
import { describeAvailability, displayName, findingsOf, getAvailability } from '../preset-summary';
import { promptItems, promptsFolder } from '../prompt-profiles/tree';
import { PTC_CORDIS } from '../ptc-cordis/derive';
import { ptcCordisState, type PtcCordisState } from '../ptc-cordis/materialize';
import { dotted, lines, type Subject, type TreeItem } from './item';
import { rowItems, worstOf } from './row-items';
import { settingItems, settingsFolders } from './setting-items';
import { skillItem } from './skill-item';
import { migrated, migratedFolder, oldFolderItem, strandedFolder, unmigrated } from './stranded-items';

/** Presets after the first `mostChecked` are listed without their problems. */
export function presetTree(home: Home, subject: Subject | undefined, mostChecked = Infinity): TreeItem[] {
  if (!subject)
    return [
      ...startupProblems(home),
      ...home.presets().map((preset, index) => presetItem(home, preset, index < mostChecked)),
      ...strandedFolder(home),
      ...migratedFolder(home),
      ...promptsFolder(home),
    ];
  if (subject.folder === 'prompts') return promptItems(home, subject);
  if (subject.folder === 'settings') return settingItems(home.host, subject);
  if (subject.folder === 'stranded') return unmigrated(home).map((preset) => presetItem(home, preset));
  if (subject.folder === 'migrated') return migrated(home).map((preset) => oldFolderItem(home, preset));
  const preset = home.find(subject.preset ?? '');
  if (!preset) return [];
  if (subject.folder === 'skills') return skillsOf(preset).map((skill) => skillItem(home, subject, preset, skill));
  const rows = rowItems({
    mount: preset.mount,
    subject,
    findings: preset.isDshOwn ? [] : findingsOf(home, preset),
    platform: home.setup.platform,
    traits: () => ['row', !preset.isShipped && 'editable'],
  });
  if (subject.row !== undefined) return rows;
  const count = skillsOf(preset).length;
  const skills: TreeItem = {
    subject: { ...subject, folder: 'skills' },
    label: t('Skills'),
    description: String(count),
    icon: 'book',
    traits: ['skills', !preset.isShipped && 'editable'],
    expansion: count > 0 ? 'collapsed' : undefined,
  };
  return [...settingsFolders(preset, subject), ...rows, skills];
}

/** What keeps DSH from starting comes first: its own UI could not show it. */
function startupProblems(home: Home): TreeItem[] {
  const paths = [
    ...home.host
      .layers()
      .filter(({ origin }) => origin !== 'shipped')
      .map(({ file }) => file.path),
    home.settingsPath,
    home.host.manifestPath,
  ];
  const declared = home.declaredIn(home.host).flatMap((preset) => findingsOf(home, preset));
  return paths.flatMap((path) => {
    const error = findingsIn(home, path).find(
      (finding) => finding.severity === 'error' && (finding.rule === 'yaml-syntax' || !declared.includes(finding)),
    );
    if (!error) return [];
    const label = error.rule === 'default-preset' ? t('New sessions will fail') : t('DSH will not start');
    return [
      {
        subject: { path },
        label,
        description: error.message,
        tooltip: lines(path, error.message),
        icon: 'error',
        tone: 'error',
        traits: ['problem', error.fixes.length > 0 && 'fixable'],
        at: locate(error.at),
      },
    ];
  });
}

function describeState(state: PtcCordisState | undefined): string | undefined {
  const words = {
    absent: undefined,
    current: t('up to date'),
    stale: t('out of date'),
    modified: t('changed by you'),
    foreign: t('not made here'),
  };
  return state && words[state];
}

function presetItem(home: Home, preset: Preset, isChecked = true): TreeItem {
  const { id, isShipped, file } = preset;
  const label = displayName(preset);
  const isDefault = id === home.defaultId;
  const availability = getAvailability(home, preset);
  const problem = preset.isDshOwn || !isChecked ? undefined : worstOf(findingsOf(home, preset));
  const state = id === PTC_CORDIS && home.preset(id) === preset ? ptcCordisState(home) : undefined;
  return {
    subject: { preset: id },
    label,
    description: dotted(
      label !== id && id,
      isDefault && t('default'),
      describeAvailability(availability),
      describeState(state),
      problem?.severity === 'error' && problem.message,
    ),
    tooltip: lines(
      displayDescription(preset),
      isShipped && t('Shipped with DSH, and read-only.'),
      availability === 'hidden' && t("DSH's picker does not offer this preset. Stored sessions can still use it."),
      availability === 'legacy' && t("DSH's picker offers this preset only while legacy presets are enabled."),
      problem?.message,
      file.path,
    ),
    icon: problem?.severity ?? (isDefault ? 'star-full' : isShipped ? 'lock' : 'hubot'),
    tone: problem?.severity ?? (availability === 'offered' ? undefined : 'muted'),
    traits: ['preset', isShipped ? 'shipped' : 'editable', isDefault && 'default', state && `ptc-${state}`],
    expansion: 'collapsed',
    at: locate(problem?.severity === 'error' ? problem.at : preset.head),
  };
}
