import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { own } from '../../base/collections';
import { at, type Draft } from '../../edits/draft';
import { formats } from '../../schema/formats';
import { keysOf, type Schema } from '../../schema/schema';
import { js } from '../../yaml/dialect';
import { get, pairOf, type Mapping, type Node, type Pair } from '../../yaml/nodes';
import { didYouMean, guess, removeKey, renameKey, say } from '../fixes';
import type { Check, Fix, Report, Rule } from '../rule';
import { SERVICE_RULES } from './service-keys';

const SYNONYMS: Record<string, string> = {
  options: 'config',
  settings: 'config',
  with: 'config',
  args: 'config',
  params: 'config',
  add: 'insert',
  append: 'insert',
  remove: 'disabled',
  delete: 'disabled',
  skip: 'disabled',
};

export const ignoredKey: Rule = {
  code: 'ignored-key',
  about:
    'DSH ignores any key of a row or patch entry that it does not know, such as `enabled`, `disable`, or a config key that is indented too little.',
  isLocal: true,
  row({ row, plugin }, { report }) {
    reportStrangers(row.node, formats().row, plugin?.config, report);
  },
  entry({ entry, target, outcome }, { report, mount }) {
    reportStrangers(entry, formats().entry, target && mount.instanceOf(target)?.plugin?.config, report);
    for (const pair of outcome === 'inserted' ? entry.pairs : []) {
      if (own(formats().entry.keys, pair.name) && pair.name !== 'id' && pair.name !== 'insert') {
        report({
          at: pair.key,
          severity: 'warning',
          message: t(
            'DSH ignores "{0}" beside "insert". Indent it under its row, or give it an entry of its own.',
            pair.name,
          ),
        });
      }
    }
  },
};

/** A key that was meant to turn the row off explains whatever the row then does. */
const consequencesIn = (holder: Mapping, isMeantOff: boolean): Report['explains'] => ({
  within: holder,
  rules: isMeantOff ? undefined : ['config-missing-key', 'patch-target', 'patch-drops-keys'],
});

function reportStrangers(holder: Mapping, format: Schema, config: Schema | undefined, report: Check['report']): void {
  const strangers = holder.pairs.filter(({ name }) => !own(format.keys, name));
  if (strangers.length === 0) return;
  const options = strangers.filter(({ name }) => own(keysOf(config), name));
  for (const pair of strangers) if (!options.includes(pair)) report(describe(pair, holder, format));
  if (!options[0]) return;
  const names = options.map(({ name }) => name).join('", "');
  report({
    at: options[0].key,
    severity: 'warning',
    message: say(t('DSH ignores "{0}" here.', names), t('Options of the plugin must be indented under "config".')),
    fixes: [moveIntoConfig(options, holder)],
    explains: consequencesIn(holder, false),
  });
}

function describe(pair: Pair, holder: Mapping, format: Schema): Report {
  const { name, key, value } = pair;
  const ignored = t('DSH ignores "{0}" here.', name);
  const base = { at: key, severity: 'warning' } as const;
  if (/^(enabled?|active)$/.test(name)) {
    const isHarmless = value.value === true && !get(holder, 'disabled') && format === formats().row;
    return {
      ...base,
      severity: isHarmless ? 'hint' : 'warning',
      message: say(ignored, t('A row is switched with "disabled".')),
      fixes: [invert(pair, holder)],
      explains: value.value === true ? undefined : consequencesIn(holder, true),
    };
  }
  // In `remove: some-id`, the value is a target, which `disabled` would not take.
  if (own(SYNONYMS, name) === 'disabled' && holder.pairs.length === 1) {
    const message = say(ignored, t('To turn a row off, give its "id" with "disabled: true".'));
    return { ...base, message, explains: consequencesIn(holder, true) };
  }
  const meant = own(SYNONYMS, name) ?? closest(name, Object.keys(keysOf(format)));
  if (meant && !pairOf(holder, meant)) {
    const explains =
      meant === 'isolate' ? { within: holder, rules: SERVICE_RULES } : consequencesIn(holder, meant === 'disabled');
    return { ...base, explains, message: say(ignored, didYouMean(meant)), fixes: [renameKey(pair, meant)] };
  }
  // A note to oneself, or a place for an anchor, loses nothing.
  const isNote = /^(description|comment|notes?|label|title|x-.*|_.*)$/.test(name);
  return {
    ...base,
    severity: isNote ? 'hint' : 'warning',
    message: say(ignored, t('The keys are: {0}.', Object.keys(keysOf(format)).join(', '))),
    fixes: [!isNote && guess(removeKey(pair))],
  };
}

function moveIntoConfig(options: readonly Pair[], holder: Node): Fix | false {
  const apply = (draft: Draft): void => {
    for (const { name, value } of options) {
      draft.set(at(holder, 'config', name), value.value);
      draft.remove(at(value));
    }
  };
  return !options.some(({ name }) => get(holder, 'config', name)) && { title: t('Move it under "config"'), apply };
}

function invert({ value }: Pair, holder: Node): Fix | false {
  const isOff = value.value === false || /^(no|off|false)$/i.test(String(value.value));
  const apply = (draft: Draft): void => {
    draft.set(at(value), value.kind === 'expression' ? js(`!(${value.code})`) : isOff);
    draft.renameKey(at(value), 'disabled');
  };
  return !get(holder, 'disabled') && { title: t('Use "disabled"'), apply };
}
