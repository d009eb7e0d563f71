import { t } from '@vscode/l10n';
import { findEntryIssues, findRowIssues, type MigrationIssue } from '../../edits/migrations';
import type { Migration } from '../../release/migrations';
import { spanOf } from '../../yaml/nodes';
import { say } from '../fixes';
import type { Rule, Severity } from '../rule';

const SEVERITIES: Record<MigrationIssue['impact'], Severity> = {
  fails: 'error',
  'is-lost': 'warning',
  'still-works': 'information',
};

const EXPLAINED_RULES: Partial<Record<Migration['kind'], readonly string[]>> = {
  'key-renamed': ['config-missing-key', 'patch-drops-keys'],
  'service-renamed': ['service-missing'],
};

export const outdated: Rule = {
  code: 'outdated',
  about: 'A key, value, package, row id, service, variable or tool that the release in use has renamed or removed.',
  start(instance, { home, mount, report, failure }) {
    const config = instance.row.pair('config');
    for (const { migration, at, message, impact, fix } of findRowIssues(instance, mount, home)) {
      const isVariable = migration.kind === 'variable-removed';
      // A gate that cannot be read is usually there to keep the row from this release.
      const isGated = instance.starts === undefined;
      // A plugin that cannot be analysed may register the variable again.
      const severity = isGated
        ? 'information'
        : isVariable && mount.mayRegisterAnything
          ? 'warning'
          : SEVERITIES[impact];
      const outcome =
        impact === 'fails'
          ? severity === 'error' && !isVariable && failure
          : migration.kind.startsWith('key-') && t('As it is, the setting is lost.');
      const rules = EXPLAINED_RULES[migration.kind];
      const explains = rules && {
        within: config && migration.kind === 'key-renamed' ? spanOf(config) : instance.row.node,
        rules,
      };
      // Other rules know what a dangling name breaks.
      const isFinal = isGated || !['key-gated', 'tools-changed', 'preset-renamed'].includes(migration.kind);
      report({ at, severity, message: say(message, outcome), fixes: [fix], explains, isFinal });
    }
  },
  entry(application, { host, report }) {
    for (const { at, message, fix } of findEntryIssues(application, host))
      report({ at, severity: 'warning', message: say(message, t('DSH silently skips this entry.')), fixes: [fix] });
  },
};
