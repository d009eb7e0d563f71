import { t } from '@vscode/l10n';
import { at, type Draft } from '../../edits/draft';
import type { Instance } from '../../model/rows/instance';
import { ROLES } from '../../release/roles';
import { isFatal } from '../../schema/faults';
import { get, pairOf, spanOf, stringOf, type Pair } from '../../yaml/nodes';
import { say } from '../fixes';
import type { Report, Rule } from '../rule';

/** A program that is commonly given arguments, and those arguments. */
const COMMAND_LINE = /^(node|npx|pnpm|bunx?|deno|uvx?|python[\d.]*|docker|java) +(\S.*)$/;

export const mcpServer: Rule = {
  code: 'mcp-server',
  about:
    'An MCP row has no `transport`, or its `command` holds the arguments too. The preset mounts and the tools are silently missing, unless `failOnStartupError` is set. From 0.2.2, a missing `transport` fails the row.',
  isLocal: true,
  start(instance, { home, report, failure }) {
    const config = instance.row.name === ROLES.mcpClient ? instance.row.pair('config') : undefined;
    const transport = config && describeTransport(instance, config);
    const found = transport ?? (config && describeCommand(config));
    if (!found) return;
    const isFatalHere =
      instance.config.failOnStartupError === true || (!!transport && home.setup.release.features.mcpTransportRequired);
    const outcome = isFatalHere ? failure : t('The server will not start, and its tools will silently be missing.');
    report({
      ...found,
      severity: isFatalHere ? 'error' : 'warning',
      message: say(found.message, outcome),
      isFinal: true,
    });
  },
};

function describeTransport({ faults, config: given }: Instance, config: Pair): Omit<Report, 'severity'> | undefined {
  const fatal = faults.filter(isFatal);
  if (fatal.length !== 1 || fatal[0]?.kind !== 'missing' || fatal[0].path[0] !== 'transport') return undefined;
  const transport = given.url ? 'streamable-http' : 'stdio';
  // Other tools call it `type`.
  const type = pairOf(config.value, 'type');
  const apply = (draft: Draft): void => {
    if (type) draft.renameKey(at(type.value), 'transport');
    draft.set(at(config.value, 'transport'), transport, ['serverName']);
  };
  return {
    at: type?.key ?? config.key,
    message: t('This server needs a "transport".'),
    fixes: [config.value.kind === 'mapping' && { title: t('Add {0}', `transport: ${transport}`), apply }],
    explains: { within: spanOf(config), rules: ['config-missing-key'] },
  };
}

function describeCommand(config: Pair): Omit<Report, 'severity'> | undefined {
  const command = get(config.value, 'command');
  const [, program, rest] = COMMAND_LINE.exec(stringOf(command) ?? '') ?? [];
  if (!command || !rest) return undefined;
  const apply = (draft: Draft): void => {
    draft.set(at(command), program);
    draft.insert(at(config.value, 'args'), rest.split(/ +/), 0);
  };
  return {
    at: command,
    message: t('No shell splits "command", so its arguments belong in "args".'),
    fixes: [!/['"\\$|&<>]/.test(rest) && { title: t('Move the arguments to "args"'), apply }],
  };
}
