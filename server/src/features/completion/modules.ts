import { resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { CompletionItemKind } from 'vscode-languageserver-types';
import { derived } from '../../base/memo';
import { relativeUrlPath } from '../../base/paths';
import { usualId } from '../../edits/isolate';
import { requiredKeys, type RequiredKey } from '../../edits/required-config';
import { fileOf } from '../../model/rows/modules';
import { shortName, type Catalog, type Plugin, GROUP } from '../../release/catalog';
import { offeredPlugins } from '../../release/offers';
import { choicesOf } from '../../schema/schema';
import { get, pairOf, sourceOf, type Node, type Span } from '../../yaml/nodes';
import { renderFlow } from '../../yaml/render';
import { describePlugin } from '../language/describe';
import type { Document } from '../language/document';
import { literal, type Suggestion } from './suggestion';

export interface RowSite {
  /** The row being written, in the repaired text. */
  readonly holder: Node | undefined;
  readonly inPreset: boolean;
  readonly canAddLines: boolean;
}

const docs = derived(
  (catalog: Catalog) =>
    new Map(Object.entries(catalog.plugins).map(([name, plugin]) => [name, describePlugin(name, plugin)])),
);

/** Values for `name`, each with the config and `isolate` that its row needs in order to mount. */
export function moduleSuggestions(document: Document, site: RowSite, token: Span): Suggestion[] {
  const { catalog } = document.home.setup;
  const packages = offeredPlugins(catalog, site.inPreset).map(({ name, plugin, isUsual }): Suggestion => ({
    label: name,
    kind: CompletionItemKind.Module,
    text: [literal(renderFlow(name)), ...(site.canAddLines ? neededLines(plugin, site) : [])].join('\n'),
    detail:
      plugin.registers
        .filter(({ kind }) => kind === 'tool')
        .map((tool) => tool.name)
        .join(', ') || undefined,
    doc: docs(catalog).get(name),
    rank: isUsual ? 1 : 2,
  }));
  const isBare = site.canAddLines && !get(site.holder, 'config');
  const group = {
    label: GROUP,
    kind: CompletionItemKind.Struct,
    text: isBare ? `${GROUP}\ngroup: true\nconfig:\n  - $0` : GROUP,
  };
  return [...packages, group, ...localFiles(document, token)];
}

/** A whole row for each usual plugin, for where a row starts. */
export function rowSuggestions(document: Document, site: RowSite): Suggestion[] {
  const { catalog } = document.home.setup;
  const { text } = document.file;
  return offeredPlugins(catalog, site.inPreset)
    .filter(({ isUsual }) => isUsual)
    .map(({ name, plugin }) => {
      let id = usualId(name);
      for (let count = 2; text.includes(`id: ${id}${document.file.eol}`); count++) id = `${usualId(name)}-${count}`;
      return {
        label: shortName(name).replace(/^dsh-/, ''),
        kind: CompletionItemKind.Module,
        text: [`id: ${id}`, `name: ${literal(renderFlow(name))}`, ...neededLines(plugin, site)].join('\n'),
        detail: t('plugin row'),
        doc: docs(catalog).get(name),
        rank: 3,
      };
    });
}

function neededLines(plugin: Plugin, { holder, inPreset }: RowSite): string[] {
  const isIsolated = (node: Node | undefined, service: string): boolean =>
    !!node && (!!pairOf(get(node, 'isolate'), service) || isIsolated(node.parent, service));
  const services =
    inPreset && !get(holder, 'isolate')
      ? plugin.registers.filter(({ kind, name }) => kind === 'service' && !isIsolated(holder, name))
      : [];
  const keys = get(holder, 'config') ? [] : requiredKeys(plugin);
  return [
    ...(services.length > 0 ? ['isolate:', ...services.map(({ name }) => `  ${literal(name)}: true`)] : []),
    ...(keys.length > 0
      ? ['config:', ...keys.map((key, index) => `  ${literal(key.name)}: ${tabStop(key, index + 1)}`)]
      : []),
  ];
}

function tabStop({ name, schema, value }: RequiredKey, index: number): string {
  if (schema.role === 'prompt')
    return `\${${index}:${name === 'section' ? 'Make a plan, and change nothing until it is approved.' : 'You are a helpful agent.'}}`;
  const choices = [...new Set([value, ...choicesOf(schema)])].filter((item) => item !== undefined).map(renderFlow);
  if (choices.length > 1) return `\${${index}|${choices.join(',')}|}`;
  return `\${${index}:${literal(choices[0] ?? (schema.type === 'number' ? String(schema.min ?? 1) : name))}}`;
}

/** The plugin files and the folders in the folder that is typed, or else in the preset's own. */
function localFiles(document: Document, token: Span): Suggestion[] {
  const preset = document.presetAt(token.start);
  const base = preset?.baseDirectory ?? document.host.directory;
  const typed = /^['"]?(\.\.?\/(?:[^'"]*\/)?)/.exec(sourceOf(token))?.[1];
  const own = relativeUrlPath(base, preset?.directory ?? base);
  const prefix = typed && typed !== './' ? typed : `./${own && `${own}/`}`;
  const folder = fileOf(prefix, base);
  return (folder ? document.home.files.list(resolve(folder)) : []).flatMap(({ name, kind }): Suggestion[] => {
    const label = prefix + name.replaceAll(/[%#?]/g, encodeURIComponent);
    if (kind === 'file' && /\.[cm]?[jt]s$/.test(name))
      return [{ label, kind: CompletionItemKind.File, text: literal(renderFlow(label)), rank: 0 }];
    if (kind !== 'directory' || /^(\.|node_modules$|skills$)/.test(name)) return [];
    const text = literal(renderFlow(`${label}/`)).replace(/'$/, "$$0'");
    return [{ label: `${label}/`, kind: CompletionItemKind.Folder, text, rank: typed ? 0 : 2, leadsOn: true }];
  });
}
