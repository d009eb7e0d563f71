import { describe, expect, it } from 'vitest';
import { MASK } from '../../server/src/model/secrets';
import { QUERIES } from '../../server/src/workspace/queries';
import { PATCH, PRESET, TestHome } from '../support/home';
import { declaration, DECLARATIVE_ERA, homeOn } from '../support/later-release';

const rows = (...items) => items.map((item) => `- ${item}\n`).join('');
const persona = (config, more = '') => `{ id: me, name: '~persona', config: { ${config} }, ${more} }`;
const GATE = 'disabled: !!js process.env.QUIET';

function previewOf(text, options = {}, files = {}) {
  const { workspace } = new TestHome({ [PRESET]: text, ...files });
  return QUERIES.preview(workspace, { preset: 'mine', ...options });
}
const section = ({ sections }, name) => sections.find((item) => item.name === name);
const own = ({ sections }) => sections.filter(({ isOnHost }) => !isOnHost);
const tools = (result) => result.tools.map(({ name, isSure }) => (isSure ? name : `${name}?`));

describe('the prompt', () => {
  it("takes no built-in section for the work of an expression in its row's config", () => {
    const subagent = `{ name: '~tool-subagent', config: { provider: spawn, backgroundMode: continuable, persona: !!js ctx.other } }`;
    const patch = '- { id: system-prompt, config: { persona: !!js ctx.text } }\n';
    const result = previewOf(rows(subagent), {}, { [PATCH]: patch });
    const names = ['deployment:persona', 'harness:identity', 'tool:subagent'];
    expect(names.map((name) => section(result, name).isAuthored)).toEqual([true, false, false]);
  });

  it('fills in sample values once, and leads to the text', () => {
    const text = `- name: '~persona'\n  config:\n    text: On {{model}} in {{cwd}}, {{ stays\n`;
    const result = previewOf(text, { variables: { model: '{{cwd}} $&', cwd: '/srv' } });
    expect(section(result, 'deployment:persona')).toMatchObject({
      text: 'On {{cwd}} $& in /srv, {{ stays',
      status: 'sent',
      order: 0,
      at: { range: { start: { line: 2 } } },
    });
  });

  it('leaves built-in text unknown without an installation, and labels the gap', () => {
    const result = previewOf(rows(persona('text: Hi.'), `name: '~tool-bash'`));
    expect(section(result, 'tool:bash')).toMatchObject({ text: null, size: null, status: 'sent' });
    expect(result.text).toContain('Hi.\n\n[tool:bash: known only when DSH runs]');
  });

  it('does not guess computed text', () => {
    expect(own(previewOf(rows(persona('text: !!js process.env.WHO'))))).toMatchObject([{ text: null }]);
  });

  it('shows what "complete" discards', () => {
    const result = previewOf(rows(persona('text: Only me., complete: true'), `name: '~tool-bash'`));
    expect(result.text).toBe('Only me.');
    expect(section(result, 'tool:bash')).toMatchObject({
      status: 'discarded',
      reason: expect.stringContaining('complete: true'),
    });
  });

  it('knows that a section from a local plugin can be complete', () => {
    const plugin = `export const inject = ['systemPrompt'];
      export function apply(ctx) { ctx.systemPrompt.section({ name: 'all', order: 5, text: 'All.', complete: true }) }`;
    const result = previewOf(rows(persona('text: Me.'), 'name: ./x.mjs'), {}, { '.agent-presets/mine/x.mjs': plugin });
    expect(result.text).toBe('All.');
  });

  it.each([
    ['a computed "complete"', persona('text: Me., complete: !!js process.env.BARE')],
    ['a complete persona behind a gate', persona('text: Me., complete: true', GATE)],
  ])('is unsure of the other sections with %s', (_name, row) => {
    expect(section(previewOf(rows(row, `name: '~tool-bash'`)), 'tool:bash').status).toBe('maybe');
  });

  it("keeps the host's persona beside one that hangs on a gate", () => {
    const files = { [PATCH]: rows('{ id: system-prompt, config: { persona: Host. } }') };
    const { sections } = previewOf(rows(persona('text: Mine.', GATE)), {}, files);
    expect(sections.filter(({ order }) => order === 0).map(({ text, status }) => `${text} ${status}`)).toEqual([
      'Host. maybe',
      'Mine. maybe',
    ]);
  });

  it.each(['{{name}}', '{{ model }}', '{{Model}}', '{{{model}}}', '{{constructor}}'])('says that %s fails', (text) => {
    const [{ status, reason }] = own(previewOf(rows(persona(`text: '${text}'`))));
    expect(status).toBe('fails');
    expect(reason).toContain('Every turn will fail.');
  });

  it('allows for a variable from code that it cannot read', () => {
    const files = { '.agent-presets/mine/x.mjs': 'export function apply(ctx) { globalThis.setUp(ctx) }' };
    const result = previewOf(rows(persona(`text: '{{team}}'`), 'name: ./x.mjs'), {}, files);
    expect(own(result)[0].status).toBe('sent');
    expect(own(result)[0].reason).toContain('Unless a plugin adds it');
    expect(result.unknown.map(({ row }) => row)).toEqual(['./x.mjs']);
  });

  it('keeps the plan policy apart, with its faults', () => {
    const result = previewOf(rows(`{ name: '~plan-mode', isolate: { planMode: true }, config: { section: '{{x}}' } }`));
    expect(own(result)[0].status).toBe('later');
    expect(own(result)[0].reason).toContain('in plan mode will fail');
    expect(result.text).not.toContain('{{x}}');
  });

  it('masks secrets', () => {
    const key = `sk-${'a1'.repeat(12)}`;
    const subagent = `{ name: '~tool-subagent', config: { provider: spawn, persona: 'Use ${key}' } }`;
    const result = previewOf(rows(persona(`text: Use ${key}`), subagent));
    expect(JSON.stringify(result)).not.toContain(key);
    expect(result.subagents[0].persona).toBe(`Use ${MASK}`);
  });
});

