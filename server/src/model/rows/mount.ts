import { addTo, NONE } from '../../base/collections';
import { once } from '../../base/memo';
import type { Registration } from '../../release/catalog';
import { pairOf, type Node, type Pair, type Span, nodeAt } from '../../yaml/nodes';
import { Instance, type Environment } from './instance';
import type { Row } from './row';
import { displacedIn } from './shared-ids';

export interface Registered extends Registration {
  readonly by: Instance;
}

/** A private copy of one service, made by an `isolate` entry. */
export interface Realm {
  /** The same for rows that share the realm: the isolating row, or a label. */
  readonly key: Row | string;
  readonly owner: Row;
  readonly entry: Pair;
}

/** Where a row looks for a service; nowhere but the host if no `isolate` names it. */
export function realmOf(row: Row | undefined, service: string): Realm | undefined {
  for (; row; row = row.parent) {
    const entry = pairOf(row.get('isolate'), service);
    const label = entry?.value.value;
    // `false` and an empty value isolate too: a provider can enter that realm, but no row can read from it.
    if (entry) return { key: label === true ? row : String(label || ''), owner: row, entry };
  }
  return undefined;
}

/** A tree of rows as DSH would start it: the host's, or a preset's on top of the host. */
export class Mount {
  /** Each row followed by those inside it. */
  readonly instances: Instance[] = [];
  /** The plugin rows that run, or may. */
  readonly running: Instance[];
  /** The rows that DSH loses because another row has their id. */
  readonly displaced: ReadonlySet<Instance>;

  constructor(
    rows: readonly Row[],
    readonly environment: Environment,
    /** A syntax error, or a missing bundle, hides some of the rows. */
    readonly isPartial: boolean,
    readonly host?: Mount,
  ) {
    const add = (row: Row, parent?: Instance): void => {
      const instance = new Instance(row, parent, environment);
      this.instances.push(instance);
      for (const child of row.children) add(child, instance);
    };
    for (const row of rows) add(row);
    this.displaced = displacedIn(this.instances, environment.features);
    this.running = this.instances.filter((it) => it.enabled !== false && !it.row.isGroup && !this.displaced.has(it));
  }

  private readonly byKind = once(() => {
    const groups = new Map<Registration['kind'], Registered[]>();
    for (const by of this.running) for (const item of by.registers) addTo(groups, item.kind, { by, ...item });
    return groups;
  });

  private readonly servicesByRealm = once(() => {
    const realms = new Map<Realm['key'] | undefined, Map<string, Instance[]>>();
    for (const { by, name } of this.registered('service')) {
      const key = realmOf(by.row, name)?.key;
      const services = realms.get(key) ?? new Map<string, Instance[]>();
      addTo(services, name, by);
      realms.set(key, services);
    }
    return realms;
  });

  private readonly offers = once(() => {
    const services = new Map<string, Instance[]>();
    for (const by of this.instances)
      for (const { kind, name } of by.registers) if (kind === 'service') addTo(services, name, by);
    return services;
  });

  private readonly open = once(() => this.running.filter(({ isOpen }) => isOpen));
  private readonly byNode = once(
    () =>
      new Map<Node, Instance>(
        this.instances.flatMap((instance) =>
          [instance.row.node, ...instance.row.overrides].map((node) => [node, instance] as const),
        ),
      ),
  );
  private readonly byRow = once(() => new Map(this.instances.map((instance) => [instance.row, instance])));

  /** What this tree's own running rows register. */
  registered(kind: Registration['kind']): readonly Registered[] {
    return this.byKind().get(kind) ?? NONE;
  }

  /** What an agent sees: the host's registrations, then this tree's. */
  visible(kind: Registration['kind']): readonly Registered[] {
    return [...(this.host?.registered(kind) ?? []), ...this.registered(kind)];
  }

  /** The rows that give `service` to `row`. It cannot get one from itself or from a row inside it, since those wait for it. */
  providers(service: string, row: Row): readonly Instance[] {
    const realm = realmOf(row, service)?.key;
    if (realm === '') return NONE;
    const own = this.providersIn(realm, service);
    const onHost = this.host?.providersIn(realm, service) ?? NONE;
    return own.length === 0 ? onHost : own.filter((provider) => !provider.row.lineage.includes(row)).concat(onHost);
  }

  /** This tree's running rows that provide a service in a realm, or outside any. */
  providersIn(realm: Realm['key'] | undefined, service: string): readonly Instance[] {
    return this.servicesByRealm().get(realm)?.get(service) ?? NONE;
  }

  /** Rows of this tree or the host may register things that we cannot see. */
  get isOpen(): boolean {
    return this.isPartial || this.openRows.length > 0 || !!this.host?.isOpen;
  }

  /** Code that cannot be analysed, or rows that cannot be read, may register any name in this tree or the host. */
  get mayRegisterAnything(): boolean {
    return this.isPartial || this.openRows.some(({ isOpaque }) => isOpaque) || !!this.host?.mayRegisterAnything;
  }

  /** This tree's running rows that may register things that we cannot see. */
  get openRows(): readonly Instance[] {
    return this.open();
  }

  /** The rows that provide a service, or would if they were on. */
  offering(service: string): readonly Instance[] {
    return this.offers().get(service) ?? [];
  }

  instanceOf(row: Row): Instance | undefined {
    return this.byRow().get(row);
  }

  /** The innermost row whose text, or one of whose overriding entries, holds `span`. */
  findInstanceAround(span: Span): Instance | undefined {
    let node = nodeAt(span.file.yaml.root, span.start);
    while (node && !this.byNode().has(node)) node = node.parent;
    return node && this.byNode().get(node);
  }

  withName(specifier: string): Instance[] {
    return this.running.filter(({ row }) => row.name === specifier);
  }
}
