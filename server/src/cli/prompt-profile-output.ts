import { t } from '@vscode/l10n';
import { unknownName } from '../base/refusal';
import {
  overview,
  type EntryView,
  type Overview,
  type ProfileView,
  type SectionView,
} from '../features/prompt-profiles/overview';
import type { ProfilePreview } from '../features/prompt-profiles/preview';
import type { SealedDetails } from '../features/prompt-profiles/sealed';
import type { Kind } from '../model/companions/prompt-profiles';
import { libraryOf } from '../model/prompt-profiles/library';
import { outlineOf } from '../model/prompt-profiles/placement';
import { matching } from '../model/prompt-profiles/search';
import { maskText } from '../model/secrets';
import { describeToday } from '../protocol/prompt-profiles';
import type { Workspace } from '../workspace/workspace';
import { colors, print, printJson, safe, warn } from './output';

const withMaskedBody = (section: SectionView): SectionView => ({
  ...section,
  body: section.body && maskText(section.body),
});

function headline({ id, title, state }: EntryView, ...notes: string[]): string {
  const all = [...notes, ...(state === 'on' ? [] : [state === 'off' ? t('off') : t('does not start')])];
  return `${colors.bold(safe(id))}  ${safe(title)}  ${colors.dim(safe(all.join(' · ')))}`;
}

const usage = ({ usedIn }: SectionView): string =>
  usedIn.length > 0 ? t('Used in {0}', usedIn.join(', ')) : t('Not used in any profile');

export function listEntries({ home }: Workspace, kind: Kind, search = '', json = false): void {
  const { problem, sections, profiles, defaultId, workspaces } = overview(home());
  if (problem) warn(colors.yellow(safe(problem)));
  if (kind === 'section') {
    if (json) return printJson(matching(sections, search).map(withMaskedBody));
    for (const section of matching(sections, search)) print(headline(section, section.source, usage(section)));
    return;
  }
  if (json) return printJson({ default: defaultId, profiles: matching(profiles, search), workspaces });
  for (const profile of matching(profiles, search)) {
    const mark = profile.id === defaultId ? colors.green('*') : ' ';
    print(`${mark} ${headline(profile, t('Sections: {0}', profile.references.length))}`);
  }
  if (workspaces.length > 0 && !search) print(`\n${colors.bold(t('Workspaces'))}`);
  for (const { key, path, choice, gets } of search ? [] : workspaces) {
    const isDefault = choice !== '' && choice !== gets;
    print(
      `  ${safe(path ?? key)}  ${safe(gets ?? t('None'))}${isDefault || choice === undefined ? colors.dim(` (${t('default')})`) : ''}`,
    );
  }
}

export function showEntry({ home }: Workspace, kind: Kind, name: string, json = false): void {
  const shelf = libraryOf(home().host).shelf(kind);
  const index = shelf.all.indexOf(shelf.require(name));
  const all = overview(home());
  if (kind === 'profile')
    return json ? printJson(all.profiles[index]) : printProfile(all.profiles[index] as ProfileView, all);
  const section = withMaskedBody(all.sections[index] as SectionView);
  if (json) return printJson(section);
  print(headline(section, section.source, usage(section)));
  if (section.problem) print(colors.yellow(safe(section.problem)));
  print(`\n${section.body === undefined ? colors.dim(t('(known only when DSH runs)')) : safe(section.body).trimEnd()}`);
}

function printProfile(profile: ProfileView, { anchors }: Overview): void {
  print(headline(profile, profile.source));
  for (const row of outlineOf(profile.references, anchors)) {
    const order = String(row.order).padStart(7);
    if ('name' in row) print(colors.dim(`${order}  ${row.name}`));
    else
      print(
        `${order}  ${colors.bold(safe(row.id))}  ${safe(row.scope)}  ${colors.yellow(safe(row.problem ?? ''))}`.trimEnd(),
      );
  }
}

export async function listSessions(workspace: Workspace, id: string | undefined, json = false): Promise<void> {
  const { PROMPT_PROFILE_QUERIES: queries } = await import('../workspace/prompt-profile-queries');
  const sessions = queries.sealedSessions(workspace);
  if (id === undefined) {
    if (json) return printJson(sessions);
    if (sessions.length === 0) print(t('No session has been sealed yet.'));
    for (const { id: session, sections, outdated } of sessions)
      print(`${safe(session)}  ${colors.dim(t('Sections: {0}, of which differ today: {1}', sections, outdated))}`);
    return;
  }
  const session = queries.sealedSession(workspace, { session: id });
  const known = sessions.map((other) => other.id);
  if (!session) throw unknownName(t('There is no sealed session "{0}".', id), id, known);
  (json ? printJson : printSession)(session);
}

function printSession({ sections }: SealedDetails): void {
  for (const { id, order, text, today, changes = [{ kind: 'kept', text }] } of sections) {
    print(colors.cyan(`── ${safe(id)} · ${order} · ${describeToday(today)}`));
    const marked = changes.map(({ kind, text: part }) =>
      kind === 'kept'
        ? safe(part)
        : kind === 'added'
          ? colors.green(`{+${safe(part)}+}`)
          : colors.red(`[-${safe(part)}-]`),
    );
    print(`${marked.join('')}\n`);
  }
}

/** What a preview lacks of its prompt profile. In JSON, the skips are part of the result. */
export function printOmissions({ warnings, skipped }: ProfilePreview, isJson: boolean): void {
  for (const warning of warnings) warn(colors.yellow(safe(warning)));
  for (const { id, reason, message } of isJson ? [] : skipped)
    warn(safe(t('Skipped {0} ({1}): {2}', id, reason, message)));
}
