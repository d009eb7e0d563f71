import { beforeAll, describe, expect, it } from 'vitest';
import { DEFAULT_PRESET } from '../../server/src/probe/messages';
import { done, problemsIn } from '../support/forms';
import { TestHome } from '../support/home';
import { askDsh } from '../support/oracle';

/** The least that an MCP client accepts of a server on standard input and output. */
const MCP_SERVER = `import { createInterface } from 'node:readline';
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = method === 'initialize'
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } }
    : { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}`;
const PROMPT = '- yes: "审查" #1 @you 😀\n\n  !!js in {{cwd}}\n';

function run(home, ...lines) {
  for (const line of lines) {
    const { status, stderr } = home.cli(...(Array.isArray(line) ? line : line.split(' ')));
    expect(status, `${line}: ${stderr}`).toBe(0);
  }
}

const toolsOf = ({ tools }) => tools.map(({ name }) => name);

describe('what the command line wrote, in DSH', () => {
  const home = TestHome.withDsh();
  let boot;
  const reports = {};

  beforeAll(async () => {
    run(
      home,
      'new plain --from standard',
      'new rows --from plain',
      'plugin rows off tool-web',
      'plugin rows off workflow-worker-thread --answer with-dependents',
      'plugin rows on tool-pwsh',
      'plugin rows remove planning',
      'plugin rows add tool-str-replace-editor',
      'new old',
      ['set', 'old', 'prompt', PROMPT],
      'skill old new kept',
      'skill old new hidden',
      'skill old off hidden',
      'skill old new gone',
      'skill old remove gone',
      'skill old rename kept renamed',
      'skill cordis copy cordis-plugin-development old',
      'default old',
      'set old id skilled',
      'set skilled order 1',
      'new doomed',
      'remove doomed',
      'remove plain',
      'undo',
      'host off session-title-llm',
      'host config agent-default-model --set model=deepseek-v4-pro',
      'new served',
    );
    home.write('.agent-presets/served/server.mjs', MCP_SERVER);
    run(home, 'mcp own --preset served --env UNSET -- node server.mjs');
    run(home, ['mcp', 'shared', '--', 'node', home.path('.agent-presets/served/server.mjs')]);
    const result = await askDsh(home.directory, ['standard', 'plain', 'rows', DEFAULT_PRESET, 'served']);
    boot = result.boot;
    for (const report of result.presets) reports[report.id] = report;
  });

  it('starts, mounts and has no problems', () => {
    expect(boot.error).toBeUndefined();
    expect(Object.values(reports).flatMap(({ failure }) => failure ?? [])).toEqual([]);
    expect(problemsIn(home).filter((problem) => !problem.includes('absolute-path'))).toEqual([]);
  });

  it('lists the presets that are left, in their order', () => {
    expect(boot.presetIds.slice(4)).toEqual(['skilled', 'plain', 'rows', 'served']);
  });

  it('a copy is its original', () => {
    expect(toolsOf(reports.plain).toSorted()).toEqual(toolsOf(reports.standard).toSorted());
  });

  it('rows are switched, removed and added', () => {
    const [before, after] = [toolsOf(reports.plain), toolsOf(reports.rows)];
    expect(before.filter((tool) => !after.includes(tool)).toSorted()).toEqual([
      'exit_plan_mode',
      'ralph',
      'web_search',
      'workflow',
    ]);
    expect(after.filter((tool) => !before.includes(tool)).toSorted()).toEqual(['pwsh', 'str_replace_editor']);
  });

  it('the renamed default has its prompt and skills', () => {
    const { sections, skills } = reports[DEFAULT_PRESET];
    expect(sections.find(({ name }) => name === 'deployment:persona').text).toBe(PROMPT);
    expect(skills.toSorted()).toEqual(['cordis-plugin-development', 'hidden', 'renamed']);
  });

  it('host rows are switched and configured', () => {
    expect(boot.rows.find(({ id }) => id === 'session-title-llm').state).toBe('disabled');
    expect(reports.plain.variables.model).toBe('deepseek-v4-pro');
  });

  it('MCP servers give their tools', () => {
    expect(toolsOf(reports.served).toSorted()).toEqual(['mcp__own__echo', 'mcp__shared__echo']);
  });
});

it('the plugin templates work, and a skill that is off stays from the model', async () => {
  const home = TestHome.withDsh();
  run(
    home,
    'new mine --from standard',
    'plugin mine new word-count',
    'plugin mine new brief --template section',
    'plugin mine new read-only --template guard',
    ['reload', home.path('.agent-presets/mine/brief.mjs')],
  );
  for (const name of ['shown', 'hidden']) await done(home, 'newSkill', { preset: 'mine', name });
  await done(home, 'switchSkill', { preset: 'mine', skill: 'hidden', on: false });
  await done(home, 'createPreset', { id: 'coded', from: 'code' });
  await done(home, 'newPlugin', { preset: 'coded', template: 'guard', name: 'read-only' });
  const write = { file_path: 'a.txt', content: 'a' };
  const turn = [
    { name: 'word_count', arguments: { text: 'one two three' } },
    { name: 'write', arguments: write },
    { name: 'read', arguments: { file_path: 'a.txt' } },
    { name: 'skill', arguments: { name: 'shown' } },
    { name: 'skill', arguments: { name: 'hidden' } },
    { name: 'run_code', arguments: { description: 'Write.', code: `await tools.write(${JSON.stringify(write)})` } },
  ];
  const [mine, coded] = (await askDsh(home.directory, ['mine', 'coded'], { turn })).presets;
  expect([mine.failure, coded.failure]).toEqual([undefined, undefined]);
  expect(mine.prompt).toContain('Keep your answers short.');
  expect(mine.toolResults.slice(0, 5)).toEqual([
    '3 words',
    expect.stringContaining('write is not allowed in this preset.'),
    expect.stringMatching(/not found|ENOENT/),
    expect.stringContaining('step by step'),
    expect.stringMatching(/^Error/),
  ]);
  expect(coded.toolResults.at(-1)).toContain('write is not allowed in this preset.');
  expect(problemsIn(home)).toEqual([]);
});
