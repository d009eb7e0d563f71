import { basename, dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { jsonOf } from '../../model/code/packages';
import { bundleFault } from '../../model/home/bundle-fault';
import { say } from '../fixes';
import type { Rule } from '../rule';

export const profileBundle: Rule = {
  code: 'profile-bundle',
  about: "A profile's `package.json` is not valid JSON, or lists a bundle that is not installed or is broken.",
  file({ home, file, role, report }) {
    if (role !== 'profile') return;
    if (!jsonOf(file) || file.reading.bom)
      return report({
        at: file.firstLine,
        severity: 'error',
        message: say(
          file.reading.bom
            ? t('This file starts with a byte order mark, which JSON does not allow.')
            : t('This file is not a valid JSON object.'),
          t('DSH will not start.'),
        ),
      });
    const host = home.hostOf(basename(dirname(file.path)));
    for (const name of host.missingBundles()) {
      const start = Math.max(0, file.text.indexOf(JSON.stringify(name), file.text.indexOf('"bundles"')));
      const message = say(bundleFault(host, name), host.isExact && t('DSH will not start.'));
      report({ at: file.span(start, start + name.length + 2), severity: host.isExact ? 'error' : 'warning', message });
    }
  },
};
