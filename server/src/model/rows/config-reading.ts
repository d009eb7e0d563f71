import { isRecord, unique } from '../../base/collections';
import type { Plugin, Registration } from '../../release/catalog';
import { factsOf, type Config } from '../../release/plugin-facts';
import { selectRegistrations } from '../../release/registrations';
import { faultsOf, type Fault } from '../../schema/faults';
import { applyDefaults } from '../../schema/schema';
import { isJs } from '../../yaml/dialect';
import { staticValue, type Scope } from '../../yaml/static-value';
import type { Row } from './row';

/** By the row's parsed value, which outlives edits to other entries; see `reparse`. */
const kept = new WeakMap<object, ConfigReading>();

/** What follows from a row's config and its plugin, each part worked out on first use. It holds no nodes. */
export class ConfigReading {
  private filled: Config | undefined;
  private found: readonly Fault[] | undefined;
  private registered: readonly Registration[] | undefined;
  private needed: readonly string[] | undefined;

  private constructor(
    private readonly name: string | undefined,
    private readonly plugin: Plugin | undefined,
    /** The config as written, with its `!!js` read statically. */
    readonly given: unknown,
  ) {}

  /** The same object for as long as the row's entry and its plugin stay the same. */
  static of(row: Row, plugin: Plugin | undefined, scope: Scope): ConfigReading {
    const key = row.node.value as object;
    // An alias shares its value with a row in another place.
    const canKeep = row.overrides.length === 0 && row.node.file.yaml.aliases.length === 0;
    const known = canKeep ? kept.get(key) : undefined;
    if (known && known.plugin === plugin) return known;
    const config = row.isGroup ? undefined : row.get('config')?.value;
    const written = withoutRows(config, plugin);
    // The loader evaluates no part of a config that holds rows.
    const isComputed = written === config && hasScript(written);
    const reading = new ConfigReading(row.name, plugin, isComputed ? staticValue(written, scope) : written);
    if (canKeep && !isComputed) kept.set(key, reading);
    return reading;
  }

  /** The top-level config that the plugin receives, defaults filled in. */
  get config(): Config {
    return (this.filled ??= applyDefaults(this.plugin?.config, this.given));
  }

  get faults(): readonly Fault[] {
    const schema = this.plugin?.config;
    return (this.found ??= schema ? faultsOf(this.given, schema) : []);
  }

  get registers(): readonly Registration[] {
    if (this.registered) return this.registered;
    const seen = this.plugin && selectRegistrations(this.plugin.registers, this.config);
    return (this.registered = seen ? (factsOf(this.name)?.registers?.(this.config, seen) ?? seen) : []);
  }

  /** The services that the plugin waits for. */
  get needs(): readonly string[] {
    return (this.needed ??= unique([
      ...(this.plugin?.inject ?? []),
      ...(factsOf(this.name)?.needs?.(this.config) ?? []),
    ]));
  }
}

/** Rows inside a config are evaluated when they start, not with the row that holds them. */
function withoutRows(config: unknown, plugin: Plugin | undefined): unknown {
  if (!isRecord(config)) return config;
  const keys = plugin?.config?.keys ?? {};
  const nested = Object.keys(config).find((name) => keys[name]?.role === 'rows' && Array.isArray(config[name]));
  return nested ? { ...config, [nested]: [] } : config;
}

function hasScript(value: unknown): boolean {
  return typeof value === 'object' && value !== null && (isJs(value) || Object.values(value).some(hasScript));
}
