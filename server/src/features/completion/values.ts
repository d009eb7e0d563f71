import { t } from '@vscode/l10n';
import { CompletionItemKind } from 'vscode-languageserver-types';
import { skillsOf } from '../../model/home/skills';
import { shortName } from '../../release/catalog';
import { choicesOf, type Role, type Schema } from '../../schema/schema';
import { renderFlow } from '../../yaml/render';
import type { Document } from '../language/document';
import { REGISTERED_AS } from '../language/referents';
import { shelfFor } from '../prompt-profiles/language';
import { literal, type Suggestion } from './suggestion';

export const named = (name: string, detail: string | undefined, rank?: number): Suggestion => ({
  label: name,
  text: literal(renderFlow(name)),
  kind: CompletionItemKind.Reference,
  detail,
  rank,
});

/** The things in the user's home that a value with this role can name. */
export function namesFor(role: Role | undefined, document: Document, offset: number): Suggestion[] {
  const { home } = document;
  if (role === 'preset') return home.presetIds.map((id) => named(id, home.preset(id)?.name));
  const shelf = shelfFor(document, role);
  if (shelf) return shelf.ids.map((id) => named(id, shelf.get(id)?.title, shelf.live(id) ? 0 : 2));
  if (role === 'target') {
    const { mount } = document.host;
    return mount.instances.flatMap(({ row, enabled }) =>
      row.id
        ? [
            named(
              row.id,
              shortName(row.name ?? '') + (enabled === false ? ` (${t('off')})` : ''),
              enabled === false ? 2 : 1,
            ),
          ]
        : [],
    );
  }
  const kind = role && REGISTERED_AS[role];
  if (!kind) return [];
  const mount = document.mountAt(offset);
  const preset = document.presetAt(offset);
  // The host's `toolOrder` names the tools of presets.
  const presets = kind === 'tool' && !preset ? home.listRegisteredPresets(document.host) : [];
  const all = [
    ...(preset && kind === 'skill' ? skillsOf(preset) : []).map(({ name, description }) => named(name, description, 0)),
    ...presets.flatMap((other) => other.mount.registered(kind).map((item) => named(item.name, item.by.row.label))),
    ...mount.registered(kind).map((item) => named(item.name, item.by.row.label, 0)),
    ...mount.visible(kind).map((item) => named(item.name, item.by.row.label)),
  ];
  // A group is often written before the provider inside it.
  const usual =
    kind === 'service' ? Object.entries(home.setup.catalog.plugins).filter(([, { plane }]) => plane === 'preset') : [];
  all.push(
    ...usual.flatMap(([name, { registers }]) =>
      registers.filter((item) => item.kind === kind).map((item) => named(item.name, shortName(name), 0)),
    ),
  );
  return [...new Map(all.toReversed().map((item) => [item.label, item])).values()];
}

export function literalsFor(schema: Schema): Suggestion[] {
  const isShort =
    schema.default !== undefined && typeof schema.default !== 'object' && String(schema.default).length < 60;
  return [...new Set([...choicesOf(schema), ...(isShort ? [schema.default] : [])])].map((value) => ({
    label: typeof value === 'string' && value ? value : renderFlow(value),
    text: literal(renderFlow(value)),
    kind: CompletionItemKind.Value,
    detail: value === schema.default ? t('default') : undefined,
    doc: schema.options?.find((option) => option.value === value)?.doc,
  }));
}
