import { t } from '@vscode/l10n';
import { addTo } from '../../base/collections';
import { derived, memo } from '../../base/memo';
import { freshId } from '../../edits/isolate';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { realmOf, type Mount, type Registered } from '../../model/rows/mount';
import { get } from '../../yaml/nodes';
import { changeTo, guess, say } from '../fixes';
import type { Rule } from '../rule';
import { markOf } from './registered-twice';

interface Claim {
  readonly key: string;
  readonly item: Registered;
}

/** What a tree takes for itself across the whole DSH process. */
function claimsOf(mount: Mount): Claim[] {
  const servers = mount.environment.features.scopedMcpServerNames ? [] : mount.registered('mcp-server');
  const labelled = mount.registered('service').map((item) => ({ item, label: realmOf(item.by.row, item.name)?.key }));
  return [
    ...servers.map((item) => ({ key: `mcp ${item.name}`, item })),
    ...mount
      .registered('inspect-provider')
      .filter(({ by }) => !realmOf(by.row, 'cordisInspect'))
      .map((item) => ({ key: 'inspect', item })),
    ...labelled.flatMap(({ item, label }) =>
      typeof label === 'string' ? [{ key: `realm ${label} ${item.name}`, item }] : [],
    ),
  ];
}

/** Whether `mount` has most of the plugins of `original`. */
function isCopyOf(mount: Mount, original: Mount): boolean {
  const names = new Set(mount.instances.map(({ row }) => row.name));
  return original.instances.filter(({ row }) => names.has(row.name)).length > original.instances.length / 2;
}

const claimants = derived((home: Home) =>
  memo(() => {
    const byKey = new Map<string, { preset: Preset; item: Registered }[]>();
    for (const preset of home.listRegisteredPresets(home.host))
      for (const { key, item } of claimsOf(preset.mount)) addTo(byKey, key, { preset, item });
    return byKey;
  }),
);

export const presetClash: Rule = {
  code: 'preset-clash',
  about:
    'A labelled realm, a plain `tool-cordis` row up to 0.1.5 and an MCP `serverName` up to 0.1.1 each belong to the whole DSH process. Of two presets that share one, whichever is used second fails to mount.',
  tree({ home, preset, mount, report, failure }) {
    if (!preset) return;
    for (const { key, item } of claimsOf(mount)) {
      const serverName = get(item.by.row.get('config'), 'serverName');
      const rename =
        serverName &&
        changeTo(serverName, freshId(`${item.name}-${preset.id}`.replaceAll(/[^\w-]/g, '').slice(0, 32), mount));
      const onHost =
        item.kind === 'mcp-server'
          ? mount.host?.registered(item.kind).find(({ name }) => name === item.name)
          : undefined;
      if (onHost) {
        const message = say(t('The host already has an MCP server "{0}".', item.name), failure);
        report({
          at: markOf(item),
          severity: item.by.enabled && onHost.by.enabled ? 'error' : 'warning',
          message,
          related: [{ at: markOf(onHost), message: t("The host's row") }],
          fixes: [rename],
        });
        continue;
      }
      const rival = claimants(home)()
        .get(key)
        ?.find((other) => other.preset.id !== preset.id);
      if (!rival) continue;
      const what =
        item.kind === 'mcp-server'
          ? t('the MCP server name "{0}"', item.name)
          : item.kind === 'service'
            ? t('this labelled realm')
            : 'tool-cordis';
      report({
        at: markOf(item),
        // A copy of a built-in preset is used in its place, and works until that one is used too.
        severity:
          (rival.preset.isShipped && isCopyOf(mount, rival.preset.mount)) || !preset.isInHome
            ? 'information'
            : 'warning',
        message: t(
          'The preset "{0}" also uses {1}, which a DSH process can hold only once. Whichever is used second fails to mount until DSH restarts.',
          rival.preset.id,
          what,
        ),
        related: [{ at: markOf(rival.item), message: t('In the preset "{0}"', rival.preset.id) }],
        fixes: [rename && guess(rename)],
      });
    }
  },
};
