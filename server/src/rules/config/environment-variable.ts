import { t } from '@vscode/l10n';
import type { Instance } from '../../model/rows/instance';
import { childOf, type Schema } from '../../schema/schema';
import { js } from '../../yaml/dialect';
import { get, pathOf, sourceOf, type Expression, type Node } from '../../yaml/nodes';
import { changeTo } from '../fixes';
import { configScripts } from '../rows/scripts';
import type { Report, Rule, TreeCheck } from '../rule';

/** One variable, with or without a literal to fall back on. */
const VARIABLE = /^process\.env(?:\.(\w+)|\[['"](\w+)['"]\])\s*(?:(?:\?\?|\|\|)\s*([\w.]+|'[^']*'|"[^"]*"))?$/;
const ALWAYS_SET = new Set(['PATH', 'HOME']);

export const environmentVariable: Rule = {
  code: 'environment-variable',
  about:
    "A required value, such as an entry of an MCP server's `env`, is `process.env.NAME` with no fallback, so the whole preset fails whenever that variable is unset. Or the value must be a number or a boolean, and a variable is always text.",
  isLocal: true,
  start(instance, check) {
    for (const node of configScripts(instance)) {
      const report = describe(node, instance, check);
      if (report) check.report(report);
    }
  },
};

function schemaAt(node: Node, { row, plugin }: Instance): Schema | undefined {
  const config = row.get('config') as Node;
  const path = pathOf(node).slice(pathOf(config).length);
  return path.reduce<Schema | undefined>(
    (above, step, depth) => childOf(above, step, get(config, ...path.slice(0, depth))?.value),
    plugin?.config,
  );
}

function describe(node: Expression, instance: Instance, { preset }: TreeCheck): Report | undefined {
  const code = node.code.trim().replace(/;$/, '');
  const [, dotted, quoted, fallback] = VARIABLE.exec(code) ?? [];
  const name = dotted ?? quoted;
  const schema = name ? schemaAt(node, instance) : undefined;
  if (!name || !schema) return undefined;
  if (schema.type === 'number' || schema.type === 'boolean') {
    const isAlwaysText = /^['"]/.test(fallback ?? '');
    return {
      at: node,
      severity: isAlwaysText ? 'error' : 'warning',
      message: t('{0} is text whenever it is set, and the plugin refuses text here. Convert it.', name),
      fixes: [schema.type === 'number' && !!fallback && changeTo(node, js(`Number(${code})`), `Number(${code})`)],
    };
  }
  const isGuarded = instance.row.lineage.some((row) => sourceOf(row.get('disabled') ?? row.head).includes(name));
  if (!schema.required || fallback || isGuarded || ALWAYS_SET.has(name)) return undefined;
  return {
    at: node,
    severity: 'warning',
    message: preset
      ? t('If {0} is unset when DSH starts, the whole preset fails to mount. Give it a fallback.', name)
      : t('If {0} is unset, DSH will not start. Give it a fallback.', name),
    fixes: [schema.type === 'string' && changeTo(node, js(`${code} ?? ''`), `${code} ?? ''`)],
  };
}
