import { t } from '@vscode/l10n';
import type { Hover } from 'vscode-languageserver-types';
import { PLATFORMS } from '../../model/code/script-scope';
import { passes } from '../../model/rows/instance';
import { masked } from '../../model/secrets';
import { formats } from '../../schema/formats';
import { childOf } from '../../schema/schema';
import { nodeAt, pairHolding, type Node, type Span } from '../../yaml/nodes';
import { renderBlock } from '../../yaml/render';
import { rangeOf } from '../../yaml/source-file';
import { describeEntry, shelfFor } from '../prompt-profiles/language';
import { describeGate, describeKey, describePlugin } from './describe';
import type { Document } from './document';
import { code, codeBlock, markup, paragraphs, plain } from './markdown';
import { placeOf, type Place } from './place';
import { providersOf, referentAt, type Referent } from './referents';

export function hover(document: Document, offset: number, isMarkdown = true): Hover | undefined {
  const node = nodeAt(document.file.yaml.root, offset);
  if (!node || !('style' in node)) return undefined;
  const referent = referentAt(document, node, offset);
  const text = (referent && describeReferent(referent, document)) || describeValue(node, document);
  const span: Span = referent?.at ?? node;
  return text ? { contents: markup(text, isMarkdown), range: rangeOf(span) } : undefined;
}

function describeValue(node: Node, document: Document): string | undefined {
  const pair = pairHolding(node);
  if (!pair || !node.parent) return undefined;
  // Hovering a long text should not cover it.
  if (node === pair.value && node.kind === 'scalar' && node.style === 'block') return undefined;
  const above = placeOf(node.parent, document);
  const schema = childOf(above.schema, pair.name, node.parent.value);
  const gate = schema?.role === 'gate' && pair.value.kind === 'expression' && gateByPlatform(pair.value, document);
  return (
    schema &&
    paragraphs(
      gate,
      describeKey(pair.name, schema),
      above.schema === formats().entry && beforeAndAfter(above, document),
    )
  );
}

function gateByPlatform(gate: Node, document: Document): string {
  const owner = document.presetAt(gate.start) ?? document.host;
  const states = PLATFORMS.map((platform) =>
    describeGate(passes(gate.value, owner.mountOn(platform).environment.scope), platform),
  );
  return `**${[...new Set(states)].join(' · ')}**`;
}

function beforeAndAfter({ holder }: Place, document: Document): string | undefined {
  const application = document.host.composition().applications.find(({ entry }) => entry === holder);
  if (application?.outcome !== 'overrode') return undefined;
  const { entry, displaced = [] } = application;
  const show = (pairs: typeof displaced): string =>
    codeBlock('yaml', renderBlock(masked(Object.fromEntries(pairs.map(({ name, value }) => [name, value.value])))));
  const isKnown = displaced.every(({ value }) => value.file.path);
  return paragraphs(
    isKnown && t('Before:'),
    isKnown && show(displaced),
    t('After:'),
    show(entry.pairs.filter(({ name }) => name !== 'id' && name !== 'name')),
  );
}

function describeReferent(referent: Referent, document: Document): string | undefined {
  const { role, name, at, place } = referent;
  const instance = document.instanceOf(place.holder);
  if (role === 'module') {
    if (instance?.row.isGroup)
      return paragraphs(
        `**${plain(name)}**`,
        t('Holds the rows listed under its `config`, and can give them private services with `isolate`.'),
      );
    const plugin = instance?.plugin ?? document.home.setup.catalog.plugins[name];
    const config = plugin?.config ?? instance?.module.scan?.configKeys;
    return plugin?.inject && describePlugin(name, { ...plugin, config }, instance?.registers);
  }
  if (role === 'target') {
    const target = document.host.composition().byId.get(name);
    const layer = target && document.host.composition().layerOf(target.node.file);
    return (
      target &&
      paragraphs(
        t('{0}, inserted by {1}', code(target.name ?? name), code(layer?.label ?? '')),
        beforeAndAfter(place, document),
      )
    );
  }
  const entry = shelfFor(document, role)?.get(name);
  if (entry) return describeEntry(document, entry);
  if (role === 'preset') {
    const preset = document.home.preset(name);
    return preset && paragraphs(`**${plain(preset.name ?? name)}**`, preset.description && plain(preset.description));
  }
  const providers = providersOf(referent, document.mountAt(at.start), instance);
  return providers.length > 0
    ? t('{0} comes from {1}.', code(name), providers.map(({ row }) => code(row.label)).join(', '))
    : undefined;
}
