import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, extensions, languages, Uri, window, workspace, WorkspaceEdit } from 'vscode';

// Runs inside the extension host, where VS Code's API can be asked directly.

const home = process.env.DSH_HOME;
const preset = (id) => Uri.file(join(home, '.agent-presets', id, 'agent.cordis.yml'));
const rulesIn = (uri) => languages.getDiagnostics(uri).map(({ code }) => code.value);

async function until(what, holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 600, `Gave up waiting until ${what}`);
    await sleep(100);
  }
}

function serverPids() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  const ours = new RegExp(`^\\s*(\\d+)\\s+${process.pid}\\s.*cli\\.js lsp`, 'gm');
  return [...table.matchAll(ours)].map(([, pid]) => Number(pid));
}

export async function run() {
  const extension = extensions.getExtension('dsh-preset-ide.dsh-preset-ide');

  // Other people's YAML starts nothing.
  const other = Uri.joinPath(workspace.workspaceFolders[0].uri, 'other.yml');
  writeFileSync(other.fsPath, 'services: {}\n');
  await window.showTextDocument(other);
  await until('the extension is active', () => extension.isActive);
  await sleep(1000);
  assert.deepEqual(serverPids(), []);

  const registered = await commands.getCommands();
  const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
  assert.deepEqual(
    declared.filter((command) => !registered.includes(command)),
    [],
  );

  const { document } = await window.showTextDocument(preset('writer'));
  await until('a file that is not open has its problem', () => rulesIn(preset('mend-me')).includes('module-not-found'));

  const type = async (text) => {
    const edit = new WorkspaceEdit();
    edit.insert(document.uri, document.positionAt(Infinity), text);
    await workspace.applyEdit(edit);
  };
  await type("-   name:   '@deepseek-ai/dsh-tool-web'\n");
  await commands.executeCommand('editor.action.formatDocument');
  assert.ok(document.getText().endsWith("\n- name: '@deepseek-ai/dsh-tool-web'\n"));

  // After a crash, a new server has the unsaved text.
  process.kill(serverPids()[0], 'SIGKILL');
  await type('  config: { fetch: 1 }\n');
  await until('the new server has checked it', () => rulesIn(document.uri).includes('config-value'));

  await workspace.getConfiguration('dsh').update('bumpPluginVersion', 'always', true);
  const plugin = await workspace.openTextDocument(Uri.joinPath(preset('local'), '../tool.mjs'));
  await (await window.showTextDocument(plugin)).edit((edit) => edit.insert(plugin.positionAt(0), '// Changed\n'));
  await plugin.save();
  await until('the row has a version', () => readFileSync(preset('local').fsPath, 'utf8').includes('./tool.mjs?v=2'));
}
