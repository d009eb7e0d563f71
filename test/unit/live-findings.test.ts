// Findings are kept between edits, so each must be what a workspace that has seen nothing would find.
import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Workspace } from '../../server/src/workspace/workspace';
import { expand, PATCH, PRESET, TestHome } from '../support/home';
import { mutate, mutations } from '../support/mutations';
import { WORKER } from '../support/places';

const ROWS = `- id: persona
  name: '~persona'
  config:
    text: You are {{model}}.
- id: bash
  name: '~tool-bash'
  disabled: !!js process.platform === 'win32'
- id: pwsh
  name: '~tool-pwsh'
  disabled: !!js process.platform !== 'win32'
- id: planning
  name: cordis:group
  group: true
  isolate:
    planMode: true
  config:
    - id: plan
      name: '~plan-mode'
      config: { section: Plan first. }
- id: editor
  name: '~tool-str-replace-editor'
  config:
    maxOutputChars: 100
- id: own
  name: ./own.mjs
`;

const declaration = (id) =>
  `- insert:\n    - id: preset-${id}\n      name: '~agent-preset'\n      config:\n        id: ${id}\n        plugins:\n` +
  ROWS.replace('text:', 'prefix:').replaceAll(/^(?=.)/gm, ' '.repeat(10));

const PLUGINS = ['export function apply(ctx) {}\n', '', 'export function apply(ctx) { ctx.tools.x() }\n', 'export {'];

const shown = (workspace, path) =>
  workspace.findings(path).map(({ rule, severity, message, at }) => [rule, severity, at.start, at.end, message]);

function expectFresh(home, path, text) {
  const fresh = new Workspace(home.options, WORKER, { env: {}, userHome: home.path('user') });
  fresh.files.setOpenText(path, text);
  expect(shown(home.workspace, path)).toEqual(shown(fresh, path));
}

test('a missing plugin file that is created empty is no plugin', () => {
  const home = new TestHome({ [PRESET]: '- name: ./own.mjs\n' });
  expect(home.findings().map(({ rule }) => rule)).toEqual(['module-not-found']);
  home.write('.agent-presets/mine/own.mjs', '');
  expect(home.findings().map(({ rule }) => rule)).toEqual(['not-a-plugin']);
});

test.each([
  [PRESET, '.agent-presets/mine/own.mjs', '0.1.0-rc.8', ROWS],
  [PATCH, 'profiles/web/own.mjs', '0.1.7', `${declaration('a')}- id: jobs\n  disabled: false\n${declaration('b')}`],
])(
  'any run of edits to %s and its plugin gives what a first check does',
  async (name, plugin, target, sample) => {
    const home = new TestHome({ [name]: sample }, { target });
    const path = home.path(name);
    const property = fc.property(mutations, fc.option(fc.constantFrom(...PLUGINS), { freq: 2 }), (changes, code) => {
      let text = expand(sample);
      for (const change of [...changes, undefined]) {
        text = change ? mutate(text, [change]) : expand(sample);
        home.workspace.files.setOpenText(path, text);
        expectFresh(home, path, text);
      }
      if (code === null) rmSync(home.path(plugin), { force: true });
      else home.write(plugin, code);
      home.workspace.files.refresh([home.path(plugin)]);
      expectFresh(home, path, text);
    });
    await fc.assert(property, {
      numRuns: Number(process.env.FUZZ_RUNS ?? 40),
      seed: Number(process.env.FUZZ_SEED ?? 1),
    });
  },
  3_600_000,
);
