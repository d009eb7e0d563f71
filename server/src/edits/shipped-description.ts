import { t } from '@vscode/l10n';
import { own } from '../base/collections';
import type { Preset } from '../model/home/preset';

/** What is shown, and what a copy gets. The files of DSH's own presets describe them in Chinese, whoever reads. */
export function displayDescription({ id, description, isDshOwn, host }: Preset): string | undefined {
  if (!isDshOwn) return description;
  const codeMode = t('The standard tools, which the model calls from programs that it writes.');
  const shipped = {
    standard: t('A coding agent with all of the usual tools.'),
    chat: t('A conversation with web tools, and without files or a shell.'),
    code: codeMode,
    ptc: host.setup.release.features.presetAvailability
      ? t('The standard tools and those for making plugins, which the model calls from programs that it writes.')
      : codeMode,
    minimal: t('A coding agent with only a shell and a file editor.'),
    cordis: t('The standard tools, plus those for making plugins and presets.'),
  };
  return own(shipped, id) ?? description;
}
