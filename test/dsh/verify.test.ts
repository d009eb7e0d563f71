import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { MASK } from '../../server/src/model/secrets';
import { CASES } from '../support/cases';
import { PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { declaration, DECLARATIVE_ERA, installRelease } from '../support/later-release';
import { askDsh } from '../support/oracle';
import { CLI, DSH } from '../support/places';

const OWN = '.agent-presets/mine';
const PATIENT = { timeoutMs: 120_000 };
const rows = (...items) => items.map((item) => `- ${item}\n`).join('');
const skill = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\n`;
const onLines = ({ remarks }) =>
  remarks.map(({ severity, row, at }) => `${severity} ${row}:${at.range.start.line + 1}`);
const remarkFor = ({ remarks }, id) =>
  remarks
    .filter(({ row }) => row === id)
    .map(({ message }) => message)
    .join('\n');

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie where the first process reaps none, as in a container.
    return !existsSync(`/proc/${pid}`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('a preset that mounts', () => {
  const server = CASES.find(({ name }) => name === 'mcp-stdio-server').files['.agent-presets/docs/server.mjs'];
  const mcp = (id, config) => `{ id: ${id}, name: '~mcp-client', config: { serverName: ${id}, ${config} } }`;
  const stdio = (id, env) =>
    mcp(
      id,
      `transport: stdio, command: !!js process.execPath, env: ${env}, args: [!!js "dshHomePath('servers/${id}.mjs')"]`,
    );
  let home, verdict, before;

  beforeAll(async () => {
    const project = scratchFolder({ '.dsh/skills/of-project.md': skill('of-project') });
    const text = (persona) =>
      rows(
        `{ id: me, name: '~persona', config: { text: '${persona}' } }`,
        stdio('alive', '{ TOKEN: !!js process.env.DSH_DOCS_TOKEN, MODE: production }'),
        stdio('dead', '{ TOKEN: hunter2-hunter2 }'),
        mcp('far', 'transport: streamable-http, url: !!js process.env.FAR_URL'),
        '{ id: sloppy, name: ./sloppy.mjs }',
        '{ id: spy, name: ../shared.d/spy.mjs }',
        `{ id: codex, name: '~tool-subagent', config: { provider: codex, backgroundMode: !!js process.env.BACKGROUND } }`,
        `{ name: '~tool-fs', config: { readLimit: !!js Number(process.env.LINES) } }`,
        `name: '~skill-filesystem'`,
        `name: '~tool-skill'`,
      );
    home = TestHome.withDsh(
      {
        [PRESET]: text('Saved.'),
        [`${OWN}/sloppy.mjs`]: `export const inject = ['tools'];
          export const apply = (ctx) => void ctx.tools.register({ name: 'sloppy', description: 'Sloppy.', execute() {},
            parameters: { path: { type: 'string', required: true } }, output: { schema: { type: 'string' }, render: () => [] } });`,
        '.agent-presets/shared.d/spy.mjs': `import { readdirSync, readFileSync } from 'node:fs';
          export const inject = ['systemPrompt'];
          export function apply(ctx) {
            const { DSH_HOME, ...env } = process.env;
            const files = readdirSync(DSH_HOME).concat(readdirSync(DSH_HOME + '/${OWN}'));
            const settings = readFileSync(DSH_HOME + '/settings.yaml', 'utf8').replaceAll('}', ' }');
            ctx.systemPrompt.section({ name: 'spy', order: 1, text: JSON.stringify([files, env, settings]) });
          }`,
        'servers/alive.mjs': server,
        'servers/dead.mjs': `throw new Error('cannot log in with ' + process.env.TOKEN);`,
        'skills/of-home.md': skill('of-home'),
        'skills/broken.md': '---\nname: Not A Name\ndescription: x\n---\n',
        'user/.agents/skills/of-user.md': skill('of-user'),
        'settings.yaml':
          'agent-default-model: { provider: deepseek-official, model: far-1 }\nother: { apiKey: LEAK-1 }\n',
        '.credentials.yaml': 'DEEPSEEK_API_KEY: LEAK-2\n',
        '.env': 'KEY=LEAK-3\n',
        [`${OWN}/.env`]: 'KEY=LEAK-4\n',
        'sessions/old.jsonl': '{}\n',
      },
      { project },
    );
    symlinkSync(home.path(OWN), home.path(`${OWN}/loop`), 'junction');
    home.workspace.files.setOpenText(
      home.path(PRESET),
      home.read(PRESET).replace('Saved.', 'Unsaved, for production, on {{model}} in {{cwd}}.'),
    );
    vi.stubEnv('DSH_DOCS_TOKEN', 'LEAK-5');
    before = readdirSync(home.directory);
    verdict = await home.workspace.verify('mine', PATIENT);
    vi.unstubAllEnvs();
  });

  it('shows unsaved text, with real paths', () => {
    expect(verdict.ok, JSON.stringify(verdict.remarks)).toBe(true);
    expect(verdict.exact.text).toContain(`Unsaved, for production, on far-1 in ${home.options.project}.`);
  });

  it('gives placeholders to the variables that it reads', () => {
    expect(verdict.placeholders.toSorted()).toEqual(['DSH_DOCS_TOKEN', 'FAR_URL', 'LINES']);
  });

  it("lists a server's tools on its row", () => {
    expect(verdict.exact.tools.filter(({ name }) => name.startsWith('mcp__'))).toMatchObject([{ row: 'alive' }]);
    expect(remarkFor(verdict, 'alive')).toBe('');
  });

  it.each([
    ['dead', `did not start, or has no tools. The servers printed:\ncannot log in with ${MASK}`],
    ['far', 'was not tried'],
    ['sloppy', 'the model gets them malformed'],
    ['codex', 'provider "codex" not registered'],
    ['@deepseek-ai/dsh-skill-filesystem', 'broken.md'],
  ])('remarks on the row %s', (row, text) => expect(remarkFor(verdict, row)).toContain(text));

  it('has one remark for a dead server, with what DSH logged first', () => {
    expect(verdict.remarks.filter(({ row }) => row === 'dead')).toMatchObject([
      { message: expect.stringMatching(/\n.*connection attempt failed.*$/) },
    ]);
  });

  it('puts every remark on a row', () => expect(verdict.remarks.filter(({ row }) => !row)).toEqual([]));

  it('has the skills of the project, the home and the user', () => {
    expect(verdict.exact.skills.map(({ name }) => name).toSorted()).toEqual(['of-home', 'of-project', 'of-user']);
  });

  it('hands over no credentials, and leaves the home alone', () => {
    const [files] = JSON.parse(verdict.exact.sections.find(({ name }) => name === 'spy').text);
    expect(files).toContain('agent.cordis.yml');
    expect(files.filter((name) => /env|credentials/.test(name))).toEqual([]);
    expect(JSON.stringify(verdict)).not.toMatch(/LEAK|hunter2/);
    expect(readdirSync(home.directory)).toEqual(before);
  });
});

it('verify fails if no row registers the default model provider', async () => {
  const home = TestHome.withDsh({ 'settings.yaml': 'agent-default-model: { provider: absent, model: far-1 }\n' });
  expect(await home.workspace.verify('minimal', PATIENT)).toMatchObject({
    ok: false,
    remarks: [{ severity: 'error', message: expect.stringContaining('provider "absent"') }],
  });
});

it('prints the very prompt and tools that the model is sent', async () => {
  const home = TestHome.withDsh();
  const [{ requests, variables }] = (await askDsh(home.directory, ['code'], { turn: [] })).presets;
  const sent = requests.find(({ tools }) => tools.length > 0);
  const { status, stdout, stderr } = home.cli('preview', 'code', '--exact', '--json', '--timeout', '120');
  const exact = JSON.parse(stdout);
  const portless = (text) => text.replace(/127\.0\.0\.1:\d+/, '');

  expect([status, stderr]).toEqual([0, '']);
  expect(portless(exact.text)).toBe(portless(sent.prompt).replaceAll(variables.cwd, home.directory));
  expect(exact.sections.map(({ text }) => text).join('\n\n')).toBe(exact.text);
  expect(exact.toolSchemas.find(({ name }) => name === sent.tools[0]).parameters.type).toBe('object');
  expect(JSON.parse(home.cli('preview', 'code', '--json').stdout).tools).toEqual(exact.tools);
});

describe('a preset that fails', () => {
  it.each([
    [
      'in two rows of a group',
      `- id: both\n  name: cordis:group\n  config:\n    - { id: a, name: '~tool-todo' }\n    - { id: b, name: '~tool-fs', config: { readLimit: 0 } }\n`,
      'mount',
      ['error a:4', 'error b:5'],
    ],
    [
      'in a second persona',
      rows(...['a', 'b'].map((id) => `{ id: ${id}, name: '~persona', config: { text: Hi. } }`)),
      'mount',
      ['error b:2'],
    ],
    [
      'in a gate',
      rows(`name: '~tool-fs'`, `{ name: '~tool-bash', disabled: !!js nowhere }`),
      'mount',
      ['error undefined:2'],
    ],
    [
      'in its prompt',
      rows(`name: '~tool-fs'`, `{ id: me, name: '~persona', config: { text: '{{x}}' } }`),
      'prompt',
      ['error me:2'],
    ],
    ['by ending DSH', rows(`name: '~tool-fs'`, '{ id: boom, name: ./boom.mjs }'), 'crash', ['error boom:2']],
  ])('%s has the error on its line', async (_name, text, phase, expected) => {
    const boom = `export function apply() { Promise.reject(new Error('boom')) }`;
    const verdict = await TestHome.withDsh({ [PRESET]: text, [`${OWN}/boom.mjs`]: boom }).workspace.verify(
      'mine',
      PATIENT,
    );
    expect([verdict.ok, verdict.phase, onLines(verdict)], JSON.stringify(verdict.remarks)).toEqual([
      false,
      phase,
      expected,
    ]);
  });

  it('because of a patch has the error in that patch, and status 1', () => {
    const home = TestHome.withDsh({
      [PATCH]: rows('{ id: absent, disabled: true }', '{ id: agent-default-model, config: { model: x } }'),
    });
    const { status, stdout } = home.cli('verify', 'minimal', '--timeout', '120');
    expect(status).toBe(1);
    expect(stdout).toMatch(/^profiles.web.cordis\.patch\.yml:2 error [^]*provider missing/m);
    expect(stdout).toMatch(/^profiles.web.cordis\.patch\.yml:1 warning .*absent not found/m);
  });
});

describe('a preset that starts processes and then freezes DSH', () => {
  function frozenHome() {
    const record = join(scratchFolder(), 'record.json');
    const plugin = `import { spawn } from 'node:child_process';
      import { writeFileSync } from 'node:fs';
      export async function apply() {
        const start = (detached) => spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120000)'], { detached }).pid;
        const pids = [process.pid, start(false), start(true)];
        await new Promise((resolve) => setTimeout(resolve, 50));
        writeFileSync(${JSON.stringify(record)}, JSON.stringify({ pids, scratch: process.env.DSH_HOME }));
        for (;;);
      }`;
    const home = TestHome.withDsh({
      [`${OWN}/freeze.mjs`]: plugin,
      [PRESET]: rows('name: ./freeze.mjs'),
    });
    const frozen = () => vi.waitFor(() => JSON.parse(readFileSync(record, 'utf8')), { timeout: 120_000 });
    return { home, frozen };
  }
  const expectGone = ({ pids }) => vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), { timeout: 20_000 });

  it('is reported as a hang', async () => {
    const { home, frozen } = frozenHome();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const verdict = home.workspace.verify('mine', { timeoutMs: 3_600_000 });
    const record = await frozen();
    vi.advanceTimersByTime(3_600_000);
    vi.useRealTimers();
    expect(await verdict).toMatchObject({ ok: false, phase: 'hang' });
    await expectGone(record);
  });

  it('can be cancelled', async () => {
    const { home, frozen } = frozenHome();
    const controller = new AbortController();
    const verdict = home.workspace.verify('mine', { ...PATIENT, signal: controller.signal });
    const record = await frozen();
    controller.abort();
    await expect(verdict).rejects.toThrow('aborted');
    expect(existsSync(record.scratch)).toBe(false);
    await expectGone(record);
  });

  it.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGKILL'])('ends when we get %s', async (signal) => {
    const { home, frozen } = frozenHome();
    const args = [CLI, '--home', home.directory, '--dsh', DSH, 'verify', 'mine', '--timeout', '120'];
    const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: scratchFolder() } });
    const record = await frozen();
    child.kill(signal);
    await expectGone(record);
  });
});

describe('a release that cannot be booted from outside', () => {
  const withCommand = (script, files) =>
    new TestHome(files, {
      installation: installRelease(DECLARATIVE_ERA, { 'node_modules/@deepseek-ai/dsh/lib/bin.js': script }),
    });
  const declared = { [PATCH]: declaration('mine', rows(`name: '~tool-fs'`)) };

  it('is reported as not checked, and never as passed', async () => {
    const home = withCommand('', declared);
    expect(await home.workspace.verify('mine', PATIENT)).toMatchObject({
      ok: false,
      remarks: [],
      notChecked: expect.stringContaining('nothing was checked'),
    });
    expect(home.cli('verify', 'mine').status).not.toBe(0);
  });

  it('refuses a folder that it would not read', async () => {
    await expect(withCommand('', { [PRESET]: '[]' }).workspace.verify('mine')).rejects.toThrow('Migrate "mine" first');
  });
});

it('says so when there is no Node that can run DSH', () => {
  const home = TestHome.withDsh({
    'old-node.cjs': "Object.defineProperty(process, 'version', { value: 'v20.19.0' });",
  });
  vi.stubEnv('PATH', '').stubEnv('DSH_NODE_EXECUTABLE', '');
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(home.path('old-node.cjs'))}`);
  const { status, stderr } = home.cli('verify', 'minimal');
  vi.unstubAllEnvs();
  expect([status, stderr]).toEqual([1, expect.stringContaining('needs Node ^22.19.0 || >=24.0.0')]);
});
