import { basename } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../../base/refusal';
import type { Instance } from '../../model/rows/instance';
import { fileOf } from '../../model/rows/modules';
import { requireRow } from '../../model/rows/row-keys';
import type { Node } from '../../yaml/nodes';
import { at } from '../draft';
import { restoresGate, switchRow } from '../switch-row';
import { rowListOf } from '../writable';
import { editablePreset, effectOf } from './editable';
import { dependentsAlong, labelsOf, switchWithFallout } from './fallout';
import type { Outcome, Session } from './operation';

export interface RowTarget {
  readonly preset: string;
  readonly row: string;
}

export function switchPresetRow(session: Session, { preset: key, row, on }: RowTarget & { on: boolean }): Outcome {
  const { draft, home } = session;
  const current = home.require(key);
  rowListOf(current);
  // Nothing is asked, and no shipped preset overridden, for a row that is already as wanted.
  const preset = requireRow(current.mount, row).switchedOn === on ? current : editablePreset(session, key);
  const { mount } = preset;
  const { scope } = mount.environment;
  const instance = requireRow(mount, row);
  const flip = (other: Instance): void => switchRow(draft, other, on, scope);
  const labels = labelsOf(
    switchWithFallout(session, { mount, drafted: () => draft.home.require(key).mount, flip }, instance, on),
  );
  const notes = [
    ...(on && instance.parent?.enabled === false ? [t('It stays off while its group is off.')] : []),
    ...(restoresGate(instance, on, scope) ? [t('Its condition decides again whether it runs.')] : []),
  ];
  return {
    title: on ? t('Turned on {0} in "{1}"', labels, preset.id) : t('Turned off {0} in "{1}"', labels, preset.id),
    effect: effectOf(session, preset),
    notes,
  };
}

export function removeRow(session: Session, { preset: key, row }: RowTarget): Outcome {
  const preset = editablePreset(session, key);
  rowListOf(preset);
  const instance = requireRow(preset.mount, row);
  const leaving = [instance, ...dependentsAlong(session, preset.mount, instance)];
  const doomed = new Set(leaving.map((item) => item.row));
  // A group that existed for these rows goes with them.
  for (const group of leaving.flatMap((item) => item.row.lineage.slice(1)))
    if (group.children.every((child) => doomed.has(child))) doomed.add(group);
  const outermost = [...doomed].filter(({ parent }) => !parent || !doomed.has(parent));
  for (const { node } of outermost.toSorted((a, b) => b.node.start - a.node.start)) session.draft.remove(at(node));
  return { title: t('Removed {0} from "{1}"', labelsOf(leaving), preset.id), effect: effectOf(session, preset) };
}

/** Node keeps a module until its specifier changes, so an edited plugin needs a new `?v=`. */
export function bumpPluginVersion(session: Session, { file }: { file: string }): Outcome {
  const presets = session.home.presets().filter(({ isShipped }) => !isShipped);
  const users = presets.flatMap((preset) =>
    preset.mount.instances
      .filter(({ row: { name } }) => name && /^(\.|file:)/.test(name) && fileOf(name, preset.baseDirectory) === file)
      .map(({ row }) => ({ preset, row })),
  );
  if (users.length === 0) throw new Refusal(t('No preset loads {0}.', file));
  for (const { row } of users) session.draft.set(at(row.get('name') as Node), bumped(row.name as string));
  const needsRestart = users.some(({ preset }) => effectOf(session, preset) === 'restart');
  return { title: t('Made DSH reload {0}', basename(file)), effect: needsRestart ? 'restart' : 'next-session' };
}

function bumped(specifier: string): string {
  const version = /(?<=[?&]v=)\d{1,15}(?=[&#]|$)/;
  if (version.test(specifier)) return specifier.replace(version, (digits) => String(Number(digits) + 1));
  return specifier.replace(/^[^#]*/, (url) => `${url}${url.includes('?') ? '&' : '?'}v=2`);
}
