import { t } from '@vscode/l10n';
import { derived } from '../../base/memo';
import type { Plugin, Registration } from '../../release/catalog';
import { keysOf, typeOf, type Schema } from '../../schema/schema';
import { renderFlow } from '../../yaml/render';
import { code, codeBlock, packageDoc, paragraphs, plain } from './markdown';

export function describeKey(name: string, schema: Schema): string {
  const { type, facts } = aboutSchema(schema);
  const key = /^\w+$/.test(name) ? name : JSON.stringify(name);
  return paragraphs(
    codeBlock('typescript', `${key}${schema.required ? '' : '?'}: ${type}`),
    packageDoc(schema.doc),
    facts,
  );
}

/** Kept, since every completion describes every key. */
const aboutSchema = derived((schema: Schema) => {
  const { min, max, above, pattern, required, keys } = schema;
  const fallback = schema.default === undefined || keys ? undefined : renderFlow(schema.default);
  const limits = [
    min !== undefined && `≥ ${min}`,
    above !== undefined && `> ${above}`,
    max !== undefined && max < 2 ** 31 - 1 && `≤ ${max}`,
    pattern && code(`/${pattern.source}/`),
  ];
  const facts = [
    required && t('Required'),
    fallback && fallback.length < 200 && t('Default: {0}', code(fallback)),
    ...limits,
  ].filter(Boolean);
  return { type: schema.role === 'rows' ? 'Row[]' : typeOf(schema), facts: facts.join(' · ') };
});

export function describePlugin(
  name: string,
  plugin: Plugin,
  registers: readonly Registration[] = plugin.registers,
): string {
  const line = (label: string, names: readonly string[]): string | false =>
    names.length > 0 && `- ${label}: ${names.map(code).join(', ')}`;
  const of = (kind: Registration['kind']): string[] =>
    registers.filter((item) => item.kind === kind).map((item) => item.name);
  const keys = Object.entries(keysOf(plugin.config));
  const lines = [
    line(t('Tools'), of('tool')),
    line(t('Prompt sections'), of('section')),
    line(t('Provides'), of('service')),
    line(t('Needs'), plugin.inject),
    line(
      t('Required config'),
      keys.filter(([, key]) => key.required).map(([key]) => key),
    ),
    line(
      t('Optional config'),
      keys.filter(([, key]) => !key.required).map(([key]) => key),
    ),
  ];
  return paragraphs(
    `**${plain(name)}**`,
    plugin.description && plain(plugin.description),
    lines.filter(Boolean).join('\n'),
  );
}

export function describeGate(isOn: boolean | undefined, platform: string): string {
  if (isOn === undefined) return t('decided when DSH starts');
  return isOn ? t('on for {0}', platform) : t('off for {0}', platform);
}
