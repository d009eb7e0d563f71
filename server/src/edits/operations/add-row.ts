import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { Refusal, unknownName } from '../../base/refusal';
import { sentences } from '../../base/sentences';
import { DirectoryPreset, type Preset } from '../../model/home/preset';
import type { Instance } from '../../model/rows/instance';
import { resolveModule } from '../../model/rows/modules';
import { realmOf, type Mount } from '../../model/rows/mount';
import { pluginsProviding, provides, starvationsIn } from '../../model/rows/starvation';
import { dsh, servicesOf, shortName, type Catalog, type Plugin } from '../../release/catalog';
import { offeredPlugins } from '../../release/offers';
import { ROLES } from '../../release/roles';
import { typeOf, type Schema } from '../../schema/schema';
import { at, type Draft } from '../draft';
import { freshId, isolatingGroup, usualId } from '../isolate';
import { REGISTRY_CODE, REGISTRY_FILE, withPrivateRegistry } from '../private-registry';
import { requiredKeys } from '../required-config';
import { switchRow } from '../switch-row';
import { rowListOf } from '../writable';
import { checkConfig } from './config-check';
import { editablePreset, effectOf } from './editable';
import { placeOf, type Outcome, type Session } from './operation';

type Config = Readonly<Record<string, unknown>>;

interface NewRow {
  readonly id: string;
  readonly name: string;
  readonly config?: Config;
}

/** A plugin requires values that DSH's own presets give no example of. The editor asks for them and tries again. */
export class ConfigNeeded extends Refusal {
  constructor(
    module: string,
    readonly keys: readonly { readonly name: string; readonly schema: Schema }[],
  ) {
    const list = keys.map(({ name, schema }) => `${name} (${typeOf(schema)})`).join(', ');
    super(t('{0} needs values for: {1}. Give each with --set KEY=VALUE.', shortName(module), list));
  }
}

/** Adds a row so that the preset still mounts: with its required config, its providers, and a realm for what it provides. */
export function addRow(
  session: Session,
  { preset: key, module, config, id: wantedId }: { preset: string; module: string; config?: Config; id?: string },
): Outcome {
  const { home, draft } = session;
  const { catalog } = home.setup;
  const preset = editablePreset(session, key);
  const name = fullName(module, catalog);
  const plugin = requirePlugin(name, preset);
  const id = freshId(wantedId ?? usualId(name), preset.mount);
  const row = newRow(name, plugin, id, configBesideTwin(preset, name, id, config));
  if (name === ROLES.cordisTool && preset instanceof DirectoryPreset) placeWithRegistry(draft, preset, row);
  else place(draft, preset, plugin, row);
  const after = draft.home.require(key).mount;
  const added = after.instances.find((instance) => instance.row.id === id) as Instance;
  checkMounts(after, added, catalog);
  return {
    title: t('Added {0} to "{1}"', id, preset.id),
    effect: effectOf(session, preset),
    reveal: placeOf(added.row.node),
  };
}

/** `tool-fs` and `dsh-tool-fs` are short for DSH's own package. */
function fullName(module: string, { plugins }: Catalog): string {
  return [module, `@deepseek-ai/${module}`, dsh(module)].find((name) => Object.hasOwn(plugins, name)) ?? module;
}

function requirePlugin(name: string, { host, baseDirectory }: Preset): Plugin {
  const { files, catalog } = host.setup;
  const { kind, plugin, path } = resolveModule(name, baseDirectory, {
    files,
    catalog,
    features: host.setup.release.features,
    findPackage: host.findPackage,
  });
  const known = Object.keys(catalog.plugins).flatMap((other) => [shortName(other), other.replace(dsh(''), '')]);
  // Without the installation, we cannot know that a package is not there.
  if (kind === 'missing-package' && !host.isExact && name.trim() && !closest(shortName(name), known))
    return { inject: [], registers: [] };
  if (kind === 'missing-file') throw new Refusal(t('There is no file {0}.', path ?? name));
  if (kind === 'library' || kind === 'group') throw new Refusal(t('{0} is a library, not a plugin.', name));
  // The catalog describes a companion plugin whether or not it is there.
  if (!plugin || (plugin.isCompanion && host.isExact && !host.findPackage(name))) {
    const problem = t('{0} is not installed in DSH or in the profile "{1}".', name, host.profile);
    throw unknownName(problem, shortName(name), plugin ? [] : known);
  }
  const isSingular = plugin.plane === 'host' && (plugin.clashesWithHost || servicesOf(plugin).length > 0);
  if (isSingular && host.mount.withName(name).length > 0)
    throw new Refusal(t('The host already runs {0}.', shortName(name)));
  if (Object.hasOwn(catalog.plugins, name) && !offeredPlugins(catalog, false).some((offer) => offer.name === name))
    throw new Refusal(t("{0} is part of DSH's own machinery, and has no use as a row of a preset.", shortName(name)));
  return plugin;
}

