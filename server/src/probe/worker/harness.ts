import { messageOf } from '../../base/refusal';
import { packageNameOf } from '../../model/code/packages';
import type { Registration } from '../../release/catalog';
import { importDshModules, importRunProfile, WEB_ARGUMENTS, type Internal, type Modules } from '../adapters/launcher';
import type { BootOptions, BootReport, RowReport } from '../messages';
import { Observer, type ObservedRegistration } from './observer';

const FIBER_STATES = ['pending', 'loading', 'active', 'failed', 'disposed', 'unloading'];

/** The installation lacks a module or a launcher that the adapters need. */
export class UnsupportedRelease extends Error {}

/** The installed DSH, started by its own launcher in this process. */
export class Harness {
  private constructor(
    readonly ctx: Internal,
    readonly modules: Modules,
    readonly observer: Observer,
    private readonly logs: Set<string>,
  ) {}

  static async boot(
    { installation, profile, overlays, isWebApp = true }: BootOptions,
    logs: Set<string>,
  ): Promise<Harness> {
    const [modules, runProfile] = await Promise.all([
      importDshModules(installation),
      importRunProfile(installation),
    ]).catch((cause: unknown) => {
      throw new UnsupportedRelease(messageOf(cause));
    });
    const observer = new Observer(modules, logs);
    const environment = modules.appBoot.loadLayeredEnv('dsh');
    const { ctx } = await runProfile({
      environment,
      profile,
      patchFiles: overlays,
      args: isWebApp ? WEB_ARGUMENTS : [],
    });
    return new Harness(ctx, modules, observer, logs);
  }

  takeLogs(): string[] {
    const lines = [...this.logs];
    this.logs.clear();
    return lines;
  }

  get services(): Internal[] {
    const { store } = this.ctx.reflect;
    return Object.getOwnPropertySymbols(store).map((key) => store[key]);
  }

  get fibers(): Internal[] {
    return [...this.ctx.registry.values()].flatMap((runtime) => [...runtime.fibers]);
  }

  get hostEntries(): Internal[] {
    return [...this.ctx.loader.entries()];
  }

  /** The entries of the preset that `agent` runs. */
  listPresetEntries(agent: Internal): Internal[] {
    const { scopeOf, scopeParentOf } = this.modules.scope;
    const presetScope = scopeParentOf(scopeOf(agent.ctx));
    const trees = this.fibers.map((fiber) => fiber.entry?.parent.tree);
    return [...(trees.find((tree) => tree && presetScope && scopeOf(tree.ctx) === presetScope)?.entries() ?? [])];
  }

  /** What `entry` registered, itself or through the context of an agent since the registration at `sessionStart`. */
  listRegistrations(entry: Internal, sessionStart = Infinity): ObservedRegistration[] {
    const packageName = entry.fiber && packageNameOf(String(entry.options.name));
    return this.observer.registrations.filter((item, index) =>
      item.entry ? item.entry === entry : index >= sessionStart && !!packageName && item.callerPackage === packageName,
    );
  }

  async describeHost(): Promise<BootReport> {
    return {
      rows: await Promise.all(this.hostEntries.map((entry) => this.describeEntry(entry))),
      launcherServices: this.services.filter((service) => !getFiber(service).entry).map(({ name }) => name),
      settings: this.observer.settings,
      presetIds: ((await this.ctx.get('agentPresets')?.list()) ?? []).map(({ id }: Internal) => id),
      logs: this.takeLogs(),
    };
  }

  async describeEntry(entry: Internal, sessionStart?: number): Promise<RowReport> {
    const { fiber, options } = entry;
    const state = entry.disabled ? 'disabled' : (FIBER_STATES[fiber?.state] ?? 'absent');
    const services = this.services
      .filter((service) => getFiber(service).entry === entry)
      .map(({ name }): Registration => ({ kind: 'service', name }));
    const observed = this.listRegistrations(entry, sessionStart).map(({ kind, name, order }) => ({
      kind,
      name,
      order,
    }));
    return {
      id: String(options.id),
      name: options.name,
      state,
      registers: [...new Map([...services, ...observed].map((item) => [`${item.kind} ${item.name}`, item])).values()],
      config: entry.subgroup || entry.subtree ? undefined : toJson(fiber?.config),
      error: state === 'failed' ? await fiber.await().catch(messageOf) : undefined,
    };
  }
}

const getFiber = (service: Internal): Internal => service.fiber ?? service.ctx.fiber;

/** Unwraps volatile values, which are objects with a `get` method. */
function toJson(config: unknown): Record<string, unknown> | undefined {
  try {
    return JSON.parse(JSON.stringify(config ?? {}, (_key, value) => (value?.get?.length === 0 ? value.get() : value)));
  } catch {
    return undefined;
  }
}
