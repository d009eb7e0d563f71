import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import migrationsJson from '../../data/migrations.json';
import { compareReleases, findUnreviewed } from '../../scripts/releases/history';
import { readSnapshots } from '../../scripts/releases/snapshot-files';
import { createSnapshotArchive, getArchivePath } from '../../server/src/disk/snapshot-archive';
import { loadSnapshot } from '../../server/src/disk/snapshots';
import { skillsOf } from '../../server/src/model/home/skills';
import { MIGRATIONS } from '../../server/src/release/migrations';
import { isOlder, KNOWN_RELEASES, resolveTarget } from '../../server/src/release/versions';
import { keysOf } from '../../server/src/schema/schema';
import { PATCH, PRESET, scratchFolder, TestHome } from '../support/home';
import { CREATOR_SKILLS, declaration, DECLARATIVE_ERA, homeOn, PTC_ERA } from '../support/later-release';
import { SNAPSHOTS } from '../support/places';

const INTROSPECTED_RELEASES = [...readSnapshots()].flatMap(([version, { base }]) => (base ? [] : version));
const PERSONA = "- id: persona\n  name: '~persona'\n  config: { prefix: Hi. }\n";
const PLUGIN = 'export function apply() {}\n';
const problemsIn = (home) => home.findings().map(({ severity, rule, text }) => `${severity} ${rule} ${text}`);
const idsIn = (home) => home.model.presets().map(({ id }) => id);

describe('resolveTarget', () => {
  it.each([
    ['0.2.1-alpha.2', '0.2.1-alpha.2'],
    [' v0.1.0-rc.8 ', '0.1.0-rc.8'],
    ['dsh-v0.4.0-rc.1', '0.4.0-rc.1'],
    ['0.2.2', '0.2.2-rc.5'],
    ['0.1.6', '0.1.6-alpha.2'],
    ['0.2', '0.2.3-alpha.4'],
    ['0.1', '0.1.7-rc.2'],
  ])('resolves %j to %s', (text, expected) => expect(resolveTarget(text)).toBe(expected));

  it.each(['', '0', 'next', '0.1.4', '0.10', '0.2.2-alpha.1', '0.2.2-rc', '^0.2.2', '99.0.0'])(
    'returns undefined for %j',
    (text) => expect(resolveTarget(text)).toBeUndefined(),
  );

  it('accepts an installed version that has no snapshot', () => {
    expect(resolveTarget('99.0.0-rc.1', '99.0.0-rc.1')).toBe('99.0.0-rc.1');
    expect(resolveTarget('99.0', '99.0.0-rc.1')).toBe('99.0.0-rc.1');
    expect(resolveTarget('0.2.2', '0.2.2-rc.9')).toBe('0.2.2-rc.9');
    expect(resolveTarget('0.2.2', '0.2.2-alpha.1')).toBe('0.2.2-rc.5');
  });
});

it('loadSnapshot reads the same from the archive as from the directory', () => {
  const directory = join(scratchFolder(), 'releases');
  writeFileSync(getArchivePath(directory), createSnapshotArchive(readSnapshots()));
  for (const version of [KNOWN_RELEASES[0], '0.2.2-rc.5', KNOWN_RELEASES.at(-1), '99.0.0'])
    expect(loadSnapshot(directory, version)).toEqual(loadSnapshot(SNAPSHOTS, version));
});

describe('findUnreviewed', () => {
  const loadRelease = (version) => ({ ...loadSnapshot(SNAPSHOTS, version), version });

  it('finds no removal in the committed snapshots', () => {
    const { removals } = compareReleases(KNOWN_RELEASES.map(loadRelease));
    expect(removals.length).toBeGreaterThan(50);
    expect(findUnreviewed(removals, MIGRATIONS, migrationsJson.internal)).toEqual([]);
  });

  it('reports a removal until an entry with a matching "since" covers it', () => {
    const name = '@deepseek-ai/dsh-tool-todo';
    const before = loadRelease('0.4.0-rc.2');
    const { [name]: _removed, ...plugins } = before.catalog.plugins;
    const { removals } = compareReleases([
      before,
      { ...before, version: '99.0.0', catalog: { ...before.catalog, plugins } },
    ]);
    const expected = [{ subject: 'plugin', name, after: '0.4.0-rc.2', by: '99.0.0' }];
    const createRemoval = (since) => ({ kind: 'plugin-removed', plugin: name, since });
    expect(findUnreviewed(removals, MIGRATIONS, migrationsJson.internal)).toEqual(expected);
    expect(findUnreviewed(removals, [createRemoval('0.4.0-rc.2'), createRemoval('99.0.1')], [])).toEqual(expected);
    expect(findUnreviewed(removals, [createRemoval('99.0.0')], [])).toEqual([]);
    expect(findUnreviewed(removals, [], [{ since: '99.0.0', names: [name] }])).toEqual([]);
  });
});

