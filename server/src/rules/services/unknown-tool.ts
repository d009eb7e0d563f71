import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import type { Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import { findPresenter } from '../../model/rows/tool-registry';
import { ROLES } from '../../release/roles';
import type { Node } from '../../yaml/nodes';
import { changeTo, didYouMean, guess, removeRow, say } from '../fixes';
import type { Rule, TreeCheck } from '../rule';

const UNLISTED_TOOLS = '<unlisted-tools>';

export const unknownTool: Rule = {
  code: 'unknown-tool',
  about:
    "A list names a tool that a preset does not have. In `allow` the tool is silently missing, and patterns match nothing. In a subagent's `toolFilter` every delegation fails. In the host's `toolOrder` every turn of that preset fails.",
  tree(check) {
    for (const instance of check.mount.running) {
      for (const node of instance.valuesOf('tool')) {
        const name = instance.read(node);
        if (typeof name !== 'string' || name === UNLISTED_TOOLS) continue;
        if (check.preset) checkInPreset(instance, node, name, check);
        else checkOnHost(instance, node, name, check);
      }
    }
  },
};

const listTools = (mount: Mount): string[] => mount.visible('tool').map(({ name }) => name);

/** An MCP server's tools are known only once it runs. */
function hasTool(mount: Mount, name: string): boolean {
  if (listTools(mount).includes(name)) return true;
  return !name.includes('*') && mount.visible('mcp-server').some((server) => name.startsWith(`mcp__${server.name}__`));
}

function checkInPreset({ row }: Instance, node: Node, name: string, { mount, report }: TreeCheck): void {
  // An `allow` list may name the tool of another platform's row.
  const isGated =
    row.name === ROLES.nativeRegistry &&
    mount.instances.some(
      (other) =>
        other.row.get('disabled')?.kind === 'expression' &&
        other.registers.some((item) => item.kind === 'tool' && item.name === name),
    );
  if (hasTool(mount, name) || isGated) return;
  const isPattern = name.includes('*');
  const meant = isPattern ? undefined : closest(name, listTools(mount));
  const mayExist = mount.isOpen && !isPattern;
  report({
    at: node,
    severity: mayExist && !meant ? 'information' : 'warning',
    message: say(
      isPattern ? t('"{0}" is compared as a name, not as a pattern.', name) : t('This preset has no tool "{0}".', name),
      mayExist && t('Unless a plugin adds it:'),
      row.name === ROLES.subagentTool ? t('Every call of this subagent will fail.') : t('The model is not offered it.'),
      didYouMean(meant),
    ),
    fixes: [!!meant && changeTo(node, meant)],
  });
}

function checkOnHost(instance: Instance, node: Node, name: string, { home, host, report }: TreeCheck): void {
  const isOrder = instance.row.name === ROLES.systemPrompt;
  const presets = home.listRegisteredPresets(host).filter(({ mount }) => isOrder || findPresenter(mount) === instance);
  const lacking = presets.filter(({ mount }) => !hasTool(mount, name));
  const isUnknown = lacking.length === presets.length;
  if (lacking.length === 0 || (!isOrder && !isUnknown)) return;
  const meant = isUnknown
    ? closest(
        name,
        presets.flatMap(({ mount }) => listTools(mount)),
      )
    : undefined;
  const affected = lacking.filter(({ id, isDshOwn, mount }) => (!isDshOwn || id === home.defaultId) && !mount.isOpen);
  const ids = lacking
    .slice(0, 8)
    .map(({ id }) => id)
    .join(', ');
  report({
    at: node,
    severity: affected.length === 0 ? 'information' : isOrder ? 'error' : 'warning',
    message: say(
      isOrder
        ? t('Every turn will fail in the presets that have no tool "{0}": {1}.', name, ids)
        : t('No preset has a tool "{0}".', name),
      didYouMean(meant),
    ),
    fixes: [meant ? changeTo(node, meant) : guess({ ...removeRow(node), title: t('Remove "{0}"', name) })],
  });
}
