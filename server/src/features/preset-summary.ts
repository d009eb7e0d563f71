import { t } from '@vscode/l10n';
import { own, unique } from '../base/collections';
import { displayDescription } from '../edits/shipped-description';
import { ORIGIN } from '../edits/store-preset';
import type { Home } from '../model/home/home';
import { DeclaredPreset, type Preset } from '../model/home/preset';
import { skillsOf, type PresetSkill } from '../model/home/skills';
import { rowKeys } from '../model/rows/row-keys';
import { findingsIn } from '../rules/check-file';
import type { Finding } from '../rules/rule';
import { contains, sourceOf, stringOf } from '../yaml/nodes';
import { variablesOf } from './preview/variables';

/** DSH's own UI translates the names of its presets rather than show those in their files. */
export function displayName({ id, name, isShipped, host }: Preset): string {
  const { presetAvailability } = host.setup.release.features;
  const shipped = {
    standard: presetAvailability ? t('Legacy mode') : t('Standard mode'),
    chat: t('Chat mode'),
    code: t('PTC mode'),
    ptc: presetAvailability ? t('Agent Mode') : t('PTC mode'),
    minimal: t('Minimal mode'),
    cordis: t('Creator mode'),
  };
  return (isShipped ? own(shipped, id) : undefined) ?? name ?? id;
}

export type Availability = 'offered' | 'hidden' | 'legacy';

/** Whether DSH's picker offers `preset`, or else the `availability` value that excludes it. */
export function getAvailability(home: Home, preset: Preset): Availability {
  if (!(preset instanceof DeclaredPreset) || home.isOffered(preset.id)) return 'offered';
  return preset.declaration.config.availability === 'legacy' ? 'legacy' : 'hidden';
}

/** The label of a preset that DSH's picker does not offer. */
export function describeAvailability(availability: Availability): string | undefined {
  return { offered: undefined, hidden: t('hidden'), legacy: t('legacy') }[availability];
}

export function findingsOf(home: Home, preset: Preset): readonly Finding[] {
  const findings = findingsIn(home, preset.file.path);
  const { metadata } = preset;
  return preset instanceof DeclaredPreset && metadata ? findings.filter(({ at }) => contains(metadata, at)) : findings;
}

export const errorsOf = (home: Home, preset: Preset): Finding[] =>
  findingsOf(home, preset).filter(({ severity }) => severity === 'error');

export interface PresetSummary {
  readonly id: string;
  /** What commands call it. */
  readonly key: string;
  /** As stored; the id if there is none. */
  readonly name: string;
  readonly displayName: string;
  readonly description: string;
  readonly displayDescription: string;
  readonly order: number | null;
  readonly editable: boolean;
  readonly isDefault: boolean;
  readonly availability: Availability;
  readonly path: string;
}

export function summarize(home: Home, preset: Preset): PresetSummary {
  const { id, name = id, description = '', order = null, isShipped, file } = preset;
  return {
    id,
    key: home.keyOf(preset),
    name,
    displayName: displayName(preset),
    description,
    displayDescription: displayDescription(preset) ?? '',
    order,
    editable: !isShipped,
    isDefault: id === home.defaultId,
    availability: getAvailability(home, preset),
    path: file.path,
  };
}

export interface PresetDetails extends PresetSummary {
  /** Null without a persona, or for one that `!!js` computes. */
  readonly prompt: string | null;
  /** The preset that it was copied from. */
  readonly origin?: string;
  readonly variables: readonly string[];
  readonly tools: readonly string[];
  readonly rows: readonly {
    readonly id: string | null;
    readonly key: string;
    readonly name: string | null;
    readonly enabled: boolean | null;
    readonly depth: number;
  }[];
  readonly skills: readonly {
    readonly name: string;
    readonly enabled: boolean;
    readonly userInvocable: boolean;
    readonly status: PresetSkill['status'];
    readonly origin: string;
    readonly path: string;
  }[];
  readonly problems: readonly string[];
}

export function detail(home: Home, preset: Preset): PresetDetails {
  const { mount, file, metadata } = preset;
  const keys = rowKeys(mount);
  return {
    ...summarize(home, preset),
    prompt: stringOf(preset.prompt) ?? null,
    origin: ORIGIN.exec(preset instanceof DeclaredPreset && metadata ? sourceOf(metadata) : file.text)?.[1],
    variables: variablesOf(mount),
    tools: unique(mount.visible('tool').map(({ name }) => name)),
    rows: mount.instances.map(({ row, enabled }, index) => ({
      id: row.id ?? null,
      key: keys[index] as string,
      name: row.name ?? null,
      enabled: enabled ?? null,
      depth: row.lineage.length - 1,
    })),
    skills: skillsOf(preset).map(({ name, modelInvocable, userInvocable, status, root, file: { path } }) => ({
      name,
      enabled: modelInvocable,
      userInvocable,
      status,
      origin: root.origin,
      path,
    })),
    problems: errorsOf(home, preset).map(({ message }) => message),
  };
}
