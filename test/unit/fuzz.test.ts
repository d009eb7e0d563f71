import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../server/src/base/refusal';
import { complete } from '../../server/src/features/completion/complete';
import { planOf } from '../../server/src/features/fix-all';
import { gateHints, lenses } from '../../server/src/features/language/annotations';
import { hover } from '../../server/src/features/language/hover';
import { definitions, links, references } from '../../server/src/features/language/navigation';
import { outline } from '../../server/src/features/language/symbols';
import { QUERIES } from '../../server/src/workspace/queries';
import { expand, PATCH, PRESET, TestHome } from '../support/home';
import { mutate, mutations } from '../support/mutations';
import { ROOT } from '../support/places';

// FUZZ_RUNS=2000 FUZZ_SEED=7 npx vitest run test/unit/fuzz
const options = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 10),
  seed: Number(process.env.FUZZ_SEED ?? 1),
  endOnFailure: true,
};

const example = (name) => readFileSync(join(ROOT, 'examples/home/.agent-presets', name), 'utf8');
const DECLARED = expand(`- id: tool-web
  config: &web { fetch: false }
- insert:
    - id: preset-mine
      name: '~agent-preset'
      config:
        id: mine
        plugins:
          - { id: persona, name: '~persona', config: { prefix: "Hi {{model}} 😀" } }
          - id: tool-fs
            name: '~tool-web'
            config: *web
          - name: '~tool-subagent'
            config:
              provider: spawn
              toolFilter: { deny: [web_search] }
`);

const SAMPLES = [
  ['a preset', PRESET, example('reviewer/agent.cordis.yml'), '0.1.0-rc.8'],
  ['a patch that declares a preset', PATCH, DECLARED, '0.2.2'],
  ['metadata', '.agent-presets/mine/preset.yml', `${example('reviewer/preset.yml')}order: 2\n`, '0.1.0-rc.8'],
  ['settings', 'settings.yaml', 'agent-presets:\n  default: mine\n', '0.1.0-rc.8'],
  ['a skill', '.agent-presets/mine/skills/a/SKILL.md', example('reviewer/skills/review-diff/SKILL.md'), '0.1.0-rc.8'],
];

/** Every range anywhere in an answer. */
function rangesIn(answer) {
  if (typeof answer !== 'object' || !answer) return [];
  return answer.start?.line === undefined ? Object.values(answer).flatMap(rangesIn) : [answer];
}

function check(home, name) {
  const document = home.workspace.document(home.path(name));
  const { file } = document;
  const findings = home.workspace.findings(file.path);
  const spans = [...findings, ...findings.flatMap(({ related = [] }) => related), ...links(document)].map(
    ({ at }) => at,
  );
  const answers = [outline(document), gateHints(document), lenses(document)];
  for (let offset = 0; offset <= file.text.length; offset++) {
    spans.push(...definitions(document, offset), ...references(document, offset));
    answers.push(hover(document, offset), complete(document, offset, { snippets: true })[0]);
  }
  expect(spans.filter(({ file: { text }, start, end }) => !(0 <= start && start <= end && end <= text.length))).toEqual(
    [],
  );
  expect(rangesIn(answers).filter(({ start, end }) => !(file.offsetAt(start) <= file.offsetAt(end)))).toEqual([]);

  for (const fix of findings.flatMap(({ fixes }) => fixes)) planOf(home.model, fix);
  for (const { subject } of QUERIES.tree(home.workspace, { view: 'presets' }))
    QUERIES.tree(home.workspace, { view: 'presets', subject });
  try {
    QUERIES.preview(home.workspace, { preset: 'mine' });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

test.each(SAMPLES)(
  'no mutation of %s crashes a feature, at any cursor position',
  async (_title, name, sample, target) => {
    const home = new TestHome({ [PRESET]: '[]', [name]: sample }, { target });
    const edits = [
      { name: 'switchPresetRow', args: { preset: 'mine', row: 'tool-fs', on: false } },
      { name: 'addRow', args: { preset: 'mine', module: 'plan-mode' } },
      { name: 'removeRow', args: { preset: 'mine', row: 'persona' } },
      { name: 'setPrompt', args: { preset: 'mine', text: 'a: b\n#' } },
      { name: 'setMetadata', args: { preset: 'mine', field: 'name', value: '@' } },
    ];
    const property = fc.property(
      mutations.map((changes) => mutate(sample, changes)),
      async (text) => {
        home.write(name, text);
        check(home, name);
        for (const operation of edits) await home.workspace.perform({ operation, dryRun: true });
      },
    );
    await fc.assert(property, options);
  },
  3_600_000,
);

test.each(SAMPLES.slice(0, 2))(
  'typing in %s gives the findings that a fresh check does',
  async (_title, name, given, target) => {
    // Aliases rule out reusing anything.
    const sample = given.replace('*web', '{}');
    const summary = (home) =>
      home.findings().map(({ rule, severity, message, at }) => [rule, severity, message, at.start, at.end]);
    const [typed, fresh] = [0, 1].map(() => new TestHome({ [name]: sample }, { target }));
    const property = fc.property(mutations, (changes) => {
      let text = sample;
      for (const change of changes) {
        typed.workspace.files.setOpenText(typed.path(name), (text = mutate(text, [change])));
        fresh.write(name, text);
        expect(summary(typed)).toEqual(summary(fresh));
      }
    });
    await fc.assert(property, { ...options, numRuns: options.numRuns * 3 });
  },
  3_600_000,
);
