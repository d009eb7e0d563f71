import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { composedRows, effectiveConfig } from '../../server/src/features/effective-config';
import { Scratch } from '../../server/src/probe/scratch';
import { js, SCHEMAS } from '../../server/src/yaml/dialect';
import { renderBlock } from '../../server/src/yaml/render';
import { CASES } from '../support/cases';
import { PATCH, TestHome } from '../support/home';

const parse = (text) => load(text, { schema: SCHEMAS.cordis });

/** The rows that `dsh --dump-config` prints for a copy of `home`, or its standard error if it fails. */
async function dumpConfig(home) {
  const { installation, profile, overlays } = home.model.setup;
  const { node } = await home.workspace.probeOptions();
  const patches = overlays.flatMap((file) => ['--patch', file]);
  const args = [join(installation.directory, 'lib/bin.js'), '--profile', profile, ...patches, '--dump-config'];
  const scratch = new Scratch();
  try {
    cpSync(home.directory, scratch.home, { recursive: true });
    const options = { env: scratch.environment(node), cwd: scratch.work, timeout: 60_000, encoding: 'utf8' };
    const { status, stdout, stderr, error } = spawnSync(node, args, options);
    if (error) throw error;
    return status === 0 ? parse(stdout) : stderr;
  } finally {
    scratch.remove();
  }
}

// Few ids, so that entries meet: host rows, a switched-off twin, new rows, and one that YAML reads as a number.
const id = fc.constantFrom('a', 'b', 'c', 'd', 'tools', 'system-prompt', 'tool-web', 7);
const name = fc.constantFrom('cordis:group', 'cordis:group', '@deepseek-ai/dsh-tools', './own.mjs');
const scalar = fc.constantFrom(true, false, null, 0, 1.5, '', 'no', 'a: #b', '多\n行\n', js('process.platform'));
const options = fc.dictionary(
  fc.constantFrom('mode', 'persona', 'deep'),
  fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })),
);
const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);
const { entry } = fc.letrec((tie) => {
  const rows = fc.array(tie('row'), { minLength: 1, maxLength: 3 });
  const keys = {
    group: sometimes(fc.constantFrom(true, true, false)),
    disabled: sometimes(scalar),
    config: fc.oneof({ maxDepth: 2 }, sometimes(fc.oneof(options, scalar)), rows),
  };
  return {
    row: fc.record({ id: fc.option(id, { nil: undefined }), name, ...keys }),
    entry: fc.oneof(
      fc.record({ id: sometimes(id), insert: rows }),
      fc.record({
        id: fc.option(id, { nil: undefined }),
        name: sometimes(sometimes(name)),
        ...keys,
        extra: sometimes(scalar),
      }),
    ),
  };
});
const layer = fc.array(entry, { maxLength: 12, size: 'max' }).map((entries) => `${renderBlock(entries)}\n`);
const STACKS = await fc.sample(fc.tuple(layer, layer, layer, layer), {
  seed: 5,
  numRuns: Number(process.env.STACKS ?? 12),
});

it.each(STACKS.map((stack, index) => [index, stack]))('composes random stack %i as DSH does', async (_index, stack) => {
  const [profile, shared, first, second] = stack;
  const home = TestHome.withDsh({ [PATCH]: profile, 'cordis.patch.yml': shared, '1.yml': first, '2.yml': second });
  home.workspace.configure({ ...home.options, patches: [home.path('1.yml'), home.path('2.yml')] });
  const expected = await dumpConfig(home);
  expect(composedRows(home.model.host.composition().rows)).toEqual(expected);
  expect(parse(effectiveConfig(home.model, home.model.host))).toEqual(expected);
});

it.each(['web', 'headless'])('prints what DSH dumps for a %s profile that is not there yet', async (profile) => {
  const { files } = CASES.find((item) => item.name === 'home-patch-targets-profile-insert');
  const home = TestHome.withDsh({ 'cordis.patch.yml': files[PATCH] }, { profile });
  expect(JSON.parse(home.cli('compose', '--json', '--profile', profile).stdout)).toEqual(await dumpConfig(home));
});

it.each([
  ['only comments', { [PATCH]: '# nothing\n' }],
  ['a map', { [PATCH]: 'id: tools\n' }],
  ['an entry that is no map', { [PATCH]: '- tools\n' }],
  ['bad YAML', { 'cordis.patch.yml': '- id: [\n' }],
  ['a missing bundle', { 'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["absent"] } } }' }],
])('refuses %s, as DSH does', async (_name, files) => {
  const home = TestHome.withDsh(files);
  expect(await dumpConfig(home)).toBeTypeOf('string');
  expect(home.cli('compose', '--json')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/cordis\.patch\.yml:\d+: |absent/),
  });
});

it('names the layer behind each value, lets settings win, and masks secrets', () => {
  const home = TestHome.withDsh({
    [PATCH]: `- id: bash-sandbox\n  config: { timeoutMs: 1000, graceMs: 5 }\n`,
    'cordis.patch.yml': `- id: tools\n  disabled: true\n- insert: [{ id: mine, name: x, config: { env: { A: hunter22 } } }]\n`,
    'settings.yaml': 'shell: { timeoutMs: 2000 }\n',
  });
  const text = effectiveConfig(home.model, home.model.host);
  expect(text).toContain('    timeoutMs: 2000  # settings.yaml\n    graceMs: 5  # profiles/web\n');
  expect(text).toMatch(/^- id: tools {2}# dsh-base\n( .*\n)* {2}disabled: true {2}# \$DSH_HOME$/m);
  expect(text + home.cli('compose', '--json').stdout).not.toContain('hunter22');
});

it('keeps the final line breaks of a text, which DSH trims from its dump', () => {
  const home = TestHome.withDsh({ [PATCH]: `- { id: system-prompt, config: { persona: "Hi.\\n\\n" } }\n` });
  const rows = parse(effectiveConfig(home.model, home.model.host));
  expect(rows.find((row) => row.id === 'system-prompt').config.persona).toBe('Hi.\n\n');
});

it('shows what one patch changes, dropped keys included', () => {
  const home = TestHome.withDsh({
    [PATCH]: '- id: tool-web\n  config: { search: false, searchMaxResults: 3 }\n',
    'cordis.patch.yml': '- id: tool-web\n  config: { search: true }\n',
  });
  const { stdout } = home.cli('compose', '--diff', 'cordis.patch.yml');
  expect(stdout.split('\n').filter((line) => /^[-+] /.test(line))).toEqual([
    '-    search: false',
    '-    searchMaxResults: 3',
    '+    search: true',
  ]);
});
