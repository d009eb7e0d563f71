import { t } from '@vscode/l10n';
import { addTo, isRecord } from '../../base/collections';
import { derived, memo } from '../../base/memo';
import { unknownName } from '../../base/refusal';
import { get, itemsOf, type Node } from '../../yaml/nodes';
import { UNKNOWN } from '../../yaml/static-value';
import { KINDS, PROMPT_PROFILES, type Kind } from '../companions/prompt-profiles';
import type { Host } from '../home/host';
import type { Layer } from '../rows/composition';
import type { Instance } from '../rows/instance';
import { fullId } from './ids';

/** A section or a profile, as the last override leaves it. */
export interface Entry {
  readonly kind: Kind;
  readonly instance: Instance;
  /** Its `config.id`, which is all that the plugin goes by. */
  readonly id: string;
  /** What commands call it: its row's id, since two rows can share a `config.id`. */
  readonly key: string;
  readonly title: string;
  /** The layer that inserts it. */
  readonly layer: Layer | undefined;
  /** `invalid` when its config fails the schema, so that it never registers. */
  readonly state: 'on' | 'off' | 'invalid';
}

export interface Section extends Entry {
  /** Undefined where only running code could tell. */
  readonly body: string | undefined;
}

export interface Reference {
  readonly id: string;
  readonly order: number;
  readonly scope: string;
  /** Its place in the profile's list. */
  readonly index: number;
  readonly node: Node;
}

export interface Profile extends Entry {
  readonly references: readonly Reference[];
}

/** The sections or the profiles of one host. */
export class Shelf<Item extends Entry> {
  private readonly winners = new Map<string, Item>();

  constructor(
    readonly kind: Kind,
    readonly all: readonly Item[],
  ) {
    for (const item of all) if (item.state === 'on' || !this.live(item.id)) this.winners.set(item.id, item);
  }

  /** What a reference to `id` means: the row mounted last, or failing that one that does not run. */
  get(id: string): Item | undefined {
    return this.winners.get(id);
  }

  live(id: string): Item | undefined {
    const item = this.get(id);
    return item?.state === 'on' ? item : undefined;
  }

  get ids(): string[] {
    return [...this.winners.keys()];
  }

  /** Also takes the looser forms that the plugin's editor does: a row's id, or an id without its prefix. */
  find(name: string): Item | undefined {
    return this.all.find(({ key }) => key === name) ?? this.get(name) ?? this.get(fullId(this.kind, name));
  }

  require(name: string): Item {
    const item = this.find(name);
    if (item) return item;
    const problem =
      this.kind === 'section'
        ? t('There is no prompt section "{0}".', name)
        : t('There is no prompt profile "{0}".', name);
    throw unknownName(problem, name, this.ids);
  }
}

/** What the prompt-profiles plugin would find on a host. */
export class Library {
  /** The plugin's own row, which holds `default` and `lastByWorkspace`. */
  readonly main: Instance | undefined;
  readonly sections: Shelf<Section>;
  readonly profiles: Shelf<Profile>;
  private readonly uses = new Map<string, Profile[]>();

  constructor(readonly host: Host) {
    const { mount } = host;
    this.main =
      mount.withName(PROMPT_PROFILES).at(-1) ?? mount.instances.find(({ row }) => row.name === PROMPT_PROFILES);
    const sections = entriesOf(host, 'section').map((entry) => ({ ...entry, body: bodyOf(entry.instance) }));
    const profiles = entriesOf(host, 'profile').map((entry) => ({
      ...entry,
      references: referencesOf(entry.instance),
    }));
    this.sections = new Shelf('section', sections);
    this.profiles = new Shelf('profile', profiles);
    for (const profile of profiles)
      for (const id of new Set(profile.references.map((reference) => reference.id))) addTo(this.uses, id, profile);
  }

  shelf(kind: Kind): Shelf<Entry> {
    return kind === 'section' ? this.sections : this.profiles;
  }

  usersOf(sectionId: string): readonly Profile[] {
    return this.uses.get(sectionId) ?? [];
  }

  get defaultId(): string {
    const id = this.main?.config.default;
    return typeof id === 'string' ? id : '';
  }

  /** `lastByWorkspace`. An empty id is the choice of no profile. */
  get choices(): ReadonlyMap<string, string> {
    const choices = this.main?.config.lastByWorkspace;
    const pairs = Object.entries(isRecord(choices) ? choices : {});
    return new Map(pairs.filter((pair): pair is [string, string] => typeof pair[1] === 'string'));
  }

  get isInstalled(): boolean {
    return !!this.host.findPackage(PROMPT_PROFILES);
  }

  get isEmpty(): boolean {
    return this.sections.all.length === 0 && this.profiles.all.length === 0;
  }
}

const libraries = derived((host: Host) => memo(() => new Library(host)));

export const libraryOf = (host: Host): Library => libraries(host)();

export const isFromBundle = ({ layer }: Entry): boolean => layer?.origin === 'bundle' || layer?.origin === 'shipped';

/** The body as text to edit; nothing where a script gives it, since saving the text would replace the script. */
export function writtenBody({ instance: { row }, body }: Section): string | undefined {
  return [row.get('config'), get(row.get('config'), 'body')].some((node) => node?.kind === 'expression')
    ? undefined
    : body;
}

function entriesOf(host: Host, kind: Kind): Entry[] {
  return host.mount.instances.flatMap((instance): Entry[] => {
    const { row, enabled } = instance;
    if (row.name !== KINDS[kind].module) return [];
    const { id, title } = instance.config;
    if (typeof id !== 'string' || !id) return [];
    // Whether the schema refuses an unknown scope is unverified, so that costs only its own section.
    const isInvalid = instance.faults.some((fault) => fault.kind !== 'unknown-key' && fault.path.at(-1) !== 'scope');
    return [
      {
        kind,
        instance,
        id,
        key: row.id ?? id,
        title: typeof title === 'string' ? title : id,
        layer: host.composition().layerOf(row.node.file),
        state: enabled === false ? 'off' : isInvalid ? 'invalid' : 'on',
      },
    ];
  });
}

function bodyOf({ config: { body } }: Instance): string | undefined {
  return typeof body === 'string' ? body : body === UNKNOWN ? undefined : '';
}

function referencesOf(instance: Instance): Reference[] {
  return itemsOf(get(instance.row.get('config'), 'sections')).flatMap((node, index): Reference[] => {
    const value = instance.read(node);
    if (!isRecord(value) || typeof value.id !== 'string') return [];
    const order = Number.isFinite(value.order) ? (value.order as number) : 0;
    const scope = value.scope === UNKNOWN ? 'inherit' : String(value.scope ?? 'inherit');
    return [{ id: value.id, order, scope, index, node }];
  });
}
