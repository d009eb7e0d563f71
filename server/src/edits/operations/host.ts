import { t } from '@vscode/l10n';
import type { Home } from '../../model/home/home';
import type { Host } from '../../model/home/host';
import { settingsOverriding } from '../../model/home/settings-overrides';
import type { Instance } from '../../model/rows/instance';
import { requireRow } from '../../model/rows/row-keys';
import { starvationsIn } from '../../model/rows/starvation';
import { inside, type Draft } from '../draft';
import { liveConfigOf, switchOf } from '../host-override';
import { overrideConfig, type ConfigEdit } from '../override-config';
import { switchAt } from '../switch-row';
import { checkConfig } from './config-check';
import { writablePatch } from './editable';
import { labelsOf, switchWithFallout } from './fallout';
import { placeOf, type Outcome, type Session } from './operation';

const MOST_NAMED = 8;

export function switchHostRow(session: Session, { row, on }: { row: string; on: boolean }): Outcome {
  const { home, draft } = session;
  const { host } = home;
  const { mount } = host;
  writablePatch(session, host);
  const instance = requireRow(mount, row);
  const flip = (other: Instance): void => switchOnHost(draft, host, other, on);
  const labels = labelsOf(
    switchWithFallout(session, { mount, drafted: () => draft.home.host.mount, flip }, instance, on),
  );
  if (!on) confirmPresets(session, instance.row.label);
  return {
    title: on ? t('Turned on {0} on the host', labels) : t('Turned off {0} on the host', labels),
    effect: 'at-once',
    notes: !on && instance.plugin?.plane === 'preset' ? [t('Presets keep their own rows of this name.')] : [],
  };
}

/** As DSH's plugin manager does, it writes `disabled: false` to enable. */
function switchOnHost(draft: Draft, host: Host, { row }: Instance, on: boolean): void {
  const { file, path } = switchOf(draft, host, row);
  draft.edit(file, (editor) => switchAt(editor, path, on, host.mount.environment.scope, false));
}

function confirmPresets({ home, draft, ask }: Session, label: string): void {
  const after = draft.home;
  if (after.host.mount.registered('service').length === home.host.mount.registered('service').length) return;
  const already = new Set(starvedPresets(home));
  const broken = starvedPresets(after).filter((id) => !already.has(id));
  if (broken.length === 0) return;
  const names = broken.slice(0, MOST_NAMED).join(', ') + (broken.length > MOST_NAMED ? ', …' : '');
  const message = t('These presets need a service of "{0}", and will fail to mount: {1}.', label, names);
  ask({ id: 'presets', message, choices: [{ answer: 'anyway', label: t('Turn it off anyway') }] });
}

function starvedPresets(home: Home): string[] {
  const starved = home.presets().filter(({ mount }) => starvationsIn(mount, home.setup.catalog).length > 0);
  return starved.map(({ id }) => id);
}

/** Makes a host row's config editable in the profile, with every key restated, and sets `values` in it. */
export function configureHostRow(
  session: Session,
  { row: key, values = {} }: { row: string; values?: Readonly<Record<string, unknown>> },
): Outcome {
  const { home, draft } = session;
  writablePatch(session, home.host);
  const instance = requireRow(home.host.mount, key);
  const { row } = instance;
  writeConfig(draft, home.host, instance, Object.entries(values));
  const configured = requireRow(draft.home.host.mount, key);
  checkConfig(configured, Object.keys(values));
  const reveal = placeOf(configured.row.get('config')?.parent ?? configured.row.node);
  const notes = settingsOverriding(home, row)
    .filter(({ name }) => Object.hasOwn(values, name))
    .map(({ name }) => t('{0} sets "{1}" too, and wins over the patch.', home.settingsPath, name));
  return { title: t('Configured {0} on the host', row.label), effect: 'at-once', reveal, notes };
}

/** A companion's config is written as its own editor would write it. */
function writeConfig(draft: Draft, host: Host, instance: Instance, values: readonly [string, unknown][]): void {
  if (instance.plugin?.isCompanion && values.length > 0) {
    const edit: ConfigEdit = (editor, config) =>
      values.forEach(([name, value]) => editor.set([...config, name], value));
    overrideConfig(draft, host, instance, edit, true);
    return;
  }
  const config = liveConfigOf(draft, host, instance.row);
  for (const [name, value] of values) draft.set(inside(config, name), value);
}