describe('data/migrations.json', () => {
  it('runs from old to new, and names a known release and a source for each entry', () => {
    const disordered = MIGRATIONS.filter(
      ({ since }, index) => index > 0 && isOlder(since, MIGRATIONS[index - 1].since),
    );
    expect(disordered).toEqual([]);
    expect(MIGRATIONS.filter(({ since }) => !KNOWN_RELEASES.includes(since))).toEqual([]);
    expect(MIGRATIONS.filter(({ source }) => !/^(apps|docs|packages|vendor)\/\S+\.\w+$/.test(source))).toEqual([]);
  });

  it('changes only keys that an earlier release has', () => {
    const catalogs = INTROSPECTED_RELEASES.map((version) => [version, loadSnapshot(SNAPSHOTS, version).catalog]);
    const stale = MIGRATIONS.filter(({ plugin, key, since }) => {
      const renamed = MIGRATIONS.find((other) => other.to === plugin && other.since === since);
      const earlier = catalogs.flatMap(
        ([version, { plugins }]) => (isOlder(version, since) && plugins[renamed?.plugin ?? plugin]) || [],
      );
      // Some packages are published without being installed, so no snapshot has them.
      return key && earlier.length > 0 && !earlier.some(({ config }) => key in keysOf(config));
    });
    expect(stale).toEqual([]);
  });

  const subagent = (config) => `- { name: '~tool-subagent', config: { provider: spawn, ${config} } }`;
  const persona = (text) => `- { name: '~persona', config: { prefix: '${text}' } }\n- name: '~tool-cordis'`;
  it.each([
    [
      "- { name: '~agent-tool-presentation', config: { mode: code } }",
      '0.1.1-rc.2',
      '0.1.2-alpha.1',
      'error outdated code',
    ],
    ["- { name: '~persona', config: { text: Hi. } }", '0.1.3-alpha.1', '0.1.3-alpha.2', 'error outdated text'],
    [
      "- { name: '~workflow-worker-thread', isolate: { workflowEngine: true } }",
      '0.1.5-rc.3',
      '0.1.6-alpha.1',
      'error outdated',
    ],
    [persona('Use cordis_run.'), '0.1.6-alpha.1', '0.1.6-alpha.2', 'warning outdated cordis_run'],
    [persona('In {{cwd}}.'), '0.2.1-alpha.1', '0.2.1-alpha.2', 'error outdated {{cwd}}'],
    [
      "- { name: '~agent-tool-presentation', config: { mode: both } }",
      '0.2.1-alpha.1',
      '0.2.1-alpha.2',
      'error outdated both',
    ],
    [subagent('backgroundMode: one-shot'), '0.2.1-alpha.1', '0.2.1-alpha.2', 'warning outdated backgroundMode'],
    [
      "- { name: '~agent-instructions', config: { maxBytes: 1, dshHome: /a } }",
      '0.2.1-alpha.1',
      '0.2.1-alpha.2',
      'warning outdated dshHome',
    ],
    ["- name: '~tool-subagent-report'", '0.1.2-alpha.3', '0.1.2-alpha.4', 'error outdated'],
    [subagent('persona: Hi.'), '0.2.1-alpha.2', '0.2.1-alpha.3', 'error outdated persona'],
    [
      subagent('modelSelectionSettings: true'),
      '0.2.1-rc.5',
      '0.2.2-alpha.2',
      'warning outdated modelSelectionSettings',
    ],
    ["- name: '~tool-subagent-control/list-agents'", '0.2.1-rc.5', '0.2.2-alpha.2', 'error outdated'],
    [
      "- { name: '~agent-tool-presentation', config: { mode: ptc } }",
      '0.2.1-rc.5',
      '0.2.2-alpha.2',
      'information outdated',
    ],
    [persona('Use cordis_inspect_list.'), '0.2.2-rc.5', '0.2.3-alpha.1', 'warning outdated cordis_inspect_list'],
  ])('%s is right in %s and outdated in %s', (rows, last, first, expected) => {
    const outdatedAt = (target) =>
      problemsIn(new TestHome({ [PRESET]: rows }, { target })).filter((line) => line.includes(' outdated '));
    expect(outdatedAt(last)).toEqual([]);
    expect(outdatedAt(first)).toEqual([expect.stringContaining(expected)]);
  });

  // The fixture's presets have the workflow rows. `built-in-presets.test.ts` checks the rows of every tag.
  it.each(
    INTROSPECTED_RELEASES.filter((version) => !isOlder(version, '0.1.2-alpha.1') && isOlder(version, '0.2.3-alpha.1')),
  )("finds nothing wrong with copies of %s's own presets", async (version) => {
    const home = homeOn(version);
    for (const from of ['standard', 'ptc', 'cordis']) await home.run('createPreset', { id: `my-${from}`, from });
    expect(idsIn(home)).toHaveLength(7);
    expect(problemsIn(home).filter((line) => /^(error|warning)/.test(line))).toEqual([]);
  });
});

