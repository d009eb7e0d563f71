import { t } from '@vscode/l10n';
import type { Preset } from '../../model/home/preset';
import type { Instance, Maybe } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { RUN_CODE, SDK_SECTION } from '../../release/catalog';
import { ROLES } from '../../release/roles';
import { UNKNOWN } from '../../yaml/static-value';
import { locate } from '../location';
import { fromRow } from './from-row';
import { inForce, type InForce } from './in-force';
import { sampledText } from './samples';
import { listRegisteredTools } from './tools';
import { isSent, type FromRow, type PreviewSection, type PreviewTool, type Variables } from './types';
import { faultIn, interpolate } from './variables';

type Status = Pick<PreviewSection, 'status' | 'reason'>;

/** The system prompt's sections in DSH's order, those that it drops included. */
export function sectionsOf(preset: Preset, tools: readonly PreviewTool[], variables: Variables): PreviewSection[] {
  const { mount } = preset;
  const registered = listRegisteredTools(preset);
  const sections = ordered(preset, registered);
  const sole = sections.find((item) => isComplete(item)) ?? sections.find((item) => isComplete(item) !== false);
  const sdkEstimate = tools.reduce((sum, { name, size }) => sum + (name === RUN_CODE ? 0 : (size ?? 0)), 0);

  return sections.flatMap((item): PreviewSection[] => {
    const { name, by, order = null } = item;
    const written = textOf(item, preset, registered);
    const text = written === undefined ? null : renderSection(written, variables, preset);
    if (text === '') return [];
    return [
      {
        ...sourceOfSection(by, written ?? (isFromConfig(item) ? UNKNOWN : undefined), mount),
        name,
        order,
        text,
        size: text?.length ?? ((name === SDK_SECTION && sdkEstimate) || null),
        ...statusOf(item, sole, faultIn(isAuthoredText(item) ? (written ?? '') : '', variables, mount)),
      },
    ];
  });
}

export function renderSection(written: string, variables: Variables, { host }: Preset): string {
  const text = interpolate(written, variables);
  return host.setup.release.features.trimmedSections ? text.trim() : text;
}

/** DSH's own sections may hold literal braces, which it does not interpolate. */
const isAuthoredText = (item: InForce): boolean => item.text !== undefined || isFromConfig(item);

/** A row that takes text from its config may have built-in sections too. */
const isFromConfig = ({ name, by }: InForce): boolean => name.startsWith('deployment:') || isPlanPolicy({ name, by });

const isPlanPolicy = ({ name, by }: Pick<InForce, 'name' | 'by'>): boolean =>
  by.row.name === ROLES.planMode && name === 'plan:policy';

/** Leads to the text itself, where that is in the row. `UNKNOWN` stands for text that an expression there gives. */
export function sourceOfSection(
  by: Instance,
  written: string | typeof UNKNOWN | undefined,
  mount: Mount,
): FromRow & Pick<PreviewSection, 'isAuthored'> {
  const source = by.valuesOf('prompt').find((node) => by.read(node) === written);
  return {
    ...fromRow(by, mount),
    ...(source && { at: locate(source) }),
    isAuthored: !!source || by.module.kind === 'file',
  };
}

/** Every section of the assembly, the empty ones too. */
export function ordered(
  { mount, host: { setup } }: Preset,
  tools: readonly Pick<PreviewTool, 'name' | 'isSure'>[],
): InForce[] {
  const byName = setup.release.features.sectionTiesByName;
  const tie = (a: InForce, b: InForce): number =>
    byName ? Number(a.name > b.name) - Number(a.name < b.name) : lateness(a, mount) - lateness(b, mount);
  return inForce(mount, setup.catalog, 'section')
    .flatMap((item) => {
      const needed = item.needsTool ? tools.find(({ name }) => name === item.needsTool) : item;
      return needed ? [{ ...item, isSure: item.isSure && needed.isSure }] : [];
    })
    .toSorted((a, b) => (a.order ?? Infinity) - (b.order ?? Infinity) || tie(a, b));
}

/** Rows start together, but a group must start before its rows do, and a session's own sections come last. */
function lateness({ by, needsTool }: InForce, mount: Mount): number {
  if (!fromRow(by, mount).isOnHost) return by.row.lineage.length;
  return needsTool ? Number.MAX_SAFE_INTEGER : 0;
}

/** Whether a section takes the place of all the others. */
export function isComplete(item: InForce): Maybe {
  const { by, name, isSure } = item;
  const { complete } = by.row.name === ROLES.persona && !name.endsWith('-suffix') ? by.config : item;
  if (complete !== true && complete !== UNKNOWN) return false;
  return (complete === true && isSure) || undefined;
}

function statusOf(item: InForce, sole: InForce | undefined, fault: ReturnType<typeof faultIn>): Status {
  const isDisplaced = !!sole && item !== sole;
  if (isDisplaced && isComplete(sole))
    return { status: 'discarded', reason: t('Discarded, because {0} has "complete: true".', sole.name) };
  if (isPlanPolicy(item))
    return {
      status: 'later',
      reason: fault
        ? t('{0} Every turn in plan mode will fail.', fault.message)
        : t('Sent only while plan mode is on.'),
    };
  if (!item.isSure) return { status: 'maybe', reason: t('Depends on a condition that is decided when DSH starts.') };
  if (isDisplaced) return { status: 'maybe', reason: t('Discarded if {0} turns out to be "complete".', sole.name) };
  if (fault?.isSure) return { status: 'fails', reason: t('{0} Every turn will fail.', fault.message) };
  return { status: 'sent', reason: fault && t('{0} Unless a plugin adds it, every turn will fail.', fault.message) };
}

/** Before variables are filled in; nothing where only running code could tell. */
function textOf(item: InForce, { host, mount }: Preset, tools: readonly InForce[]): string | undefined {
  const { name, text, by } = item;
  if (isPlanPolicy(item)) return typeof by.config.section === 'string' ? by.config.section : undefined;
  // A persona's sample is another preset's text.
  if (text !== undefined || isFromConfig(item)) return text;
  const origin = host.composition().layerOf((by.row.get('config') ?? by.row.node).file)?.origin;
  const isAsShipped = origin === 'shipped' && host.mount.instances.includes(by);
  // Rows that share a section each contribute to its text.
  const owners = mount.registered('section').flatMap((other) => (other.name === name ? other.by : []));
  const texts = [by, ...owners].map((owner) =>
    sampledText(owner, name, tools, isAsShipped || name.startsWith('harness:')),
  );
  return new Set(texts).size === 1 ? texts[0] : undefined;
}

export function promptText(sections: readonly PreviewSection[]): string {
  return sections
    .filter(isSent)
    .map(({ name, text }) => text ?? `[${t('{0}: known only when DSH runs', name)}]`)
    .join('\n\n');
}