describe('tools', () => {
  const shells = rows(
    `{ name: '~tool-bash', disabled: !!js process.platform === 'win32' }`,
    `{ name: '~tool-pwsh', disabled: !!js process.platform !== 'win32' }`,
  );

  it.each([
    ['linux', 'bash'],
    ['darwin', 'bash'],
    ['win32', 'pwsh'],
  ])('on %s are %s', (platform, tool) => expect(tools(previewOf(shells, { platform }))).toEqual([tool]));

  it.each([
    [`{ name: '~tool-bash', ${GATE} }`, ['bash?']],
    [`{ name: cordis:group, ${GATE}, config: [{ name: '~tool-bash' }] }`, ['bash?']],
    [`{ name: '~tool-web', config: { fetch: !!js process.env.FETCH === '1' } }`, ['web_search', 'web_fetch?']],
    [`{ name: '~tool-web', config: !!js JSON.parse(process.env.WEB) }`, ['web_search?', 'web_fetch?']],
    [`{ name: '~tool-subagent', config: { provider: !!js process.env.PROVIDER } }`, ['subagent?']],
    [`{ name: '~tool-subagent', config: { provider: absent } }`, []],
    [`{ name: '~agent-tool-presentation', config: { mode: !!js process.env.MODE } }`, ['run_code?']],
  ])('of %s are %j', (row, expected) => expect(tools(previewOf(rows(row)))).toEqual(expected));

  it.each([
    `{ id: it, name: '~mcp-client', config: { transport: stdio, serverName: docs, command: x } }`,
    `{ id: it, name: '~tool-subagent', config: { provider: spawn, toolName: !!js process.env.NAME } }`,
  ])('of %s are unknown', (row) => {
    expect(previewOf(rows(row))).toMatchObject({ tools: [], unknown: [{ row: 'it' }] });
  });

  it.each([
    ['code', ['run_code']],
    ['both', ['bash', 'run_code']],
    ['native', ['bash']],
  ])('in %s mode are offered as %j', (mode, direct) => {
    const result = previewOf(
      rows(`name: '~tool-bash'`, `{ name: '~agent-tool-presentation', config: { mode: ${mode} } }`),
    );
    expect(result.presentation).toBe(mode);
    expect(result.tools.filter(({ isDirect }) => isDirect).map(({ name }) => name)).toEqual(direct);
  });

  it('of a subagent are unknown behind a computed filter', () => {
    const row = `{ name: '~tool-subagent', config: { provider: spawn, toolFilter: { deny: [!!js process.env.NO] } } }`;
    expect(previewOf(rows(row)).subagents).toMatchObject([{ tool: 'subagent', tools: null }]);
  });
});

