import { NONE, unique } from '../../base/collections';
import { derived } from '../../base/memo';
import { type Plugin, type Registration, isOfficial } from '../../release/catalog';
import type { Features } from '../../release/features';
import { factsOf, type Config } from '../../release/plugin-facts';
import type { Fault } from '../../schema/faults';
import { childOf, type Role, type Schema } from '../../schema/schema';
import { isJs } from '../../yaml/dialect';
import { itemsOf, pairsOf, type Node } from '../../yaml/nodes';
import { readScript, staticValue, UNKNOWN, type Scope } from '../../yaml/static-value';
import { ConfigReading } from './config-reading';
import { type EntryError, findEntryErrors } from './entry-errors';
import type { Module } from './modules';
import type { Row } from './row';

/** True or false where the text decides it; undefined where only running code could. */
export type Maybe = boolean | undefined;

/** A value in a row's config that its schema gives a meaning. */
interface RoleValue {
  readonly node: Node;
  readonly role: Role;
}

export interface Environment {
  readonly scope: Scope;
  readonly features: Features;
  resolve(row: Row): Module;
}

/** Whether a `disabled` value lets its row run. */
export function passes(gate: unknown, scope: Scope): Maybe {
  const value = isJs(gate) ? readScript(gate.__jsExpr, scope) : gate;
  return value === UNKNOWN ? undefined : !value;
}

/** A row as DSH would start it on one platform. */
export class Instance {
  /** By its own `disabled` alone. */
  readonly switchedOn: Maybe;
  /** By its groups' too. */
  readonly enabled: Maybe;
  /** Whether DSH starts it: a group that says `group: true` starts even when it is off, though its rows do not. */
  readonly starts: Maybe;
  /** DSH drops a row that has any. */
  readonly entryErrors: readonly EntryError[];
  readonly module: Module;
  readonly reading: ConfigReading;
  private roleValues: readonly RoleValue[] | undefined;

  constructor(
    readonly row: Row,
    readonly parent: Instance | undefined,
    private readonly environment: Environment,
  ) {
    this.switchedOn = passes(row.get('disabled')?.value, environment.scope);
    this.entryErrors = environment.features.strictEntries ? findEntryErrors(row) : NONE;
    // Rows under a plugin that is no group are only its config.
    const isCreated = this.entryErrors.length === 0 && !(parent?.plugin && !parent.plugin.open);
    const above = isCreated && (parent ? parent.enabled : true);
    const byGates = above === false || this.switchedOn === false ? false : above && this.switchedOn;
    this.starts = row.get('group')?.value ? isCreated && (parent ? parent.starts : true) : byGates;
    this.enabled = row.isGroup ? byGates : this.starts;
    this.module = environment.resolve(row);
    this.reading = ConfigReading.of(row, this.plugin, environment.scope);
  }

  get plugin(): Plugin | undefined {
    return this.module.plugin;
  }

  get given(): unknown {
    return this.reading.given;
  }

  get config(): Config {
    return this.reading.config;
  }

  get faults(): readonly Fault[] {
    return this.reading.faults;
  }

  /** The values in its config that name something of this kind. */
  valuesOf(role: Role): readonly Node[] {
    const schema = this.plugin?.config;
    if (!schema || !rolesIn(schema).has(role)) return NONE;
    const all = (this.roleValues ??= roleValues(this.row.get('config'), schema));
    return all.filter((item) => item.role === role).map(({ node }) => node);
  }

  /** A value of its config with `!!js` read statically. */
  read(node: Node | undefined): unknown {
    return staticValue(node?.value, this.environment.scope);
  }

  /** The services that it waits for. */
  get needs(): readonly string[] {
    const inject = this.row.get('inject');
    const { needs } = this.reading;
    return inject ? unique([...needs, ...injectedNames(inject).map(({ value }) => String(value))]) : needs;
  }

  /** The services that it may read from `ctx`: its own, and those of the groups around it. */
  get injected(): readonly string[] {
    return [...this.needs, ...(this.parent?.injected ?? [])];
  }

  get registers(): readonly Registration[] {
    return this.reading.registers;
  }

  /** It may register things that we cannot see. */
  get isOpen(): boolean {
    if (this.row.isGroup) return false;
    if (!this.plugin) return true;
    // Where the names come from the config, the config is all that there is to know.
    return factsOf(this.row.name)?.registers ? this.given === UNKNOWN : !!this.plugin.open;
  }

  /** It names code that is not DSH's and that is missing or cannot be analysed, so it may register any name. */
  get isOpaque(): boolean {
    return this.isOpen && !!this.row.name && (!isOfficial(this.row.name) || (!!this.plugin && !!this.module.path));
  }
}

/** The service names in a row's `inject`, which is a list or a map. */
export function injectedNames(inject: Node | undefined): readonly Node[] {
  return [...itemsOf(inject), ...pairsOf(inject).map(({ key }) => key)];
}

const rolesIn: (schema: Schema) => ReadonlySet<Role> = derived(({ role, inner, keys = {}, options = [] }: Schema) => {
  const parts = [...Object.values(keys), ...options, ...(inner ? [inner] : [])];
  return new Set([...(role ? [role] : []), ...parts.flatMap((part) => [...rolesIn(part)])]);
});

function roleValues(node: Node | undefined, schema: Schema | undefined, into: RoleValue[] = []): RoleValue[] {
  if (!node || !schema || rolesIn(schema).size === 0) return into;
  if (schema.role) into.push({ node, role: schema.role });
  for (const { name, value } of pairsOf(node)) roleValues(value, childOf(schema, name, node.value), into);
  for (const item of itemsOf(node)) roleValues(item, childOf(schema, 0), into);
  return into;
}
