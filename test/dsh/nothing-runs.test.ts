import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { LspClient, uriOf } from '../support/lsp';

const SECRET = 'hunter2-hunter2-hunter2';

test('only verify runs what a preset holds', async () => {
  const mark = join(scratchFolder(), 'ran');
  const code = `process.getBuiltinModule('node:fs').writeFileSync(${JSON.stringify(mark)}, '')`;
  const script = `!!js ${JSON.stringify(code)}`;
  const home = TestHome.withDsh({
    [PRESET]: `- name: ./local.mjs\n- name: '~tool-fs'\n  disabled: ${script}\n`,
    '.agent-presets/mine/local.mjs': `${code}\nexport function apply() {}\n`,
    [PATCH]: `- insert:\n    - { id: a, name: ../../.agent-presets/mine/local.mjs, disabled: ${script} }\n`,
  });
  const archive = home.path('mine.dshpreset');
  const commands = [
    ['check'],
    ['show', 'mine'],
    ['preview', 'mine'],
    ['compose'],
    ['export', 'mine', archive],
    ['import', archive, '--id', 'copy'],
    ['migrate', 'copy', '--to', '0.1.5'],
  ];
  for (const args of commands) expect(home.cli(...args).status, args[0]).toBe(0);

  const client = await LspClient.ours(home, { isOurClient: true });
  client.open(home.path(PRESET));
  await client.query('relearn');
  await client.ask('hover', home.path(PRESET), { position: client.positionOf(home.path(PRESET), 'writeFile') });
  await client.query('preview', { preset: 'mine' });
  client.stop();
  expect(existsSync(mark)).toBe(false);

  home.cli('verify', 'mine');
  expect(existsSync(mark)).toBe(true);
});

test('no report or log holds a secret', async () => {
  const server = (name) =>
    `{ id: ${name}, name: '~mcp-client', config: { serverName: ${name}, transport: stdio, command: 1, env: { KEY: ${SECRET} }, apiKey: ${SECRET} } }`;
  const home = TestHome.withDsh({
    [PRESET]: `- ${server('a')}\n`,
    [PATCH]: `- insert:\n    - ${server('b')}\n- id: b\n  config: { headers: { Authorization: ${SECRET} } }\n`,
    '.agent-presets/broken/agent.cordis.yml': `- name: a\n  config:\n    token: ${SECRET}: x\n`,
  });
  const commands = [
    ['check'],
    ['check', '--format', 'json'],
    ['check', '--format', 'github'],
    ['check', '--fix', '--dry-run'],
    ['list'],
    ['show', 'mine', '--json'],
    ['show', 'broken'],
    ['preview', 'mine', '--json'],
    ['compose'],
    ['compose', '--json'],
    ['compare', 'mine', 'minimal'],
    ['verify', 'mine'],
    ['verify', 'broken'],
    ['remove', 'mine', '--dry-run'],
    ['remove', 'broken', '--dry-run'],
    ['export', 'mine', home.path('a.dshpreset')],
  ];
  for (const args of commands) {
    const { stdout, stderr } = home.cli(...args);
    expect(stdout + stderr, args.join(' ')).toMatch(/\S/);
    expect(stdout + stderr, args.join(' ')).not.toContain(SECRET);
  }

  const client = await LspClient.ours(home);
  const patch = home.path(PATCH);
  client.open(patch);
  await client.nextDiagnostics(patch);
  const hovers = await Promise.all(
    ['b\n', 'config: { h', 'env', SECRET].map((text) =>
      client.ask('hover', patch, { position: client.positionOf(patch, text) }),
    ),
  );
  client.stop();
  expect(JSON.stringify([hovers, client.diagnostics.get(uriOf(patch)), client.messages])).not.toContain(SECRET);
});
