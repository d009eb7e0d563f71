import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import type { Draft } from '../../edits/draft';
import { writePluginManifest, needsPluginManifest } from '../../edits/plugin-manifest';
import type { Rule } from '../rule';

export const pluginManifest: Rule = {
  code: 'plugin-manifest',
  about:
    "From 0.1.2 to 0.2.1-alpha.1, every turn fails if the `package.json` nearest to a local plugin has a `name` and no `version`, as a profile's has. A manifest beside the plugin prevents that.",
  start({ row, module }, { home, host, report }) {
    if (module.kind !== 'file' || !module.path || !needsPluginManifest(host, module.path)) return;
    const directory = dirname(module.path);
    const fix = !home.files.kind(join(directory, 'package.json')) &&
      directory !== host.directory && {
        title: t('Add {0}', 'package.json'),
        apply: (draft: Draft) => writePluginManifest(draft, directory),
      };
    const message = t(
      'In DSH {0}, every turn fails unless the package.json nearest to this plugin has both a name and a version.',
      home.setup.release.version,
    );
    report({ at: row.head, severity: 'error', message, fixes: [fix] });
  },
};