it('a release without a snapshot gets a warning where the nearest snapshot gives an error', () => {
  const files = { [PATCH]: declaration('mine', PERSONA.replace('Hi.', '[1]')) };
  expect(problemsIn(homeOn(KNOWN_RELEASES.at(-1), files))).toEqual(['error config-value [1]']);
  expect(problemsIn(homeOn('99.0.0', files))).toEqual(['warning config-value [1]']);
});

describe('a home that declares presets', () => {
  const on = (files, options) => homeOn(DECLARATIVE_ERA, files, options);

  it('lists them in order from every layer, without those that are switched off', () => {
    const home = on({
      'profiles/web/package.json': '{ "dsh": { "profile": { "bundles": ["~base", "~web-app", "theirs"] } } }',
      'profiles/web/node_modules/theirs/package.json': '{ "dsh": { "bundle": { "patch": ["a.yml", "./b.yml"] } } }',
      'profiles/web/node_modules/theirs/a.yml': declaration('theirs', PERSONA, { order: 9 }),
      'profiles/web/node_modules/theirs/b.yml': '- { id: preset-minimal, disabled: true }\n',
      [PATCH]: declaration('mine', PERSONA, { order: 0 }),
    });
    expect(home.model.presets().map(({ id, isShipped }) => [id, isShipped])).toEqual([
      ['mine', false],
      ['standard', true],
      ['ptc', true],
      ['cordis', true],
      ['theirs', true],
    ]);
    expect(problemsIn(home)).toEqual([]);
  });

  it('takes the default from the registry, where a fix moves the one in settings.yaml', async () => {
    const home = on({ 'settings.yaml': 'agent-presets: { default: code }\n' });
    expect([home.model.defaultId, problemsIn(home)]).toEqual([
      'standard',
      expect.arrayContaining(['warning default-not-read code']),
    ]);
    await home.run('fixAll', { paths: [home.path('settings.yaml')] });
    expect(problemsIn(home)).not.toContain('warning default-not-read code');
    expect(home.workspace.files.read(home.path(PATCH)).yaml.root.value).toEqual([
      { id: 'agent-preset-registry', config: { default: 'standard', selectedDefault: 'ptc' } },
    ]);
    home.write(PATCH, home.read(PATCH).replace('ptc', 'gone'));
    expect(problemsIn(home)).toContain('error default-preset gone');
  });

  it("resolves a preset's rows from the profile, and a host row from its own patch", () => {
    const home = on({
      'cordis.patch.yml': `- insert: [{ name: ./home.mjs }]\n${declaration('mine', '- name: ./profile.mjs\n- name: ./home.mjs\n')}`,
      'home.mjs': PLUGIN,
      'profiles/web/profile.mjs': PLUGIN,
    });
    expect(
      home
        .findings()
        .filter(({ rule }) => rule === 'module-not-found')
        .map(({ line }) => line),
    ).toEqual([9]);
  });

  it("finds the Creator's skills through its package", () => {
    expect(skillsOf(on().model.preset('cordis')).map(({ name }) => name)).toEqual(CREATOR_SKILLS);
  });

  it("waits for the profile's lock, and gives up without writing", async () => {
    const home = on({ [PATCH]: '[]\n' });
    writeFileSync(home.path('profiles/web/package.json.lock'), `${process.pid}\n`);
    expect((await home.run('setDefault', { preset: 'ptc' })).message).toContain('package.json.lock');
    expect(home.read(PATCH)).toBe('[]\n');
  });

  it.each([
    [
      'a patch for a row inside a preset',
      { [PATCH]: '- { id: persona, disabled: true }\n' },
      'warning patch-target persona',
    ],
    [
      "a patch for that row's twin in the host",
      { [PATCH]: '- { id: tool-web, config: { fetch: true } }\n' },
      'warning patch-host-twin tool-web',
    ],
    [
      'a second preset with one id',
      { [PATCH]: declaration('ptc', PERSONA).replace('preset-ptc', 'mine') },
      'warning declared-preset ptc',
    ],
    ['a folder', { [PRESET]: PERSONA }, 'warning folder-not-read - id: persona'],
    [
      'a wrong value inside a declaration',
      { [PATCH]: declaration('mine', PERSONA.replace('Hi.', '[1]')) },
      'error config-value [1]',
    ],
  ])('flags %s', (_what, files, expected) => {
    expect(problemsIn(on(files))).toEqual([expected]);
  });

  it.each([
    ['0.1.7-rc.2', { peerDependencies: { '~tools': '^0.1.0' } }, '{}', false],
    ['0.2.2-rc.5', { peerDependencies: { '~tools': '^0.1.0' } }, '{}', true],
    ['0.2.2-rc.5', { peerDependencies: { '~tools': '^0.1.0' } }, '{ "theirs@1.0.0": ["0.2.2-rc.5"] }', false],
    ['0.2.2-rc.5', { peerDependencies: { '~tools': '^0.1.0' }, engines: { dsh: '>=0.1.0' } }, '{}', false],
  ])('in %s, a plugin with %j and the exemptions %s is skipped: %s', (version, ranges, exemptions, isSkipped) => {
    const home = homeOn(version, {
      [PATCH]: declaration('mine', '- name: theirs\n'),
      'profiles/web/compatibility.json': exemptions,
      'profiles/web/node_modules/theirs/package.json': JSON.stringify({ version: '1.0.0', ...ranges }),
    });
    expect(problemsIn(home)).toEqual(isSkipped ? ['warning incompatible-plugin theirs'] : []);
  });
});

