import { t } from '@vscode/l10n';
import { Home } from '../../model/home/home';
import { injectedNames, type Instance } from '../../model/rows/instance';
import type { Mount } from '../../model/rows/mount';
import type { Registration } from '../../release/catalog';
import type { Migration, MigrationOf } from '../../release/migrations';
import { pairsOf, type Node, type Scalar, type Span } from '../../yaml/nodes';
import { spanInScalar } from '../../yaml/scalar-span';
import { at, type Draft } from '../draft';
import { createRenameIssue, type MigrationIssue } from './issue';

/** The presets, services, variables and tools that a row refers to by a name that `migrations` retired. */
export function findReferenceIssues(
  migrations: readonly Migration[],
  instance: Instance,
  mount: Mount,
  home: Home,
): MigrationIssue[] {
  const prompts = instance.valuesOf('prompt').filter((node): node is Scalar => typeof node.value === 'string');
  const [presets, tools, services] = [
    instance.valuesOf('preset'),
    instance.valuesOf('tool'),
    listServiceNames(instance),
  ];
  if (prompts.length + presets.length + tools.length + services.length === 0) return [];
  const exists = (kind: Registration['kind'], name: string): boolean =>
    mount.visible(kind).some((item) => item.name === name);
  const mentioning = (text: string): Scalar[] => prompts.filter(({ value }) => String(value).includes(text));

  return migrations.flatMap((migration): MigrationIssue[] => {
    switch (migration.kind) {
      case 'preset-renamed':
        return presets
          .filter(({ value }) => value === migration.from && !home.presetIds.includes(migration.from))
          .map((node) => createRenameIssue(migration, node, migration.to, 'is-lost'));
      case 'service-renamed':
        return services
          .filter(({ value }) => value === migration.from && !exists('service', migration.from))
          .map((node) => describeServiceRename(migration, node));
      case 'variable-removed':
        return mentioning(`{{${migration.variable}}}`)
          .filter(() => !exists('variable', migration.variable))
          .map((node) => describeVariableRemoval(migration, node));
      case 'tools-changed':
        return migration.from.flatMap((tool) => {
          // A name without an underscore, such as "workflow", is also a word.
          const texts = tool.includes('_') ? prompts.filter((node) => hasWord(node, tool)) : [];
          const names = migration.to ? tools.filter(({ value }) => value === tool) : [];
          if (texts.length + names.length === 0 || exists('tool', tool)) return [];
          return [
            ...texts.map((node) => describeToolMention(migration, node, tool)),
            ...names.map((node) => createRenameIssue(migration, node, migration.to as string, 'is-lost')),
          ];
        });
      default:
        return [];
    }
  });
}

function listServiceNames({ row }: Instance): Node[] {
  const keys = ['isolate', 'intercept'].flatMap((name) => pairsOf(row.get(name)).map(({ key }) => key));
  return [...injectedNames(row.get('inject')), ...keys];
}

function describeServiceRename(migration: MigrationOf<'service-renamed'>, name: Node): MigrationIssue {
  const { to } = migration;
  const issue = createRenameIssue(migration, name, to, 'fails');
  const fix = { title: t('Rename to "{0}"', to), apply: (draft: Draft) => draft.renameKey(at(name), to) };
  return name.parent?.kind === 'mapping' ? { ...issue, impact: 'is-lost', fix } : issue;
}

const createWordPattern = (name: string): RegExp => new RegExp(String.raw`\b${name}\b`, 'g');
const hasWord = (node: Scalar, name: string): boolean => createWordPattern(name).test(String(node.value));

function findText(node: Scalar, text: string, start = String(node.value).indexOf(text)): Span {
  return spanInScalar(node, start, start + text.length);
}

const LEAD_INS = [
  String.raw`(?:Your|Our|The)\s+(?:current\s+)?(?:working\s+directory|workspace|cwd)(?:\s+is|:)`,
  '(?:Working directory|Workspace):',
  '(?:[你您]的|当前)*工作目录 ?[是为：:]?',
];

/** A short sentence that only says where the agent works can go. Any other use needs rewording. */
function describeVariableRemoval(migration: MigrationOf<'variable-removed'>, node: Scalar): MigrationIssue {
  const reference = `{{${migration.variable}}}`;
  const clause = String.raw`(?:${LEAD_INS.join('|')})\s*\x60?\{\{${migration.variable}\}\}\x60?`;
  const sentence = new RegExp(
    String.raw`(?<=^|[\n.!?\u3002\uFF01\uFF1F])[ \t]*${clause}(?:\.(?!\S)|\u3002|(?=\n\n|\n?$|\n[A-Z#*-]))`,
    'g',
  );
  const text = String(node.value);
  const rest = text.replaceAll(sentence, '').replace(/^[ \n]+/, '');
  const isOptional = node.parent && rest.trim() === '' && /suffix$/i.test(String(at(node).path.at(-1)));
  const apply = (draft: Draft): void => (isOptional ? draft.remove(at(node)) : draft.set(at(node), rest));
  return {
    migration,
    at: findText(node, reference),
    message: t(
      'DSH {0} removed the variable {1}, so every turn fails. Reword the text without it.',
      migration.since,
      reference,
    ),
    impact: 'fails',
    fix: rest === text ? undefined : { title: t('Remove the sentence'), apply },
  };
}

function describeToolMention(migration: MigrationOf<'tools-changed'>, node: Scalar, tool: string): MigrationIssue {
  const { since, from, to } = migration;
  const [text, pattern] = [String(node.value), createWordPattern(tool)];
  const issue = { migration, at: findText(node, tool, text.search(pattern)), impact: 'is-lost' } as const;
  if (!to)
    return {
      ...issue,
      message: t('DSH {0} removed the tool {1}, which this text tells the model about.', since, tool),
    };
  const fix = {
    title: t('Change to {0}', to),
    apply: (draft: Draft) => draft.set(at(node), text.replaceAll(pattern, to)),
  };
  // Text that distinguishes two merged tools needs rewording.
  const isAmbiguous = from.some((other) => other !== tool && hasWord(node, other));
  return {
    ...issue,
    fix: isAmbiguous ? undefined : fix,
    message: t('DSH {0} renamed "{1}" to "{2}".', since, tool, to),
  };
}
