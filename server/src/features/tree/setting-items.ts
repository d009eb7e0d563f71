import { t } from '@vscode/l10n';
import { unique } from '../../base/collections';
import { packageNameOf } from '../../model/code/packages';
import type { Host } from '../../model/home/host';
import type { Preset } from '../../model/home/preset';
import { requireRow, rowKeys } from '../../model/rows/row-keys';
import { masked } from '../../model/secrets';
import { shortName } from '../../release/catalog';
import { branchesOf, keysOf, type Schema } from '../../schema/schema';
import { renderFlow } from '../../yaml/render';
import { UNKNOWN } from '../../yaml/static-value';
import type { Subject, TreeItem } from './item';

/** A folder for the host row that holds the settings of each companion in a preset. */
export function settingsFolders({ mount, host }: Preset, subject: Subject): TreeItem[] {
  const companions = mount.running.flatMap(({ plugin, row }) => (plugin?.isCompanion && row.name) || []);
  return unique(companions.map(packageNameOf))
    .flatMap((name) => host.mount.withName(name))
    .map((instance) => ({
      subject: { ...subject, folder: 'settings', row: rowKeys(host.mount)[host.mount.instances.indexOf(instance)] },
      label: t('Settings'),
      description: instance.row.label,
      icon: 'settings',
      traits: ['settings'],
      expansion: 'collapsed',
    }));
}

const optionsOf = ({ type, inner }: Schema): Schema[] =>
  type === 'array' && inner ? branchesOf(inner).filter(({ value }) => typeof value === 'string') : [];

/** A host row's settings, by its schema alone: a flag gets a checkbox, and a list of choices one for each. */
export function settingItems(host: Host, subject: Subject): TreeItem[] {
  const { plugin, config } = requireRow(host.mount, subject.row ?? '');
  const settings = Object.entries(keysOf(plugin?.config, config));
  if (subject.setting !== undefined) {
    const chosen = config[subject.setting];
    return settings
      .flatMap(([name, schema]) => (name === subject.setting ? optionsOf(schema) : []))
      .map(({ value, doc }) => ({
        subject: { ...subject, item: String(value) },
        label: shortName(String(value)),
        description: doc,
        traits: ['setting-item'],
        checked: Array.isArray(chosen) && chosen.includes(value),
      }));
  }
  return settings.map(([setting, schema]): TreeItem => {
    const value = config[setting];
    const item = { subject: { ...subject, setting }, label: setting, tooltip: schema.doc, traits: ['setting'] };
    if (schema.type === 'boolean' && value !== UNKNOWN) return { ...item, checked: value === true };
    if (Array.isArray(value) && optionsOf(schema).length > 0)
      return { ...item, description: String(value.length), icon: 'checklist', expansion: 'collapsed' };
    const description = [value].flat().includes(UNKNOWN)
      ? t('decided when DSH starts')
      : renderFlow(masked(value ?? null, [setting]));
    return { ...item, description, icon: 'symbol-enum', command: 'dsh.changeSetting' };
  });
}
