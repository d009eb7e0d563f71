import { describe, expect, it } from 'vitest';
import { loadSnapshot } from '../../server/src/disk/snapshots';
import { getFeatures } from '../../server/src/release/features';
import { MIGRATIONS } from '../../server/src/release/migrations';
import { KNOWN_RELEASES } from '../../server/src/release/versions';
import { renderBlock } from '../../server/src/yaml/render';
import { installed } from '../support/companions';
import { done, PERSONA, refused } from '../support/forms';
import { expand, PATCH, PRESET, TestHome } from '../support/home';
import { declaration } from '../support/later-release';
import { SNAPSHOTS } from '../support/places';

const OLD_PERSONA = PERSONA.replace('prefix:', 'text:');

/** A home whose preset `mine` has `rows`, in the storage form of `target`, and the file that holds them. */
function createHome(target, rows) {
  const [file, text] = getFeatures(target).declaredPresets ? [PATCH, declaration('mine', rows)] : [PRESET, rows];
  return [new TestHome({ [file]: text }, { target }), file];
}

const EDITS = {
  migrate: (home) => home.run('migrate', { preset: 'mine', from: '0.1.0-rc.7', to: home.options.target }),
  fixAll: (home, file) => home.run('fixAll', { paths: [home.path(file)] }),
};

describe.each(Object.entries(EDITS))('%s', (_name, edit) => {
  /** A row for each plugin that a migration renames, splits or gives a new sibling. */
  const oldRows = MIGRATIONS.flatMap(({ kind, plugin, beside, key, by }) => {
    if (kind === 'plugin-split')
      return ['code', ...Object.keys(by)].map((value) => ({ name: plugin, config: { [key]: value } }));
    return kind === 'plugin-renamed' ? { name: plugin } : kind === 'row-needed' ? { name: beside } : [];
  }).map((row, index) => ({ id: `row-${index}`, ...row }));

  it.each(KNOWN_RELEASES)('writes no package that the catalog of %s lacks', async (target) => {
    const [home, file] = createHome(target, `${renderBlock(oldRows)}\n`);
    const { status } = await edit(home, file);
    const { plugins } = loadSnapshot(SNAPSHOTS, target).catalog;
    const written = home.model
      .require('mine')
      .mount.instances.filter(({ row }) => !row.isGroup && oldRows.find(({ id }) => id === row.id)?.name !== row.name)
      .map(({ row }) => row.name);
    expect(status).toMatch(/^(done|unchanged)$/);
    expect(written.filter((name) => !plugins[name])).toEqual([]);
    if (getFeatures(target).declaredPresets) expect(written.length).toBeGreaterThan(2);
  });

  it.each([
    ['0.2.1-rc.5', true],
    ['0.2.2-alpha.2', false],
  ])('on %s keeps tool-subagent-control/list-agents: %s', async (target, isKept) => {
    const rows = "- name: '~tool-subagent-control'\n- name: '~tool-subagent-control/list-agents'\n";
    const [home, file] = createHome(target, rows);
    await edit(home, file);
    expect(home.read(file).includes('list-agents')).toBe(isKept);
  });
});

describe('check ID', () => {
  const createTwoPresets = () =>
    new TestHome(
      {
        [PATCH]: declaration('first', OLD_PERSONA) + declaration('second', OLD_PERSONA) + declaration('sound', PERSONA),
      },
      { target: '0.4.0-rc.2' },
    );
  const countErrors = (home, ...args) => {
    const { status, stdout } = home.cli('check', ...args, '--format', 'json');
    return [status, JSON.parse(stdout).length];
  };

  it('reports only that preset', () => {
    const home = createTwoPresets();
    expect(countErrors(home, 'sound')).toEqual([0, 0]);
    expect(countErrors(home, 'second')).toEqual([1, 1]);
    expect(countErrors(home, 'sound', home.path(PATCH))).toEqual([1, 2]);
  });

  it('with --fix changes only that preset', () => {
    const home = createTwoPresets();
    expect(home.cli('check', 'second', '--fix').status).toBe(0);
    expect(home.read(PATCH)).toBe(
      expand(declaration('first', OLD_PERSONA) + declaration('second', PERSONA) + declaration('sound', PERSONA)),
    );
  });
});

it('check --fix reports a file in node_modules and does not change it', () => {
  const files = installed('theirs', declaration('theirs', OLD_PERSONA));
  const home = new TestHome({ ...files, [PATCH]: declaration('mine', OLD_PERSONA) }, { target: '0.4.0-rc.2' });
  const bundlePatch = 'profiles/web/node_modules/theirs/cordis.patch.yml';
  for (const args of [[], ['theirs'], [bundlePatch]]) {
    const { status, stdout } = home.cli('check', ...args, '--fix');
    expect([status, stdout]).toEqual([1, expect.stringContaining('renamed "text" to "prefix"')]);
    expect(home.read(bundlePatch)).toBe(expand(files[bundlePatch]));
  }
  expect(home.read(PATCH)).toBe(expand(declaration('mine', PERSONA)));
});

describe('setDefault', () => {
  const createHomeWith = (availability, entries = '') =>
    new TestHome({ [PATCH]: declaration('mine', PERSONA, { availability }) + entries }, { target: '0.4.1-alpha.2' });

  it.each([
    ['mine', 'hidden'],
    ['mine', 'legacy'],
    ['minimal', 'hidden'],
    ['standard', 'legacy'],
  ])('refuses %s, which is %s', async (preset, availability) => {
    expect(await refused(createHomeWith(availability), 'setDefault', { preset })).toContain(
      `skips "${preset}" as the default`,
    );
  });

  it('accepts a legacy preset where legacyEnabled is true', async () => {
    const home = createHomeWith(
      'legacy',
      '- { id: agent-preset-registry, config: { default: ptc, legacyEnabled: true } }\n',
    );
    await done(home, 'setDefault', { preset: 'mine' });
    expect(home.model.defaultId).toBe('mine');
  });
});
