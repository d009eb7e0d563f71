import { isAbsolute } from 'node:path';
import { t } from '@vscode/l10n';
import { isWithin, relativeUrlPath } from '../../base/paths';
import { pathFromBase } from '../../edits/rebase';
import { isPersonalPath, nodesWhere } from '../../model/portability';
import { changeTo } from '../fixes';
import type { Rule } from '../rule';

const DRIVE_PATH = /^[a-z]:[\\/]/i;

export const absolutePath: Rule = {
  code: 'absolute-path',
  about: 'A preset holds a path of this machine, which breaks when the preset is copied or shared.',
  isLocal: true,
  row({ row }, { home, preset, report }) {
    if (!preset || row.isGroup) return;
    const { userHome, directory } = home.setup;
    const isOwn = (path: string): boolean => isAbsolute(path) && isWithin(preset.directory, path);
    for (const node of nodesWhere(
      row.node,
      ({ value }) =>
        typeof value === 'string' &&
        (isPersonalPath(value, userHome) || value.startsWith(directory) || DRIVE_PATH.test(value)),
    )) {
      const path = String(node.value);
      const relative = isOwn(path) && relativeUrlPath(preset.baseDirectory, path);
      const fix = !!relative && {
        ...changeTo(node, node === row.get('name') ? `./${relative}` : pathFromBase(relative)),
        title: t('Resolve it from this folder'),
      };
      report({
        at: node,
        severity: 'information',
        message: t('This path exists only on this machine, so the preset will not travel.'),
        fixes: [fix],
      });
    }
  },
};
