import { describe, expect, it } from 'vitest';
import { unifiedDiff } from '../../server/src/features/diff';
import { FORMS, PERSONA } from '../support/forms';
import { PRESET, TestHome } from '../support/home';

describe.each(FORMS)('the command line, on $form', ({ open }) => {
  it('makes each change of the contract, and undoes them', async () => {
    const home = open();
    const before = home.snapshot();
    const changes = [
      'new copy --from minimal',
      'set copy name 副本',
      'set copy description -x',
      'set copy prompt Bye.',
      'plugin copy off tool-bash',
      'plugin copy remove tool-pwsh',
      'plugin copy add @deepseek-ai/dsh-tool-web',
      'skill copy new notes',
      'skill copy off notes',
      'default copy',
      'host off session-title-llm',
      'materialize ptc-cordis --no-workflow',
      'remove mine',
    ];
    for (const change of changes) expect(home.cli(...change.split(' ')), change).toMatchObject({ status: 0 });
    expect(JSON.parse(home.cli('show', 'copy', '--json').stdout)).toMatchObject({
      name: '副本',
      description: '-x',
      prompt: 'Bye.',
      isDefault: true,
      rows: ['persona', 'tool-bash', 'tool-web', 'skill-filesystem', 'tool-skill'].map((id) => ({
        id,
        enabled: id !== 'tool-bash',
      })),
      skills: [{ name: 'notes', enabled: false }],
    });
    expect(home.model.presets().flatMap(({ id, isShipped }) => (isShipped ? [] : id))).toEqual(['ptc-cordis', 'copy']);
    expect(home.cli('check').status).toBe(0);
    expect(home.cli('undo').stdout).toBe('Undid: Deleted the preset "mine".\n');
    for (let step = 1; step < changes.length; step++) await home.run('undo');
    expect(home.snapshot()).toEqual(before);
  });
});

it('prints a diff and writes nothing with --dry-run', () => {
  const home = FORMS[0].open();
  const { status, stdout } = home.cli('plugin', 'mine', 'off', 'persona', '--dry-run');
  expect([status, stdout]).toEqual([0, expect.stringContaining('\n+  disabled: true\n')]);
  expect(home.read(PRESET)).not.toContain('disabled');
});

it('names the files of a diff as they are spelt', () => {
  const diff = unifiedDiff({ path: '预设/a.yml', after: '+++ b\n' });
  expect(diff).toBe('--- /dev/null\n+++ 预设/a.yml\n@@ -0,0 +1,1 @@\n++++ b\n');
});

it('says when there was nothing to change', () => {
  const { status, stdout } = FORMS[0].open().cli('migrate', 'mine', '--to', '0.1.5');
  expect([status, stdout]).toEqual([0, 'Nothing needed changing.\n']);
});

it('exits with 1 on a refusal or an open question, and with 2 on bad usage', () => {
  const home = new TestHome({ [PRESET]: `- name: '~terminal'\n- name: '~terminal-bash'\n` });
  const before = home.snapshot();
  expect(home.cli('new', '../x')).toMatchObject({ status: 1, stdout: '' });
  const asked = home.cli('plugin', 'mine', 'off', 'dsh-terminal');
  expect(asked).toMatchObject({ status: 1, stderr: expect.stringContaining('--answer with-dependents') });
  const ignored = ['plugin mine off x --set a=1', 'skill mine new x y'];
  for (const usage of [
    'plugin mine flip x',
    'skill mine rename x',
    'set mine name x --dryrun',
    'materialize x',
    ...ignored,
  ])
    expect(home.cli(...usage.split(' ')).status, usage).toBe(2);
  expect(home.snapshot()).toEqual(before);
});

it('names the problems that a change brought, but not the old ones', () => {
  const home = FORMS[0].open(`${PERSONA}- name: '~tool-fs'\n  config: { readLimit: x }\n`);
  const { status, stderr } = home.cli('set', 'mine', 'prompt', 'Hello, {{nobody}}.');
  expect([status, stderr.trim().split('\n')]).toEqual([0, [expect.stringMatching(/agent\.cordis\.yml:4: .*nobody/)]]);
  expect(home.cli('set', 'mine', 'id', 'ours').stderr).toMatch(/^Sessions.*\n$/);
});
