import { t } from '@vscode/l10n';
import { dump, Type, YAMLException, type DumpOptions } from 'js-yaml';
import { isRecord } from '../base/collections';
import { Refusal } from '../base/refusal';
import { CORE_NUMBER, SCHEMAS } from './dialect';
import { indent } from './text';

/** A block list that is written as its author wrote it, comments and all. `text` is unindented, with LF line ends. */
export class Verbatim {
  constructor(
    readonly text: string,
    readonly value: readonly unknown[],
  ) {}
}

const coreNumberType = new Type('!core-number', { kind: 'scalar', resolve: (data) => CORE_NUMBER.test(data) });

/** Dates are quoted too, since `preset.yml` is read with a schema that has them, and so is `CORE_NUMBER`. */
const OPTIONS: DumpOptions = {
  schema: SCHEMAS.metadata.extend({
    implicit: [coreNumberType],
    explicit: (SCHEMAS.cordis as unknown as { explicit: [] }).explicit,
  }),
  lineWidth: -1,
  noRefs: true,
  skipInvalid: true,
};

function dumped(value: unknown, options: DumpOptions): string {
  try {
    return dump(value, options);
  } catch (error) {
    const isTooDeep = error instanceof YAMLException && error.reason.startsWith('nesting');
    throw isTooDeep ? new Refusal(t('This value is nested too deeply to be written.')) : error;
  }
}

/** Block style, unindented, without a final line break. */
export function renderBlock(value: unknown): string {
  const parts: Verbatim[] = [];
  const marked = replaceVerbatim(value, (part) => `verbatim-\u{E000}${parts.push(part) - 1}`);
  return dumped(marked, OPTIONS)
    .replace(/\n$/, '')
    .replaceAll(/^([ -]*)(.*?) ?verbatim-\u{E000}(\d+)$/gmu, (line, lead: string, key: string, index: string) => {
      const part = parts[Number(index)];
      if (!part) return line;
      return key ? `${lead}${key}\n${indent(part.text, lead.length + 2)}` : part.text;
    });
}

/** One line that is valid inside and outside brackets. */
export function renderFlow(value: unknown): string {
  return dumped([plainValue(value)], { ...OPTIONS, flowLevel: 0 }).slice(1, -2);
}

/** What a value reads back as. */
export function plainValue(value: unknown): unknown {
  return replaceVerbatim(value, (part) => part.value);
}

function replaceVerbatim(value: unknown, replace: (part: Verbatim) => unknown): unknown {
  if (value instanceof Verbatim) return replace(value);
  if (Array.isArray(value)) return value.map((item) => replaceVerbatim(item, replace));
  if (!isRecord(value) || value instanceof Date) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, replaceVerbatim(item, replace)]));
}
