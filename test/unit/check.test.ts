import { describe, expect, it } from 'vitest';
import { planOf } from '../../server/src/features/fix-all';
import { silencingFix } from '../../server/src/rules/silencing';
import { expand, PATCH, PRESET, TestHome } from '../support/home';

const FAULTY = `# Reviews code.
- name: @deepseek-ai/dsh-tool-fs # files
- name: '~persona'
  config:
    text: Today is {{date}}, on {{modle}}.
- name: '~tool-web'
  enabled: false
  config:
    fetch: no
`;

describe('check', () => {
  it('gives positions from 1 and absolute paths as JSON, with the status 1 for an error', () => {
    const home = new TestHome({ [PRESET]: "- name: '~persona'\n  config:\n    text: 🙂 {{modle}}\n" });
    const { status, stdout } = home.cli('check', '--format', 'json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject([
      {
        file: home.path(PRESET),
        line: 3,
        column: 14,
        endLine: 3,
        endColumn: 23,
        severity: 'error',
        rule: 'prompt-variable',
      },
    ]);
  });

  it('passes with only warnings, and refuses a path that does not exist', () => {
    const home = new TestHome({ [PRESET]: "- name: '~tool-fs'\n  disable: true\n" });
    expect(home.cli('check', '.agent-presets')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(':2:3 warning'),
    });
    expect(home.cli('check', 'absent').status).toBe(2);
  });

  it('annotates for GitHub, so that no text of the file can start a command', () => {
    const home = new TestHome({ 'a,b/agent.cordis.yml': `- name: '~tool-fs'\n  "100%\\n::error::x": 1\n` });
    const lines = home.cli('check', 'a,b', '--format', 'github').stdout.trimEnd().split('\n');
    expect(lines).toEqual([
      expect.stringMatching(
        /^::warning file=a%2Cb\/agent.cordis.yml,line=2,col=3,endLine=2,endColumn=21,title=ignored-key::DSH ignores "100%25/,
      ),
    ]);
  });

  it('fixes what has one right answer, leaves the rest, and can be undone', () => {
    const home = new TestHome({ [PRESET]: FAULTY });
    expect(home.cli('check', '--fix', '--dry-run').stdout).toContain('+  disabled: true');
    expect(home.read(PRESET)).toBe(expand(FAULTY));

    const { status, stdout } = home.cli('check', '--fix', '--format', 'json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout).map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([
      'error prompt-variable',
      'hint config-value',
    ]);
    expect(home.read(PRESET)).toBe(
      expand(FAULTY)
        .replace('@deepseek-ai/dsh-tool-fs', "'$&'")
        .replace('modle', 'model')
        .replace('enabled: false', 'disabled: true'),
    );
    home.cli('undo');
    expect(home.read(PRESET)).toBe(expand(FAULTY));
  });

  it('mends a preset before it moves its folder', async () => {
    const path = '.agent-presets/My Preset/agent.cordis.yml';
    const home = new TestHome({ [path]: '- name: @deepseek-ai/dsh-tool-fs\n' });
    await home.run('fixAll', { paths: [home.path(path)] });
    expect(home.snapshot()).toEqual({ '.agent-presets/my-preset/agent.cordis.yml': expand("- name: '~tool-fs'\n") });
  });
});

it('checks a layer again when another changes', () => {
  const home = new TestHome({ 'cordis.patch.yml': '- { id: clock, disabled: true }\n' });
  expect(home.findings()).toMatchObject([{ rule: 'patch-target' }]);
  home.write(PATCH, "- insert: [{ id: clock, name: '~time-context' }]\n");
  expect(home.findings()).toEqual([]);
});

describe('silencing', () => {
  const linesIn = (rows, options) => new TestHome({ [PRESET]: rows }, options).findings().map(({ line }) => line);
  const row = (name, comment = '') => `- name: '~${name}'\n  priority: 1${comment}\n`;

  it.each([
    ['at the end of the line', row('tool-fs', ' # dsh-ignore ignored-key') + row('tool-goal'), [4]],
    ['above a row', `# dsh-ignore ignored-key\n${row('tool-fs')}${row('tool-goal')}`, [5]],
    ['with no rule named', row('tool-fs', ' # dsh-ignore'), []],
    ['with a reason', row('tool-fs', ' # dsh-ignore js-error, ignored-key -- read by my script'), []],
    ['for the file', `${row('tool-fs')}${row('tool-goal')}# dsh-ignore-file ignored-key\n`, []],
    ['for another rule', row('tool-fs', ' # dsh-ignore js-error'), [2]],
    [
      'that is only text',
      `${row('tool-fs')}- name: '~persona'\n  config:\n    text: |\n      # dsh-ignore-file\n`,
      [2],
    ],
  ])('by a comment %s', (_title, rows, lines) => {
    expect(linesIn(rows)).toEqual(lines);
    expect(linesIn(rows.replaceAll('\n', '\r\n'))).toEqual(lines);
  });

  it('by a setting', () => {
    expect(linesIn(row('tool-fs'), { ignoredRules: ['ignored-key'] })).toEqual([]);
  });

  it.each([
    row('tool-fs'),
    "- name: '~persona'\n  config:\n    text: |\n      Hello.\n      {{user}}\n",
    '- name: ./absent.mjs\n',
  ])('by its quick fix, which changes no value: %j', (rows) => {
    const home = new TestHome({ [PRESET]: rows });
    const [finding] = home.findings();
    const [{ before, after }] = planOf(home.model, silencingFix(finding)).changes;
    home.write(PRESET, after.text);
    expect(home.findings()).toEqual([]);
    expect(after.yaml.root.value).toEqual(before.yaml.root.value);
  });
});