it('offers skills to the model only through the skill tool', () => {
  const files = { 'skills/tidy.md': '---\nname: tidy\ndescription: Tidy up.\n---\n' };
  const skillsWith = (...more) => previewOf(rows(`name: '~skill-filesystem'`, ...more), {}, files).skills;
  expect(skillsWith()).toMatchObject([{ name: 'tidy', isForModel: false }]);
  expect(skillsWith(`name: '~tool-skill'`)).toMatchObject([{ name: 'tidy', isForModel: true }]);
});

it('nests realms, and marks unmet needs and leaks', () => {
  const { services } = previewOf(`
- id: realm
  name: cordis:group
  isolate: { workflowEngine: shared }
  config:
    - { id: engine, name: '~workflow-worker-thread' }
    - { id: inside, name: '~tool-workflow' }
    - { id: off, name: '~tool-todo', disabled: true }
- { id: outside, name: '~tool-ralph' }
- { id: leak, name: '~plan-mode', config: { section: Plan. } }
`);
  const [realm, outside, leak] = services;
  const engineFor = ({ needs }) => needs.find(({ service }) => service === 'workflowEngine');
  expect(realm.isolates).toEqual([{ service: 'workflowEngine', label: 'shared' }]);
  expect(realm.children.map(({ row }) => row)).toEqual(['engine', 'inside']);
  expect(realm.children[0].provides).toEqual([{ service: 'workflowEngine', isIsolated: true }]);
  expect(engineFor(realm.children[1])).toEqual({ service: 'workflowEngine', from: 'preset', at: realm.children[0].at });
  expect(engineFor(outside).from).toBe('nowhere');
  expect(outside.needs.find(({ service }) => service === 'tools').from).toBe('host');
  expect(leak.provides).toEqual([{ service: 'planMode', isIsolated: false }]);
});

describe('later releases', () => {
  const later = rows(
    persona(`prefix: First., suffix: 'Last in {{cwd}}.'`),
    `{ name: '~tool-subagent', config: { provider: spawn, toolName: zeta, backgroundMode: continuable } }`,
    `{ name: '~tool-subagent', config: { provider: spawn, toolName: alpha, backgroundMode: continuable } }`,
  );
  const outline = (result) => own(result).map(({ order, name }) => `${order} ${name}`);
  const OUTLINE = [
    '0 deployment:persona-prefix',
    '2800 tool:alpha',
    '2800 tool:zeta',
    '10200 deployment:persona-suffix',
  ];

  it('split the persona, use their own scale, and sort ties by name', () => {
    expect(outline(previewOf(later, { release: '0.1.5' }))).toEqual(OUTLINE);
  });

  it('show a declared preset like a folder, also as an earlier release would', () => {
    const { workspace } = homeOn(DECLARATIVE_ERA, { [PATCH]: declaration('mine', later) });
    expect(outline(QUERIES.preview(workspace, { preset: 'mine' }))).toEqual(OUTLINE);
    expect(outline(QUERIES.preview(workspace, { preset: 'mine', release: '0.1.5' }))).toEqual(OUTLINE);
  });

  it('drop the suffix of a complete persona', () => {
    const result = previewOf(rows(persona('prefix: First., suffix: Last., complete: true')), { release: '0.1.5' });
    expect(result.text).toBe('First.');
  });

  it('have no {{cwd}} from 0.2.1', () => {
    expect(own(previewOf(later, { release: '0.2.1' })).at(-1).status).toBe('fails');
  });

  it.each([
    ['0.1.2', `{ name: '~agent-tool-presentation', config: { mode: ptc } }`, []],
    [
      '0.2.2',
      `name: '~tool-executor-ptc'`,
      ['working_directory', 'team_task_create', 'team_task_list', 'team_task_get', 'team_task_update'],
    ],
  ])('have Code Mode in %s', (release, row, hostTools) => {
    const result = previewOf(rows(row), { release });
    expect(outline(result)).toEqual(['800 tools:ptc-only', '5000 tools:sdk']);
    expect([result.presentation, ...tools(result)]).toEqual(['code', ...hostTools, 'run_code']);
  });
});