/** A second row of one plugin needs config that tells it from the first. */
function configBesideTwin({ mount, id: preset }: Preset, name: string, id: string, given?: Config): Config | undefined {
  const twin = mount.instances.find(({ row }) => row.name === name);
  if (twin && name === ROLES.subagentTool) return { toolName: id.replace(/^tool-/, '').replaceAll('-', '_'), ...given };
  if (!twin || given || name === ROLES.mcpClient) return given;
  const problem = t('"{0}" already has {1}, as the row "{2}".', preset, shortName(name), twin.row.label);
  throw new Refusal(sentences(problem, twin.enabled === false && t('Turn that on instead.')));
}

function newRow(name: string, plugin: Plugin, id: string, given: Config = {}): NewRow {
  const required = requiredKeys(plugin, given);
  const unknown = required.filter(({ value }) => value === undefined);
  if (unknown.length > 0) throw new ConfigNeeded(name, unknown);
  const config = { ...Object.fromEntries(required.map((key) => [key.name, key.value])), ...given };
  return { id, name, config: Object.keys(config).length > 0 ? config : undefined };
}

function placeWithRegistry(draft: Draft, preset: Preset, row: NewRow): void {
  const path = join(preset.directory, REGISTRY_FILE);
  if (draft.read(path)?.text !== REGISTRY_CODE) draft.create(path, REGISTRY_CODE);
  draft.insert(at(rowListOf(preset)), [withPrivateRegistry(row, (id) => freshId(id, preset.mount))]);
}

/** Puts the row where it sees the services that it needs, and where those that it provides stay in the preset. */
function place(draft: Draft, preset: Preset, plugin: Plugin, row: NewRow): void {
  const { mount } = preset;
  const { catalog } = preset.host.setup;
  const needed = plugin.inject.filter((service) => isLeftToPresets(service, mount, catalog));
  const rows = [row];
  const provided = servicesOf(plugin);
  for (const service of needed) {
    const providers = mount.instances.filter((instance) => provides(instance, service));
    const provider = providers.find(({ enabled }) => enabled !== false) ?? providers[0];
    if (provider?.switchedOn === false) switchRow(draft, provider, true, mount.environment.scope);
    if (provider) continue;
    const [name = ''] = pluginsProviding(service, catalog);
    const companion = catalog.plugins[name] as Plugin;
    rows.unshift(newRow(name, companion, freshId(usualId(name), mount, [row.id])));
    provided.push(...servicesOf(companion));
  }

  const isRightRealm = ({ row: group, enabled }: Instance, service: string): boolean =>
    group.isGroup &&
    enabled !== false &&
    realmOf(group, service)?.owner === group &&
    !(provided.includes(service) && mount.providers(service, group).length > 0);
  const group = mount.instances.find((instance) =>
    [...needed, ...provided].some((service) => isRightRealm(instance, service)),
  )?.row;
  const exposed = provided.filter((service) => !realmOf(group, service));
  draft.insert(
    group ? at(group.node, 'config') : at(rowListOf(preset)),
    exposed[0] ? [isolatingGroup(freshId(`${usualId(exposed[0])}-realm`, mount), exposed, rows)] : rows,
  );
}

function isLeftToPresets(service: string, { host }: Mount, catalog: Catalog): boolean {
  if (catalog.launcherServices.includes(service) || host?.running.some((other) => provides(other, service)))
    return false;
  return pluginsProviding(service, catalog).some((name) => catalog.plugins[name]?.plane === 'preset');
}

function checkMounts(after: Mount, added: Instance, catalog: Catalog): void {
  checkConfig(added);
  const starved = starvationsIn(after, catalog).find(({ consumers }) => consumers.includes(added));
  if (starved)
    throw new Refusal(
      t('{0} needs the service "{1}", which no running row gives it.', added.row.label, starved.service),
    );
  for (const { kind, name } of added.registers) {
    // A service is private to its realm, and an MCP server's name is taken for the whole process.
    const taken = kind === 'service' ? [] : kind === 'mcp-server' ? after.visible(kind) : after.registered(kind);
    const rival = taken.find((item) => item.name === name && item.by !== added && item.by.enabled);
    if (rival) throw new Refusal(t('{0} already registers "{1}".', rival.by.row.label, name));
  }
}
