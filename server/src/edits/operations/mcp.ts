import { isAbsolute, join } from 'node:path';
import { t } from '@vscode/l10n';
import { relativeUrlPath } from '../../base/paths';
import { Refusal } from '../../base/refusal';
import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { ROLES } from '../../release/roles';
import { js } from '../../yaml/dialect';
import { itemsOf, type Node } from '../../yaml/nodes';
import { inFile } from '../draft';
import { freshId } from '../isolate';
import { pathFromBase } from '../rebase';
import { addRow } from './add-row';
import { writablePatch } from './editable';
import { placeOf, type Outcome, type Session } from './operation';

export interface McpServer {
  /** Without a preset, the server goes on the host, where every preset has it. */
  readonly preset?: string;
  readonly name: string;
  /** A URL, or a command and its arguments. */
  readonly target: readonly string[];
  /** Environment variables to pass on by name. Their values are never written down. */
  readonly variables?: readonly string[];
}

const SERVER_NAME = /^[\w-]{1,32}$/;

export function addMcpServer(session: Session, { preset, name, target, variables = [] }: McpServer): Outcome {
  const { home, draft } = session;
  const [first, ...args] = target;
  checkServerName(home, name);
  if (!first) throw new Refusal(t('Give the command that starts the server, or its URL.'));
  if (!variables.every((variable) => /^[A-Za-z_]\w*$/.test(variable)))
    throw new Refusal(t('Give only the names of environment variables, not their values.'));
  const owner = preset === undefined ? undefined : home.require(preset);
  const connection = /^https?:\/\//i.test(first)
    ? overHttp(first, args, variables)
    : overStdio(
        target.map((word) => anchored(word, owner)),
        variables,
      );
  const config = { serverName: name, ...connection };
  if (preset !== undefined) return addRow(session, { preset, module: ROLES.mcpClient, config, id: `mcp-${name}` });
  const path = writablePatch(session, home.host);
  const id = freshId(`mcp-${name}`, home.host.mount);
  draft.insert(inFile(path), [{ insert: [{ id, name: ROLES.mcpClient, config }] }]);
  const entry = itemsOf(draft.read(path)?.yaml.root).at(-1) as Node;
  return { title: t('Added {0} to the host', id), effect: 'at-once', reveal: placeOf(entry) };
}

function checkServerName(home: Home, name: string): void {
  if (!SERVER_NAME.test(name))
    throw new Refusal(t('A server name is up to 32 letters, digits, hyphens and underscores.'));
  const rival = [home.host, ...home.presets()]
    .flatMap(({ mount }) => mount.registered('mcp-server'))
    .find((server) => server.name === name);
  if (!rival) return;
  const { path } = rival.by.row.node.file;
  throw new Refusal(t('The server name "{0}" is taken in {1}, and DSH allows each name once.', name, path));
}

/** An unset variable would fail the mount. */
const read = (variable: string): string => `process.env.${variable} ?? ''`;

function overHttp(url: string, args: readonly string[], [token, ...more]: readonly string[]): object {
  if (args.length > 0 || more.length > 0)
    throw new Refusal(t('A server at a URL takes no arguments, and at most one variable: its bearer token.'));
  const headers = token && { Authorization: js(`'Bearer ' + (${read(token)})`) };
  return { transport: 'streamable-http', url, ...(headers && { headers }) };
}

function overStdio([command, ...args]: readonly unknown[], variables: readonly string[]): object {
  const env = Object.fromEntries(variables.map((variable) => [variable, js(read(variable))]));
  return { transport: 'stdio', command, ...(args.length > 0 && { args }), ...(variables.length > 0 && { env }) };
}

/** DSH would look for a relative path where it was started, so one of the preset's own files is given in full. */
function anchored(word: string, owner: Preset | undefined): unknown {
  if (!owner || isAbsolute(word) || !/[./]/.test(word)) return word;
  const path = join(owner.directory, word);
  return owner.host.setup.files.kind(path) === 'file' ? pathFromBase(relativeUrlPath(owner.baseDirectory, path)) : word;
}
