import { beforeAll, expect, it } from 'vitest';
import { done, problemsIn } from '../support/forms';
import { TestHome } from '../support/home';
import { askDsh } from '../support/oracle';

/** Mounting the preset `editor` edits the others while DSH runs. */
const EDITOR = {
  '.agent-presets/editor/agent.cordis.yml': '- name: ./edit.mjs\n',
  '.agent-presets/editor/edit.mjs': `import { appendFileSync } from 'node:fs';
export function apply() {
  for (const id of ['ptc-cordis', 'added'])
    appendFileSync(new URL('../' + id + '/agent.cordis.yml', import.meta.url), "- name: '~tool-str-replace-editor'\\n");
}`,
};

const DYNAMIC_PLUGIN = `return {
  inject: ['tools'],
  apply(ctx) {
    harness.registerTool(ctx, harness.defineTool({
      name: 'answer', description: 'Answers.', parameters: {},
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      async execute() { return 'The answer is ' + 6 * 7 },
    }))
  },
}`;
const DEFINE_AND_RUN = `const { pluginId, packageId } = await tools.cordis_define({
  plugin: { kind: 'new', idPrefix: 'test' }, name: 'Test', purpose: 'Answers.', code: { host: ${JSON.stringify(DYNAMIC_PLUGIN)} },
})
return await tools.cordis_run({ pluginId, packageId, mode: 'run' })`;

const home = TestHome.withDsh(EDITOR);
const toolsOf = ({ tools }) => tools.map(({ name }) => name);
const runCode = (code) => ({ name: 'run_code', arguments: { description: 'A step.', code } });

async function together(...ids) {
  const { presets } = await askDsh(home.directory, ids, { together: true });
  return presets;
}

beforeAll(async () => {
  expect(home.cli('materialize', 'ptc-cordis').stdout).toMatch(/as powerful as a shell/);
  await done(home, 'createPreset', { id: 'added' });
  await done(home, 'addRow', { preset: 'added', module: 'tool-cordis' });
  await done(home, 'createPreset', { id: 'bare', from: 'cordis' });
});

it('is current at once, and then nothing is said', () => {
  expect(home.cli('materialize', 'ptc-cordis')).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(problemsIn(home)).toEqual([]);
});

it('mounts after cordis, where a bare row cannot', async () => {
  const presets = await together('cordis', 'ptc-cordis', 'added', 'bare');
  expect(presets.map(({ failure }) => failure?.message)).toEqual([
    undefined,
    undefined,
    undefined,
    expect.stringMatching(/already registered/),
  ]);
});

it('mounts before cordis, and again after an edit', async () => {
  const presets = await together('ptc-cordis', 'added', 'cordis', 'editor', 'added', 'ptc-cordis');
  expect(presets.flatMap(({ failure }) => failure ?? [])).toEqual([]);
  expect([presets[0], presets[5]].map((report) => toolsOf(report).includes('str_replace_editor'))).toEqual([
    false,
    true,
  ]);
});

it('defines and runs a dynamic plugin from run_code', async () => {
  const turn = [DEFINE_AND_RUN, 'return await tools.answer({})', 'return await tools.cordis_inspect_list({})'];
  const [report] = (await askDsh(home.directory, ['ptc-cordis'], { turn: turn.map(runCode) })).presets;
  expect(report.failure).toBeUndefined();
  expect(report.toolResults).toEqual([
    expect.stringContaining('running'),
    expect.stringContaining('The answer is 42'),
    expect.stringContaining('Service'),
  ]);
  expect(report.modelTools.map(({ name }) => name)).toEqual(['run_code']);
  expect(report.skills).toContain('cordis-plugin-development');
  expect(report.prompt).toMatch(/`tool\.view\.cordis` slot is never shown/);
});

it('mounts without the workflow tool and with Git Bash, and is removed', async () => {
  const other = TestHome.withDsh();
  other.cli('materialize', 'ptc-cordis');
  expect(other.cli('materialize', 'ptc-cordis', '--no-workflow', '--git-bash').stdout).toMatch(/^Refreshed/);
  const [report] = (await askDsh(other.directory, ['ptc-cordis'])).presets;
  expect(
    toolsOf(report)
      .filter((name) => /^(workflow|bash|pwsh|cordis_run)$/.test(name))
      .toSorted(),
  ).toEqual(['bash', 'cordis_run']);
  expect(other.cli('materialize', 'ptc-cordis', '--remove').status).toBe(0);
  expect(other.snapshot()).toEqual({});
});
