import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { own } from '../../base/collections';
import { describeFault } from '../../schema/describe-fault';
import { faultsOf } from '../../schema/faults';
import type { Schema } from '../../schema/schema';
import { get, pairHolding, pairsOf, type Pair } from '../../yaml/nodes';
import { markOf, nearestNode } from '../config/faults';
import { mendValue } from '../config/mend-value';
import { didYouMean, renameKey, say } from '../fixes';
import type { FileCheck, Rule } from '../rule';

export const settingsValue: Rule = {
  code: 'settings-value',
  about:
    'A section of `settings.yaml` belongs to no plugin, or holds a key or value that its plugin does not accept. From 0.1.7 DSH imports this file once and retires it.',
  file(check) {
    const { home, file, role, report } = check;
    if (role !== 'settings') return;
    const { root } = file.yaml;
    const { catalog, release } = home.setup;
    if (release.declaresPresets) {
      const message = t(
        'DSH {0} copies this file into the profile once, and then no longer reads it.',
        release.version,
      );
      return report({ at: file.firstLine, severity: 'information', message });
    }
    if (root?.value && root.kind !== 'mapping')
      return report({
        at: file.firstLine,
        severity: 'error',
        message: say(t('This file must be a map of keys.'), t('DSH will not start.')),
      });
    for (const section of pairsOf(root)) {
      const schema = own(catalog.settings, section.name)?.schema;
      if (schema) checkSection(section, schema, check);
      else reportStranger(section, check);
    }
  },
};

function checkSection(section: Pair, schema: Schema, { report }: FileCheck): void {
  // The row's own config supplies what the section leaves out.
  for (const fault of faultsOf(section.value.value, schema).filter(({ kind }) => kind !== 'missing')) {
    const node = nearestNode(section.value, fault.path) ?? section.value;
    const pair = pairHolding(node);
    if (fault.kind !== 'unknown-key') {
      const message = say(
        describeFault({ ...fault, path: [section.name, ...fault.path] }),
        t('DSH ignores this whole section.'),
      );
      report({ at: markOf(node), severity: 'warning', message, fixes: [mendValue(node, fault)] });
    } else if (pair) {
      const message = say(t('DSH ignores "{0}" here.', pair.name), didYouMean(fault.meant));
      report({
        at: pair.key,
        severity: fault.meant || section.name === 'agent-presets' ? 'warning' : 'information',
        message,
        fixes: [!!fault.meant && renameKey(pair, fault.meant)],
      });
    }
  }
}

function reportStranger(section: Pair, { home, file, report }: FileCheck): void {
  const { settings } = home.setup.catalog;
  const { mount } = home.host;
  const ofRow = mount.instances.find(({ row }) => row.id === section.name)?.row;
  const meant =
    closest(section.name, Object.keys(settings)) ??
    Object.keys(settings).find((name) => settings[name]?.plugin === ofRow?.name);
  const isSure = meant || ofRow || section.value.kind !== 'mapping';
  report({
    at: section.key,
    // It may belong to a plugin of another profile.
    severity: isSure && !(ofRow && mount.instanceOf(ofRow)?.isOpen) ? 'warning' : 'hint',
    message: say(t('No plugin of DSH reads a section "{0}".', section.name), didYouMean(meant)),
    fixes: [!!meant && !get(file.yaml.root, meant) && renameKey(section, meant)],
  });
}
