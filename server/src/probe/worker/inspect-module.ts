import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { isRecord } from '../../base/collections';
import { scanPlugin } from '../../model/code/scan-plugin';
import type { Registration } from '../../release/catalog';
import type { Schema } from '../../schema/schema';
import { SourceFile } from '../../yaml/source-file';
import { describeError } from '../errors';
import type { ImportReport, ImportTarget } from '../messages';
import { withDeclaredDocs } from './declared-docs';
import { fromSchemastery } from './schemastery';

interface Exports {
  readonly default?: Exports;
  readonly __esModule?: boolean;
  readonly apply?: unknown;
  readonly inject?: unknown;
  readonly Config?: unknown;
}

/** What importing a module shows. Its registrations are a guess until it has been mounted, hence `open`. */
export async function inspectModule({ specifier, file, packageDirectory }: ImportTarget): Promise<ImportReport> {
  try {
    const module = (await import(pathToFileURL(file).href)) as Exports;
    const first = module.default ?? module;
    const entry = first.__esModule ? (first.default ?? first) : first;
    if (typeof entry.apply !== 'function') return { specifier };
    const schema = fromSchemastery(entry.Config);
    const source = new SourceFile(file, readFileSync(file, 'utf8'));
    // Mounting shows the rest for DSH's own plugins, so most need not be parsed.
    const scanned =
      specifier.startsWith('@deepseek-ai/') && !specifier.endsWith('/startup')
        ? []
        : scanPlugin(source).plugin.registers;
    const service = serviceOf(entry).filter(({ name }) => !scanned.some((item) => item.name === name));
    return {
      specifier,
      plugin: {
        config: schema && withDeclaredDocs(withoutLocalDefaults(schema), packageDirectory),
        inject: Array.isArray(entry.inject) ? entry.inject : Object.keys(isRecord(entry.inject) ? entry.inject : {}),
        registers: [...service, ...scanned],
        open: true,
      },
    };
  } catch (error) {
    return { specifier, error: describeError(error) };
  }
}

/** A service class names its service in a `super` call, often in a base class from another package. */
function serviceOf(entry: unknown): Registration[] {
  for (let owner = entry; typeof owner === 'function'; owner = Object.getPrototypeOf(owner)) {
    const name = /^class[^]*?\bsuper\(\s*\w+\s*,\s*["']([\w.]+)["']/.exec(Function.prototype.toString.call(owner))?.[1];
    if (name) return [{ kind: 'service', name }];
  }
  return [];
}

/** A few defaults are folders of the importing process. */
function withoutLocalDefaults(schema: Schema): Schema {
  const isLocal = (value: unknown): boolean => typeof value === 'string' && value.includes('dsh-preset-');
  return JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (key === 'default' && isLocal(value) ? undefined : value)),
  ) as Schema;
}