it('compares presets by meaning, not by layout', () => {
  const { workspace } = new TestHome({
    [PRESET]: `# mine\r\n- name: "~persona"\r\n  config:\r\n    text: Hi.\r\n`,
    '.agent-presets/same/agent.cordis.yml': `[{ name: '~persona', config: { text: 'Hi.' } }]`,
    '.agent-presets/more/agent.cordis.yml': rows(persona('text: Bye.'), `name: '~tool-bash'`),
  });
  const [mine, same, more] = ['mine', 'same', 'more'].map((preset) => QUERIES.comparison(workspace, { preset }));
  expect(same).toBe(mine);
  expect(more).toMatch(/^tools:\n {2}- bash\n[^]*deployment:persona'?: Bye\./);
});

it('survives text that is half typed', () => {
  const text = rows(
    persona('text: Hi.'),
    `{ name: '~tool-subagent', config: { provider: spawn, toolFilter: { allow: [a] } } }`,
  );
  const home = new TestHome({ [PRESET]: text });
  const whole = home.read(PRESET);
  for (let end = 0; end < whole.length; end += 3) {
    home.workspace.files.setOpenText(home.path(PRESET), whole.slice(0, end));
    expect(QUERIES.preview(home.workspace, { preset: 'mine' }).id).toBe('mine');
  }
});

describe('preview --json', () => {
  const cli = (...args) =>
    new TestHome({
      [PRESET]: rows(persona(`text: 'On {{model}}.'`), `name: '~tool-ask-user'`, `{ name: '~tool-bash', ${GATE} }`),
    }).cli('preview', 'mine', '--json', ...args);

  it('lists what hangs on a gate apart', () => {
    const { status, stdout } = cli('--var', 'model=1.50');
    const result = JSON.parse(stdout);
    expect(status).toBe(0);
    expect(result).toMatchObject({
      tools: ['ask_user_question'],
      skills: [],
      conditional: { tools: ['bash'], sections: [{ name: 'tool:bash', order: 105, text: null }] },
    });
    expect(section(result, 'deployment:persona')).toMatchObject({ order: 0, text: 'On 1.50.' });
    expect(section(result, 'tool:bash')).toBeUndefined();
    expect(result.text).toContain('\n\nOn 1.50.\n\n');
  });

  it('takes the path of a preset outside the home', () => {
    const home = new TestHome({ 'repo/p/agent.cordis.yml': rows(`name: '~tool-ask-user'`) });
    expect(JSON.parse(home.cli('preview', 'repo/p/agent.cordis.yml', '--json').stdout).tools).toEqual([
      'ask_user_question',
    ]);
  });

  it('reports a patch that keeps DSH from starting', () => {
    const { status, stderr } = new TestHome({ [PRESET]: '[]', 'cordis.patch.yml': '- id: [' }).cli('preview', 'mine');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/cordis\.patch\.yml:1 .*DSH will not start/)]);
  });

  it('refuses a value for a variable that does not exist', () => {
    expect(cli('--var', 'modle=x')).toMatchObject({ status: 1, stderr: expect.stringContaining('"model"?') });
  });
});