describe('check --target', () => {
  const FILES = {
    [PRESET]: "- name: '~persona'\n  config: { text: Hi. }\n",
    '.agent-presets/ptc/agent.cordis.yml': '[]\n',
    [PATCH]: '- id: tools\n  config: { mode: code }\n',
    'cordis.patch.yml': '- id: system-prompt\n  config: { persona: Hi. }\n',
    'settings.yaml': 'agent-presets:\n  default: code\n',
  };
  const filesWith = (home, target) => {
    const { status, stdout } = home.cli('--target', target, 'check', '--format', 'json');
    const serious = JSON.parse(stdout).filter(({ severity }) => severity === 'error' || severity === 'warning');
    return [status, [...new Set(serious.map(({ file }) => file))].toSorted()];
  };

  it.each(['0.1.5', '0.1.7', '0.4.0'])('lists every file of the home that %s breaks', (target) => {
    const home = new TestHome(FILES);
    expect(filesWith(home, '0.1.1')).toEqual([0, []]);
    expect(filesWith(home, target)).toEqual([
      1,
      Object.keys(FILES)
        .map((name) => home.path(name))
        .toSorted(),
    ]);
  });

  it('does not take the packages of the installed release for those of the target', () => {
    const files = { [PRESET]: "- name: '~agent-presets'\n" };
    expect(problemsIn(homeOn(PTC_ERA, files, { target: '0.1.7' }))).toContainEqual(
      expect.stringMatching(/outdated .*agent-presets/),
    );
  });
});
