import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { t } from '@vscode/l10n';
import { own } from '../base/collections';
import { Refusal } from '../base/refusal';
import { locate } from '../features/location';
import { patchErrors } from '../features/patch-errors';
import { errorsOf } from '../features/preset-summary';
import type { Home } from '../model/home/home';
import { DirectoryPreset, type Preset, DeclaredPreset } from '../model/home/preset';
import type { Installation } from '../model/home/setup';
import { MASK, masked, maskText, withoutAliasName } from '../model/secrets';
import { ROLES } from '../release/roles';
import { copyHome, idInScratch, type Copy } from './copy-home';
import { placeholdersFor } from './placeholders';
import { type Remark } from './remarks';
import type { Scratch } from './scratch';
import { mountPresets, type ProbeOptions } from './supervisor';
import { verdictOf, type Verdict } from './verdict';

type Replacement = readonly [from: string, to: string];

/** Shorter values, such as `1` or `true` under `env`, would blot out ordinary text. */
const SHORTEST_SECRET = 6;
/** An extra patch layer, relative to the scratch working directory. */
const ISOLATION_PATCH = '../isolation.patch.yml';

/** Mounts a preset in the installed DSH, on a scratch copy of the home, and sends one message to a mock model. This runs the preset's code. */
export async function verify(
  home: Home,
  preset: Preset,
  unsaved: readonly string[],
  settings: ProbeOptions,
): Promise<Verdict> {
  const { directory, project, userHome, overlays } = home.setup;
  const { profile, candidate } = preset.host;
  const installation = requireRunnable(home, preset);
  const placeholders = placeholdersFor(preset);
  const copies: Copy[] = [];
  const prepare = (scratch: Scratch): NodeJS.ProcessEnv => {
    copies.push(
      ...copyHome(home, preset, unsaved, scratch),
      [directory, scratch.home],
      [project ?? userHome, scratch.work],
      [userHome, scratch.userHome],
    );
    prepareProfile(home, preset, scratch);
    return placeholders;
  };
  const withRealPaths = <T>(data: T): T =>
    replacing(
      data,
      copies.map(([source, target]) => [target, source]),
    );
  const options = { ...settings, prepare };
  const job = {
    installation: installation.directory,
    profile,
    overlays: [candidate ?? [], overlays, ISOLATION_PATCH].flat(),
    isWebApp: preset.host.bundleNames().includes(ROLES.webBundle),
    steps: [idInScratch(home, preset)],
    turn: [],
  };
  const mounted = await mountPresets(job, options);

  const { boot, presets, stderr } = withRealPaths({ ...mounted, scratch: undefined });
  const [report] = presets;
  let verdict: Verdict;
  if (report) verdict = verdictOf(preset, { ...report, logs: [...boot.logs, ...(report.logs ?? [])] }, stderr);
  else if (boot.isUnsupported) {
    const notChecked = t(
      'DSH {0} cannot be started from outside, so nothing was checked: {1}',
      installation.version,
      boot.error ?? '',
    );
    verdict = { ok: false, remarks: [], notChecked };
  } else {
    const failure = { phase: 'boot', message: boot.error ?? '' } as const;
    verdict = verdictOf(preset, { id: preset.id, failure, logs: boot.logs }, stderr);
  }
  const remarks = verdict.remarks.map((remark) => withSuspect(remark, home, preset));
  return { ...withoutSecrets({ ...verdict, remarks }, preset), placeholders: Object.keys(placeholders) };
}

/** Where DSH names no row, as after a hang, the first error that we can see ourselves is the likeliest place. */
function withSuspect(remark: Remark, home: Home, preset: Preset): Remark {
  if (remark.row || remark.severity !== 'error') return remark;
  const [suspect] = [...patchErrors(home, preset.host), ...errorsOf(home, preset)];
  return { ...remark, at: locate(suspect?.at) ?? remark.at };
}

function requireRunnable(home: Home, preset: Preset): Installation {
  const { installation, release } = home.setup;
  if (!installation) throw new Refusal(t('This needs an installed DSH, and none was found.'));
  if (!existsSync(join(installation.directory, 'lib/bin.js')))
    throw new Refusal(t('The DSH in {0} cannot be run from outside. Install one with npm.', installation.directory));
  if (release.declaresPresets && preset instanceof DirectoryPreset)
    throw new Refusal(t('DSH {0} does not read preset folders. Migrate "{1}" first.', release.version, preset.id));
  if (!home.roster && !home.host.mount.isPartial && preset.host === home.host)
    throw new Refusal(t('The profile "{0}" does not use presets.', home.host.profile));
  return installation;
}

/**
 * Creates a profile that exists only as a template, and turns off the other declared presets. DSH mounts them all at its
 * start, so their code would run, and their failures would be attributed to `preset`.
 */
function prepareProfile(home: Home, preset: Preset, scratch: Scratch): void {
  const { host } = preset;
  if (!home.files.kind(host.manifestPath) && !own(home.setup.release.layout.profiles, host.profile))
    scratch.write(
      relative(home.setup.directory, host.manifestPath),
      JSON.stringify({ dsh: { profile: { bundles: host.bundleNames() } } }),
    );
  const others = home.setup.release.declaresPresets
    ? home.declaredIn(host).filter(({ id, isDshOwn }) => id !== preset.id && !isDshOwn)
    : [];
  const ownRowId = preset instanceof DeclaredPreset ? preset.declaration.row.id : undefined;
  const entries = others.flatMap(({ declaration: { row } }) =>
    row.id && row.id !== ownRowId ? { id: row.id, disabled: true } : [],
  );
  writeFileSync(join(scratch.work, ISOLATION_PATCH), JSON.stringify(entries));
}

/** DSH quotes whole configs in its errors, and a plugin can put its own in the prompt. */
function withoutSecrets({ remarks, exact, ...rest }: Verdict, { list, host }: Preset): Verdict {
  const secrets: string[] = [];
  for (const root of [list, ...host.layers().map(({ file }) => file.yaml.root)])
    masked(root?.value, [], (secret) => secrets.push(secret));
  const masks = secrets
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .toSorted((a, b) => b.length - a.length)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)].map((form): Replacement => [form, MASK]));
  // In prose, a word such as "production" or a path is no secret for also being some variable's value.
  const unlikeProse = masks.filter(([secret]) => !/^([a-z]+|[/~.].*)$/i.test(secret));
  return {
    ...rest,
    remarks: remarks.map((remark) => ({
      ...remark,
      message: replacing(withoutAliasName(remark.message), masks, maskText),
    })),
    exact: exact && replacing(exact, unlikeProse, maskText),
  };
}

/** A copy of plain data with these replacements made in each of its texts. */
function replacing<T>(data: T, replacements: readonly Replacement[], finish = (text: string): string => text): T {
  const replace = (key: string, value: unknown): unknown =>
    typeof value === 'string' && key !== 'path'
      ? finish(replacements.reduce((text, [from, to]) => text.replaceAll(from, () => to), value))
      : value;
  return JSON.parse(JSON.stringify(data, replace)) as T;
}
