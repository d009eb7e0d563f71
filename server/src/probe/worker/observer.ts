import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { getCallSites } from 'node:util';
import { memoBy } from '../../base/memo';
import type { Registration, SettingsSection } from '../../release/catalog';
import type { Internal, Modules } from '../adapters/launcher';
import { REGISTRY_METHODS, REGISTRY_PACKAGE } from '../adapters/registries';
import { withoutStack } from '../errors';
import { fromSchemastery } from './schemastery';

export interface ObservedRegistration extends Registration {
  /** The loader entry that made it. Absent if it was made through an agent's context. */
  readonly entry?: Internal;
  /** The package that made it through an agent's context. */
  readonly callerPackage?: string;
  /** The first argument of the call, such as a section's definition. */
  readonly definition?: Internal;
}

/** The depth at which a plugin's frame is still found below the frames of a registry. */
const MAX_CALL_SITES = 30;

/** Records what DSH's plugins register and log, without changing what they do. It must be created before DSH boots. */
export class Observer {
  readonly registrations: ObservedRegistration[] = [];
  readonly settings: Record<string, SettingsSection> = {};
  /** The latest prompt assembly of each agent, and the context that it was made for. */
  readonly assemblies = new WeakMap<object, { assembly: Internal; context: Internal }>();

  constructor(
    private readonly modules: Modules,
    logs: Set<string>,
  ) {
    this.observeLogs(logs);
    for (const {
      module,
      method,
      kind,
      getNames = (argument: Internal) => [argument?.name ?? argument],
    } of REGISTRY_METHODS) {
      this.wrap(modules[module], method, (service, call, [definition, ...rest]) => {
        const result = call(definition, ...rest);
        for (const name of getNames(definition))
          this.record(service, { kind, name, order: definition?.order, definition });
        return result;
      });
    }
    this.wrap(modules.skills, 'registerProvider', (service, call, [create, ...rest]) => {
      const recordProvider = (provider: Internal): Internal => {
        this.record(service, { kind: 'skill-provider', name: provider.name });
        return provider;
      };
      return call(
        typeof create === 'function' ? (...args: unknown[]) => recordProvider(create(...args)) : recordProvider(create),
        ...rest,
      );
    });
    this.wrap(modules.settings, 'register', (service, call, args) => {
      const schema = fromSchemastery(args[1]);
      if (schema) this.settings[args[0]] = { schema, plugin: service.ctx.fiber.entry?.options.name };
      return call(...args);
    });
    this.wrap(modules.systemPrompt, 'assemble', async (_service, call, [context, ...rest]) => {
      const assembly = await call(context, ...rest);
      if (context?.scope) this.assemblies.set(context.scope, { assembly, context });
      return assembly;
    });
  }

  private record(service: Internal, registration: ObservedRegistration): void {
    const isAgentScope = this.modules.scope.scopeOf(service.ctx)?.session !== undefined;
    const owner = isAgentScope ? { callerPackage: findCallerPackage() } : { entry: service.ctx.fiber.entry };
    this.registrations.push({ ...registration, ...owner });
  }

  /** DSH prints none of its log, so an extra exporter is the only way to see its warnings. */
  private observeLogs(logs: Set<string>): void {
    const { cordis } = this.modules;
    const exporter = {
      levels: { default: 2 },
      export: (message: Internal): void => {
        if (message.type === 'info' && !/not registered/.test(message.args[0])) return;
        logs.add(`${message.name}: ${withoutStack(cordis.Logger.format(exporter, message))}`);
      },
    };
    this.wrap(cordis, 'exporter', (service, call, args) => {
      service.exporters.set(-1, exporter);
      return call(...args);
    });
  }

  /** Wraps `method` on each service class that `module` exports. Class names change between releases. */
  private wrap(
    module: Internal,
    method: string,
    wrapper: (service: Internal, call: (...args: unknown[]) => Internal, args: Internal[]) => unknown,
  ): void {
    const { Service, LoggerService } = this.modules.cordis;
    for (const exported of new Set<Internal>(Object.values(module ?? {}))) {
      const isService = exported === LoggerService || exported?.prototype instanceof Service;
      const original = isService && Object.hasOwn(exported.prototype, method) && exported.prototype[method];
      if (!original) continue;
      exported.prototype[method] = function (...args: unknown[]) {
        return wrapper(this, (...passed) => original.apply(this, passed), args);
      };
    }
  }
}

const getPackageName = memoBy((scriptUrl: string): string | undefined => {
  const manifest = findPackageJSON(scriptUrl);
  return manifest && JSON.parse(readFileSync(manifest, 'utf8')).name;
});

/** The worker is CommonJS, so only the frames of DSH and of plugins have `file:` URLs. */
function findCallerPackage(): string | undefined {
  return getCallSites(MAX_CALL_SITES)
    .flatMap(({ scriptName }) => (scriptName.startsWith('file:') ? (getPackageName(scriptName) ?? []) : []))
    .find((name) => !REGISTRY_PACKAGE.test(name));
}
