import { expect, test, vi } from 'vitest';
import { createProgram } from '../../server/src/cli/program';
import { DEFAULT_RELEASE, getReleaseLine, KNOWN_RELEASES } from '../../server/src/release/versions';
import { FORMS, rowsOf } from '../support/forms';
import { PRESET, TestHome } from '../support/home';

const RELEASE_LINES = [...new Set(KNOWN_RELEASES.map(getReleaseLine))].join(', ');

const SKILL = '.agent-presets/mine/skills/tone/SKILL.md';
const SKILL_TEXT = '---\nname: tone\ndescription: Tone\n---\n';

test.each([
  [['chek'], 2, 'There is no command "chek".\nDid you mean "check"?'],
  [['help', 'chek'], 2, 'There is no command "chek". Did you mean "check"?'],
  [
    ['migrate', 'mine', '--to', 'x'],
    2,
    `There is no release data for DSH "x". Use an exact release such as ${DEFAULT_RELEASE}, or one of these lines: ${RELEASE_LINES}.`,
  ],
  [['mcp', 'mine', 'add', 'notes', 'node'], 2, 'This command takes no "add". Write: mcp NAME --preset ID -- COMMAND'],
  [['mcp', 'add', 'notes', 'node'], 2, 'This command takes no "add". Write: mcp NAME --preset ID -- COMMAND'],
  [['check', '--fx'], 2, 'There is no option --fx.\nDid you mean "--fix"?'],
  [['migrate', 'mine'], 2, 'The option --to <version> is required.'],
  [['show'], 2, 'The argument <id> is missing.'],
  [['host'], 2, 'The argument <action> is missing. Choose one of: on, off, config.'],
  [['compare', 'mine', 'mine'], 0, 'They do not differ.'],
  [['check', '--format'], 2, 'The option --format <format> needs a value.'],
  [['check', '--format', 'xml'], 2, '"xml" is not one of: text, json, github.'],
  [['plugin', 'mine', 'of', 'a'], 2, '"of" is not one of: on, off, add, remove, new.'],
  [['set', 'mine', 'name', 'My', 'preset'], 2, 'There are too many arguments. Put quotes around text that has spaces.'],
  [
    ['verify', 'mine', '--timeout', 'x'],
    2,
    '"x" does not suit the option --timeout <seconds>. Give a number of seconds.',
  ],
  [['check', 'mien'], 2, 'There is no file or preset "mien". Did you mean "mine"?'],
  [['show', 'mien'], 1, 'There is no preset "mien". Did you mean "mine"?'],
])('%j says what is wrong, and nothing else', (args, status, message) => {
  expect(new TestHome({ [PRESET]: '[]' }).cli(...args)).toEqual({ status, stdout: '', stderr: `${message}\n` });
});

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

test.each(everyCommand(createProgram()).map((command) => [nameOf(command), command]))(
  'the help of "%s" lists its choices, and has examples that it accepts',
  async (name, command) => {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    for (const choice of command.registeredArguments.flatMap(({ argChoices }) => argChoices ?? []))
      expect(help).toContain(`"${choice}"`);
    expect(help).toContain(`Examples:\n  ${name}`);
    for (const example of help.split('Examples:\n')[1].trim().split('\n')) {
      const [program, action] = [createProgram(), vi.fn()];
      for (const each of everyCommand(program)) if (each.commands.length === 0) each.action(action);
      await program.parseAsync(example.match(/"[^"]*"|\S+/g).slice(1), { from: 'user' });
      expect(action).toHaveBeenCalledOnce();
    }
  },
);

test.each([
  'plugin ./repo off web',
  'skill ./repo new notes',
  'skill mine copy tone ./repo',
  'set ./repo name Repo',
  'mcp notes --preset ./repo node',
  'new copy --from ./repo',
  'remove .agent-presets/mine',
  'default .agent-presets/mine',
])('a change takes the relative path of a preset: %s', (line) => {
  const rows = "- id: web\n  name: '~tool-web'\n";
  const home = new TestHome({ [PRESET]: rows, [SKILL]: SKILL_TEXT, 'repo/agent.cordis.yml': rows });
  const before = home.snapshot();
  expect(home.cli(...line.split(' ')).status).toBe(0);
  expect(home.snapshot()).not.toEqual(before);
});

test('show says in words why a skill is not loaded', () => {
  expect(new TestHome({ [PRESET]: '[]', [SKILL]: SKILL_TEXT }).cli('show', 'mine').stdout).toContain('tone not loaded');
});

test.each([
  [['help'], 'dsh-preset [options] [command]'],
  [['help', 'plugin'], 'dsh-preset plugin'],
  [['help', 'prompt-profile'], 'dsh-preset prompt-profile [options] [command]'],
  [['help', 'prompt-profile', 'add'], 'dsh-preset prompt-profile add'],
])('%j fits in 80 columns, but for its examples', (args, usage) => {
  const { status, stdout } = new TestHome().cli(...args);
  expect([status, stdout]).toEqual([0, expect.stringContaining(`Usage: ${usage}`)]);
  expect(stdout.split('Examples:')[0]).not.toMatch(/.{81}/);
});

test.each(FORMS)('check takes the id of a preset in $form, after a file of that name', ({ open, file }) => {
  const home = open('- name: 1\n', { '.agent-presets/other/agent.cordis.yml': '- name: 2\n' });
  const checked = () => [
    ...new Set(JSON.parse(home.cli('check', 'mine', '--format', 'json').stdout).map((problem) => problem.file)),
  ];
  expect(checked()).toEqual([home.path(file)]);
  home.write('mine/agent.cordis.yml', '- name: 3\n');
  expect(checked()).toEqual([home.path('mine/agent.cordis.yml')]);
});

test('materialize keeps the variant that was chosen, until a flag says otherwise', () => {
  const home = FORMS[0].open();
  const hasWorkflow = (...flags) => {
    home.cli('materialize', 'ptc-cordis', ...flags);
    return rowsOf(home, 'ptc-cordis')['tool-workflow'];
  };
  expect([hasWorkflow('--no-workflow'), hasWorkflow(), hasWorkflow('--workflow')]).toEqual([false, false, true]);
});
