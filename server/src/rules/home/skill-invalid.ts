import { basename, dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { closest } from '../../base/closest';
import { slugOf } from '../../base/slug';
import { at, inFile, type Draft } from '../../edits/draft';
import {
  readFlag,
  readSkill,
  RETIRED_SKILL_KEYS,
  SKILL_FILE,
  type Skill,
  type SkillDefect,
} from '../../model/home/skills';
import { formats, SKILL_NAME } from '../../schema/formats';
import { keysOf } from '../../schema/schema';
import { pairOf, pairsOf, type Pair } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { changeTo, didYouMean, renameKey, rewrite, say } from '../fixes';
import type { Fix, Rule } from '../rule';
import { explainSyntax, type Explanation } from '../yaml/explain-syntax';

export const skillInvalid: Rule = {
  code: 'skill-invalid',
  about:
    'DSH silently drops a skill whose first line is not `---`, whose front matter does not parse, that lacks a `name` or `description`, or whose name or flags are malformed.',
  file({ file, role, report }) {
    if (role !== 'skill') return;
    const dropped = t('DSH silently drops this skill.');
    if (basename(file.path) !== SKILL_FILE && basename(dirname(file.path)) !== 'skills') {
      const fix: Fix = {
        title: t('Rename to "{0}"', SKILL_FILE),
        apply: (draft) => draft.move(file.path, join(dirname(file.path), SKILL_FILE)),
      };
      return report({
        at: file.firstLine,
        severity: 'warning',
        message: say(t('The file must be named {0}, in capitals.', SKILL_FILE), dropped),
        fixes: [fix],
      });
    }
    const skill = readSkill(file);
    for (const defect of skill.defects) {
      const { at: span = file.firstLine, message, fix } = explain(defect, skill);
      report({ at: span, severity: 'warning', message: say(message, dropped), fixes: [fix] });
    }
    const known = Object.keys(keysOf(formats().skill));
    for (const pair of skill.defects.length === 0 ? pairsOf(file.yaml.root) : []) {
      const meant =
        !known.includes(pair.name) &&
        closest(
          pair.name,
          known.filter((key) => !pairOf(file.yaml.root, key)),
        );
      if (meant)
        report({
          at: pair.key,
          severity: 'warning',
          message: say(t('DSH ignores "{0}" here.', pair.name), didYouMean(meant)),
          fixes: [renameKey(pair, meant)],
        });
    }
  },
};

function explain(defect: SkillDefect, { file, name }: Skill): Explanation {
  if (defect.kind === 'no-front-matter') return explainFence(file);
  if (defect.kind === 'syntax') {
    const [problem] = file.yaml.problems;
    return problem
      ? { at: problem, ...explainSyntax(problem) }
      : { at: defect.at, message: t('Invalid YAML: {0}.', defect.message) };
  }
  const { key } = defect;
  const pair = pairOf(file.yaml.root, key);
  const slug = SKILL_NAME.test(slugOf(name)) ? slugOf(name) : undefined;
  if (!pair) {
    const typo = pairsOf(file.yaml.root).find((other) => closest(other.name, [key]));
    const add: Fix | undefined =
      key === 'name' && slug
        ? { title: t('Add {0}', `name: ${slug}`), apply: (draft) => draft.set(inFile(file.path, key), slug) }
        : undefined;
    return {
      at: typo?.key,
      message: t('The front matter needs a "{0}".', key),
      fix: typo ? renameKey(typo, key) : add,
    };
  }
  switch (defect.kind) {
    case 'missing':
      return { at: pair.key, message: t('"{0}" must be text, and not empty.', key) };
    case 'bad-name':
      return {
        at: pair.value,
        message: t('A name is lower-case words joined by hyphens.'),
        fix: slug ? changeTo(pair.value, slug) : undefined,
      };
    case 'bad-flag':
      return { at: pair.key, message: t('"{0}" must be {1}.', key, t('true or false')) };
    default:
      return explainRetired(pair);
  }
}

function explainRetired(pair: Pair): Explanation {
  const flag = RETIRED_SKILL_KEYS[pair.name] as string;
  const apply = (draft: Draft): void => {
    if (pair.name === 'modelInvocable') draft.set(at(pair.value), readFlag(pair.value.value) === false);
    draft.renameKey(at(pair.value), flag);
  };
  return {
    at: pair.key,
    message: t('"{0}" is not accepted; the key is "{1}".', pair.name, flag),
    fix: { title: t('Rename to "{0}"', flag), apply },
  };
}

function explainFence(file: SourceFile): Explanation {
  const opening = /^\s*---[ \t]*(?=\r?\n)/.exec(file.text)?.[0];
  if (opening && opening !== '---') {
    const span = file.span(0, opening.length);
    return {
      at: span,
      message: t('The very first line must be exactly "---".'),
      fix: rewrite(t('Start with "---"'), span, '---'),
    };
  }
  return {
    message: opening
      ? t('The front matter is never closed by a line of exactly "---".')
      : t('A skill starts with front matter between two "---" lines, giving its name and description.'),
  };
}
