import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { SETTINGS_FILE, type Home } from '../../model/home/home';
import { PATCH_FILE } from '../../model/home/host';
import { COMPOSITION_FILE, METADATA_FILE } from '../../model/home/preset';
import { itemsOf } from '../../yaml/nodes';
import { say } from '../fixes';
import type { Fix, Rule } from '../rule';

export const strayFile: Rule = {
  code: 'stray-file',
  about:
    "The file is named or placed almost as DSH expects, and is never read: `agent.cordis.yaml`, `preset.yaml`, `settings.yml`, a patch inside a preset folder, or a profile's `cordis.yml`.",
  file({ home, file, role, report }) {
    const folder = dirname(file.path);
    const isInPreset = dirname(folder) === home.userRoot;
    if (role === 'patch' && isInPreset && !home.files.kind(join(folder, 'package.json'))) {
      return report({
        at: file.firstLine,
        severity: 'warning',
        message: t('DSH reads no patch from a preset folder. Put these rows in {0}.', COMPOSITION_FILE),
      });
    }
    if (role !== 'stray') return;
    const meant = nameMeant(home, file.path);
    const target = meant && join(folder, meant);
    if (basename(file.path) === 'cordis.yml' && meant === PATCH_FILE && folder !== home.setup.directory) {
      const message = t('DSH empties this file at every start. Put these rows under "insert" in {0}.', PATCH_FILE);
      return report({ at: itemsOf(file.yaml.root)[0] ?? file.firstLine, severity: 'warning', message });
    }
    const isAbsent = !!target && !home.files.kind(target);
    const fix: Fix | false = isAbsent && {
      title: t('Rename to "{0}"', meant ?? ''),
      apply: (draft) => draft.move(file.path, target),
    };
    const isFatal = isAbsent && meant === COMPOSITION_FILE;
    const advice = meant ? t('It reads only {0}.', meant) : t('A preset needs a folder of its own.');
    report({
      at: file.firstLine,
      severity: isFatal ? 'error' : isAbsent || !meant ? 'warning' : 'information',
      message: say(
        t('DSH never reads a file named {0} here.', basename(file.path)),
        advice,
        isFatal && t('DSH lists the preset as broken.'),
      ),
      fixes: [fix],
    });
  },
};

export function nameMeant(home: Home, path: string): string | undefined {
  const [folder, name] = [dirname(path), basename(path).toLowerCase()];
  if (folder === home.userRoot) return undefined;
  if (dirname(folder) === home.userRoot) return name.startsWith('preset') ? METADATA_FILE : COMPOSITION_FILE;
  return name.startsWith('settings') ? SETTINGS_FILE : PATCH_FILE;
}
