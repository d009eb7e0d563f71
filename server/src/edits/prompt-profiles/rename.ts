import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { Refusal } from '../../base/refusal';
import { profilesIn, type Home } from '../../model/home/home';
import type { Host } from '../../model/home/host';
import { fullId } from '../../model/prompt-profiles/ids';
import { isFromBundle, libraryOf, type Entry, type Library } from '../../model/prompt-profiles/library';
import { definitionsOf, mentionsOf } from '../../model/prompt-profiles/mentions';
import { get, pathOf, type Node } from '../../yaml/nodes';
import { at, type Draft } from '../draft';
import type { Outcome, Session } from '../operations/operation';
import { overrideConfig } from '../override-config';
import type { EntryTarget } from './entries';
import { newId, writableLibrary } from './writable';

export function renamePromptEntry(session: Session, { kind, id, to }: EntryTarget & { to: string }): Outcome {
  const library = writableLibrary(session);
  const entry = library.shelf(kind).require(id);
  renameEntry(session.draft, session.home, library.host, entry, to);
  return { title: t('Renamed {0} to {1}', entry.id, fullId(kind, to)), effect: 'next-session' };
}

export function checkRenamable(entry: Entry): void {
  if (isFromBundle(entry))
    throw new Refusal(t('"{0}" comes with a bundle, so it keeps its id. Make a copy to have your own.', entry.id));
}

/** The entry in each of DSH's profiles that has it: one in the home's patch is in all of them. */
export function everywhere(home: Home, host: Host, { kind, instance }: Entry): { library: Library; entry: Entry }[] {
  const hosts = unique([host, ...profilesIn(home.files, home.setup.directory).map(home.hostOf)]);
  return hosts.map(libraryOf).flatMap((library) =>
    library
      .shelf(kind)
      .all.filter((entry) => entry.instance.row.node === instance.row.node)
      .map((entry) => ({ library, entry })),
  );
}

/** Gives a section or a profile another id where it stands, and changes all that names it. */
export function renameEntry(draft: Draft, home: Home, host: Host, renamed: Entry, typed: string): void {
  checkRenamable(renamed);
  const id = fullId(renamed.kind, typed);
  if (id === renamed.id) return;
  const nodes: Node[] = [];
  const inBundles: Library[] = [];
  for (const { library, entry } of everywhere(home, host, renamed)) {
    const { row } = entry.instance;
    // An older row may already have the full id as its own, and a bare one in its config.
    if (row.id !== id || library.shelf(entry.kind).get(id)) newId(library, entry.kind, typed);
    nodes.push(...[row.node, ...row.overrides].flatMap((holder) => get(holder, 'id') ?? []), ...definitionsOf(entry));
    // Where two rows have one id, renaming one of them leaves the references to the other.
    if (library.shelf(entry.kind).all.some((other) => other !== entry && other.id === entry.id)) continue;
    for (const { node, isLive } of mentionsOf(library, entry)) {
      const origin = library.host.composition().layerOf(node.file)?.origin;
      if (origin !== 'bundle' && origin !== 'shipped') nodes.push(node);
      else if (isLive) inBundles.push(library);
    }
  }
  setAll(draft, unique(nodes), id);
  for (const library of unique(inBundles)) overrideMentions(draft, library.host.profile, renamed, id);
}

/** An id needs no quoting, so most values are replaced as text, without parsing the file again for each. */
function setAll(draft: Draft, nodes: readonly Node[], id: string): void {
  const isSimple = (node: Node): boolean =>
    node.kind === 'scalar' && node.style !== 'block' && !node.aliasOf && node.contentStart === node.start;
  for (const node of nodes.filter(isSimple).toSorted((a, b) => b.start - a.start)) {
    const quote = Number('style' in node && node.style !== 'plain');
    draft.replace(node.file.span(node.start + quote, node.end - quote), id);
  }
  for (const node of nodes) if (!isSimple(node)) draft.set(at(node), id);
}

/** What still names the old id is in a bundle, which only an override can change. */
function overrideMentions(draft: Draft, profile: string, old: Entry, id: string): void {
  for (;;) {
    const library = libraryOf(draft.home.hostOf(profile));
    const { node, by } = mentionsOf(library, old).find(({ isLive }) => isLive) ?? {};
    if (!node || !by) return;
    const within = pathOf(node).slice(pathOf(by.row.get('config') as Node).length);
    overrideConfig(draft, library.host, by, (editor, config) => editor.set([...config, ...within], id));
  }
}
