import { t } from '@vscode/l10n';
import { Option, type Command } from 'commander';
import { Refusal } from '../../base/refusal';
import { storedPath } from '../../disk/spelling';
import type { Home } from '../../model/home/home';
import type { Host } from '../../model/home/host';
import { define } from '../define';
import { print, printDiff, printJson, safe, warn } from '../output';
import { open, UsageError } from '../session';

interface Flags {
  readonly json?: boolean;
  readonly diff?: string;
}

export function addCompose(program: Command): void {
  define(
    program,
    'compose',
    t("Print the host's rows after every patch layer, with the layer behind each value."),
    'compose',
    'compose --json --patch extra.yml',
    'compose --diff ~/.dsh/cordis.patch.yml',
  )
    .option('--json', t('print JSON'))
    .addOption(new Option('--diff <file>', t('print only what this one patch changes')).conflicts('json'))
    .action(compose);
}

async function compose({ json, diff }: Flags, command: Command): Promise<void> {
  const [workspace, { aroundPatch, composedRows, effectiveConfig }, { unifiedDiff }] = await Promise.all([
    open(command),
    import('../../features/effective-config'),
    import('../../features/diff'),
  ]);
  const home = workspace.home();
  const patch = diff && storedPath(diff);
  if (patch && home.files.kind(patch) !== 'file') throw new UsageError(t('There is no file {0}.', diff));
  if (patch && workspace.document(patch)?.role !== 'patch')
    throw new UsageError(t('{0} is not a patch that DSH reads. Pass it with --patch too.', diff));
  const host = patch ? home.hostFor(patch) : home.host;
  await requireComposable(home, host);
  if (!host.isExact)
    warn(t('DSH {0} is not installed, so its own rows are only an outline.', home.setup.release.version));
  if (patch) printDiff(unifiedDiff({ path: patch, ...aroundPatch(host, patch) }));
  else if (json) printJson(composedRows(host.composition().rows));
  else print(safe(effectiveConfig(home, host)).trimEnd());
}

async function requireComposable(home: Home, host: Host): Promise<void> {
  for (const { error } of host.bundles()) {
    if (error && host.isExact && !home.setup.release.features.skipsBrokenBundles) throw new Refusal(error.message);
    if (error) warn(safe(error.message));
  }
  const [fatal] = (await import('../../features/patch-errors')).fatalPatchErrors(home, host);
  if (!fatal) return;
  const { file, start } = fatal.at;
  throw new Refusal(`${file.path}:${file.positionAt(start).line + 1}: ${fatal.message}`);
}
