import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import type { PresetDetails } from '../../features/preset-summary';
import { describeSkillStatus } from '../../features/skill-status';
import { maskText } from '../../model/secrets';
import { shortName } from '../../release/catalog';
import { define } from '../define';
import { colors, print, printDiff, printJson, safe, warn } from '../output';
import { open, presetKey } from '../session';

const JSON_HELP = (): string => t('print JSON');
type Flags = { json?: boolean };

export function addInspection(program: Command): void {
  define(program, 'list', t('List the presets as DSH would.'), 'list', 'list --json')
    .option('--json', JSON_HELP())
    .action(async ({ json }: Flags, command: Command) => {
      const [workspace, { describeAvailability, summarize }] = await Promise.all([
        open(command),
        import('../../features/preset-summary'),
      ]);
      const home = workspace.home();
      const presets = home.presets().map((preset) => summarize(home, preset));
      const stranded = home.strandedPresets.filter(({ id }) => !home.preset(id)).map(({ id }) => id);
      if (stranded.length > 0)
        warn(
          t(
            'DSH {0} does not read these preset folders; see "dsh-preset migrate": {1}',
            home.setup.release.version,
            stranded.join(', '),
          ),
        );
      if (json) return printJson(presets);
      if (!home.setup.installation)
        warn(colors.dim(t('No DSH was found, so its own presets are not listed. Name it with --dsh.')));
      const width = Math.max(0, ...presets.map(({ id }) => id.length));
      for (const { id, displayName, isDefault, editable, availability } of presets) {
        const labels = [!editable && t('shipped'), describeAvailability(availability)].filter(Boolean).join(', ');
        print(
          `${isDefault ? colors.green('*') : ' '} ${colors.bold(safe(id).padEnd(width))}  ${safe(displayName)}${labels && colors.dim(` (${labels})`)}`,
        );
      }
    });

  define(program, 'show <id>', t("Show a preset's prompt, rows and skills."), 'show standard', 'show mine --json')
    .option('--json', JSON_HELP())
    .action(async (id: string, { json }: Flags, command: Command) => {
      const [{ home }, { detail }] = await Promise.all([open(command), import('../../features/preset-summary')]);
      (json ? printJson : printPreset)(detail(home(), home().require(presetKey(id))));
    });

  define(
    program,
    'compare <id> [other]',
    t('Compare a preset with another, or with the one it was copied from.'),
    'compare mine standard',
    'compare mine',
  ).action(async (preset: string, other: string | undefined, _flags: Flags, command: Command) => {
    const [workspace, { QUERIES }, { unifiedDiff }] = await Promise.all([
      open(command),
      import('../../workspace/queries'),
      import('../../features/diff'),
    ]);
    const base =
      other ??
      QUERIES.preset(workspace, { preset: presetKey(preset) }).origin ??
      command.error(t('"{0}" does not say what it was copied from. Name another preset.', preset));
    const [before, after] = [base, preset].map((key) => QUERIES.comparison(workspace, { preset: presetKey(key) }));
    if (before === after) return warn(t('They do not differ.'));
    printDiff(unifiedDiff({ path: `${base} → ${preset}`, before, after }));
  });
}

function printPreset(preset: PresetDetails): void {
  const { id, displayName, displayDescription, path, prompt, rows, skills, problems } = preset;
  const box = (isOn: boolean | null): string =>
    isOn === null ? colors.yellow('[?]') : isOn ? colors.green('[x]') : colors.dim('[ ]');
  print(`${colors.bold(safe(displayName))} ${colors.dim(safe(id))}`);
  if (displayDescription) print(safe(displayDescription));
  print(colors.dim(safe(path)));
  for (const problem of problems) print(colors.red(safe(problem)));
  if (prompt) print(`\n${colors.bold(t('Prompt'))}\n${safe(maskText(prompt)).trimEnd().replaceAll(/^/gm, '  ')}`);
  print(`\n${colors.bold(t('Rows'))}`);
  for (const { key, name, enabled, depth } of rows)
    print(`${'  '.repeat(depth + 1)}${box(enabled)} ${safe(key)} ${colors.dim(safe(shortName(name ?? '')))}`);
  if (skills.length > 0) print(`\n${colors.bold(t('Skills'))}`);
  for (const { name, enabled, status } of skills)
    print(`  ${box(enabled)} ${safe(name)} ${colors.dim(describeSkillStatus(status) ?? '')}`.trimEnd());
}
