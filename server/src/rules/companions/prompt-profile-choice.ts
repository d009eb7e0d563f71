import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { libraryOf, type Library } from '../../model/prompt-profiles/library';
import { workspaceAt, workspacesOf } from '../../model/prompt-profiles/workspaces';
import { get, pairsOf, stringOf, type Node } from '../../yaml/nodes';
import { changeTo, didYouMean, guess, removeKey, say } from '../fixes';
import type { Fix, Report, Rule } from '../rule';

export const promptProfileChoice: Rule = {
  code: 'prompt-profile-choice',
  about:
    "`default` or a `lastByWorkspace` choice names a prompt profile that does not exist or does not run, or a choice by path is outranked by one under that workspace's id.",
  tree({ host, preset, report }) {
    if (preset) return;
    const library = libraryOf(host);
    const config = library.main?.row.get('config');
    const check = (node: Node | undefined, outcome: string, fix: (node: Node) => Fix): void => {
      const id = stringOf(node);
      if (node && id && !library.profiles.live(id)) report(dead(library, node, outcome, fix(node)));
    };
    check(get(config, 'default'), t('Sessions get no prompt profile.'), (node) => changeTo(node, '', "''"));

    const choices = pairsOf(get(config, 'lastByWorkspace'));
    const workspaces = (choices.length > 1 && workspacesOf(host)) || [];
    for (const pair of choices) {
      const owner = workspaceAt(host, workspaces, pair.name);
      const stronger = choices.find((other) => other !== pair && other.name === owner?.id);
      if (!stronger) check(pair.value, t('This workspace gets the default.'), () => removeKey(pair));
      else {
        report({
          at: pair.key,
          severity: 'warning',
          message: t("This has no effect: the choice under the workspace's id outranks it."),
          related: [{ at: stronger.key, message: t('The value in force') }],
          fixes: [guess(removeKey(pair))],
        });
      }
    }
  },
};

function dead({ profiles, host }: Library, node: Node, outcome: string, clear: Fix): Report {
  const id = String(node.value);
  const exists = !!profiles.get(id);
  const meant = exists ? undefined : (profiles.find(id)?.id ?? closest(id, profiles.ids));
  const problem = exists ? t('The prompt profile "{0}" does not run.', id) : t('There is no prompt profile "{0}".', id);
  return {
    at: node,
    severity: !exists && (host.mount.isPartial || host.candidate) ? 'information' : 'warning',
    message: say(problem, outcome, didYouMean(meant)),
    fixes: [!!meant && changeTo(node, meant), guess(clear)],
  };
}
