import { t } from '@vscode/l10n';
import type { CodeLens } from 'vscode-languageserver-types';
import { unique } from '../../base/collections';
import { checkRenamable, everywhere, renameEntry } from '../../edits/prompt-profiles/rename';
import type { Kind } from '../../model/companions/prompt-profiles';
import { libraryOf, type Entry, type Shelf } from '../../model/prompt-profiles/library';
import { definitionsOf, mentionsOf } from '../../model/prompt-profiles/mentions';
import { maskText } from '../../model/secrets';
import type { Role } from '../../schema/schema';
import { get, nodeAt, type Node, type Span } from '../../yaml/nodes';
import { rangeOf } from '../../yaml/source-file';
import type { Document } from '../language/document';
import { code, codeBlock, paragraphs, plain } from '../language/markdown';
import type { Renaming } from '../language/navigation';
import { referentAt } from '../language/referents';

const KIND_OF: Partial<Record<Role, Kind>> = { 'prompt-section': 'section', 'prompt-profile': 'profile' };
const HOVER_CHARACTERS = 600;

/** The sections or the profiles, if that is what a value with this role names. */
export function shelfFor({ host }: Document, role: Role | undefined): Shelf<Entry> | undefined {
  const kind = role && KIND_OF[role];
  return kind && libraryOf(host).shelf(kind);
}

/** The section or profile whose id is at this offset: in a reference, in its config, or as the id of its row. */
function entryAt(document: Document, offset: number): { entry: Entry; node: Node } | undefined {
  const node = document.role === 'patch' ? nodeAt(document.file.yaml.root, offset) : undefined;
  if (typeof node?.value !== 'string') return undefined;
  const { sections, profiles } = libraryOf(document.host);
  const defines = (entry: Entry): boolean => {
    const { row } = entry.instance;
    const rowIds = [row.node, ...row.overrides].map((holder) => get(holder, 'id'));
    return entry.id === node.value && [...definitionsOf(entry), ...rowIds].includes(node);
  };
  const entry =
    [...sections.all, ...profiles.all].find(defines) ??
    shelfFor(document, referentAt(document, node, offset)?.role)?.get(node.value);
  return entry && { entry, node };
}

/** Its id in the config that is in force. */
export const definitionOf = (entry: Entry): Span => definitionsOf(entry).at(-1) ?? entry.instance.row.head;

export function promptReferences(document: Document, offset: number, withDeclaration: boolean): Span[] | undefined {
  const { entry: found } = entryAt(document, offset) ?? {};
  const spansOf = ({ library, entry }: ReturnType<typeof everywhere>[number]): Span[] => [
    ...(withDeclaration ? definitionsOf(entry) : []),
    ...mentionsOf(library, entry).map(({ node }) => node),
  ];
  return found && unique(everywhere(document.home, document.host, found).flatMap(spansOf));
}

export function promptRenaming(document: Document, offset: number): Renaming | undefined {
  const { entry, node } = entryAt(document, offset) ?? {};
  if (!entry || !node) return undefined;
  checkRenamable(entry);
  return { at: node, apply: (draft, name) => renameEntry(draft, document.home, document.host, entry, name) };
}

export function describeEntry(document: Document, { kind, id, title }: Entry): string {
  const { sections, profiles } = libraryOf(document.host);
  const body = maskText(sections.get(id)?.body ?? '').trimEnd();
  const content =
    kind === 'section'
      ? body && codeBlock('markdown', body.length > HOVER_CHARACTERS ? `${body.slice(0, HOVER_CHARACTERS)}…` : body)
      : profiles
          .get(id)
          ?.references.map((reference) => `- ${code(reference.id)}`)
          .join('\n');
  return paragraphs(`**${plain(title)}**`, content);
}

/** Above each section and profile, where this file last speaks of it. */
export function promptLenses({ host, home, file, role }: Document): CodeLens[] {
  if (role !== 'patch') return [];
  const library = libraryOf(host);
  return [...library.sections.all, ...library.profiles.all].flatMap(({ kind, id, key, instance: { row } }) => {
    const holders = [row.node, ...row.overrides].filter((holder) => holder.file === file);
    const at = holders.findLast((holder) => get(holder, 'config')) ?? holders.at(-1);
    if (!at) return [];
    // The editor shows only the profile in use.
    const command = host === home.host ? 'dsh.openPromptProfiles' : '';
    const lens = (title: string, subject: object): CodeLens => ({
      range: rangeOf(at),
      command: { title, command, arguments: [subject] },
    });
    if (kind === 'profile') return command ? [lens(t('Open in the editor'), { promptProfile: key })] : [];
    const users = library.usersOf(id).map(({ title }) => title);
    const title =
      users.length === 0
        ? t('Not used in any profile')
        : users.length > 3
          ? t('Used in {0} profiles', users.length)
          : t('Used in {0}', users.join(', '));
    return [lens(title, { promptSection: key })];
  });
}
