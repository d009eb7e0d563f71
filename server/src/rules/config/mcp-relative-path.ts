import { isAbsolute, join } from 'node:path';
import { t } from '@vscode/l10n';
import { relativeUrlPath } from '../../base/paths';
import { pathFromBase } from '../../edits/rebase';
import { ROLES } from '../../release/roles';
import { get, itemsOf, stringOf } from '../../yaml/nodes';
import { changeTo, pathFromUserHome } from '../fixes';
import type { Rule } from '../rule';

const RELATIVE = /^\.\.?[\\/].|^[\w.-][\w./\\-]*\.([cm]?[jt]s|py|sh|rb|jar)$/;

export const mcpRelativePath: Rule = {
  code: 'mcp-relative-path',
  about:
    "An MCP server's `command` and `args` resolve from wherever DSH was started, not from the preset. A server that does not start is not reported.",
  start({ row, config }, { home, host, preset, report }) {
    if (row.name !== ROLES.mcpClient || (config.cwd && (typeof config.cwd !== 'string' || isAbsolute(config.cwd))))
      return;
    const base = preset?.baseDirectory ?? host.directory;
    const written = row.get('config');
    const command = get(written, 'command');
    for (const node of [command, ...itemsOf(get(written, 'args'))]) {
      const path = stringOf(node);
      if (node && path?.startsWith('~/')) {
        const message = t(
          'Nothing expands "~" here, so this path will not be found unless the server does that itself.',
        );
        const fix = { ...changeTo(node, pathFromUserHome(path)), title: t('Make it absolute') };
        const isProgram = node === command || /\.([cm]?[jt]s|py|sh|rb|jar)$/.test(path);
        report({ at: node, severity: isProgram ? 'warning' : 'information', message, fixes: [fix] });
      }
      if (!node || !path || !RELATIVE.test(path) || (node === command && !/[\\/]/.test(path))) continue;
      const beside = [preset?.directory ?? base, base]
        .map((folder) => join(folder, path))
        .find((file) => home.files.kind(file) === 'file');
      if (!beside && !/\.\w+$/.test(path)) continue;
      const fix = {
        ...changeTo(node, pathFromBase(relativeUrlPath(base, beside ?? join(base, path)))),
        title: t('Resolve it from this folder'),
        isGuess: !beside,
      };
      const message = t(
        'This path resolves from wherever DSH was started, so the server will not be found and its tools will silently be missing.',
      );
      report({
        at: node,
        severity: beside && config.failOnStartupError === true ? 'error' : 'warning',
        message,
        fixes: [fix],
      });
    }
  },
};
