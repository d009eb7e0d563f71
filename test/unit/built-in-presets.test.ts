import { expect, it } from 'vitest';
import { KNOWN_RELEASES } from '../../server/src/release/versions';
import { QUERIES } from '../../server/src/workspace/queries';
import { PERSONA } from '../support/forms';
import { PATCH, PRESET, TestHome } from '../support/home';
import { declaration, homeOn } from '../support/later-release';

const DECLARATIONS = ['hidden', 'legacy']
  .map((availability) => declaration(`my-${availability}`, PERSONA, { availability }))
  .join('');
const ENABLE_LEGACY = '- id: agent-preset-registry\n  config: { default: ptc, legacyEnabled: true }\n';

it.each([
  ['0.4.0-rc.2', 'Standard mode', 'PTC mode'],
  ['0.4.1-alpha.2', 'Legacy mode', 'Agent Mode'],
])('the presets query on DSH %s names standard "%s" and ptc "%s"', (version, standard, ptc) => {
  const presets = QUERIES.presets(homeOn(version).workspace);
  expect(Object.fromEntries(presets.map(({ id, displayName }) => [id, displayName]))).toMatchObject({ standard, ptc });
});

it.each([
  ['0.4.0-rc.2', '', ['', '']],
  ['0.4.1-alpha.2', '', ['hidden', 'legacy']],
  ['0.4.1-alpha.2', ENABLE_LEGACY, ['hidden', '']],
])('the tree and list mark the presets that the picker omits: DSH %s, case %#', (target, rosterPatch, labels) => {
  const home = new TestHome({ [PATCH]: DECLARATIONS + rosterPatch }, { target });
  const items = QUERIES.tree(home.workspace, { view: 'presets' }).filter(({ subject }) => subject.preset);
  expect(items.map(({ description }) => description)).toEqual(labels);
  const lines = home.cli('list').stdout.trimEnd().split('\n');
  expect(lines.map((line) => /\((\w+)\)$/.exec(line)?.[1] ?? '')).toEqual(labels);
});

it('the preview query accepts every release that the releases query lists', () => {
  const { workspace } = new TestHome({ [PRESET]: PERSONA });
  const releases = QUERIES.releases();
  expect(releases).toContain(KNOWN_RELEASES.at(-1));
  expect(releases.map((release) => QUERIES.preview(workspace, { preset: 'mine', release }).release)).toEqual(releases);
});

it('the command line reports an approximated release on standard error', () => {
  const { stderr, stdout } = homeOn('9.0.0').cli('list', '--json');
  expect(stderr).toContain(`The data of DSH ${KNOWN_RELEASES.at(-1)} is used`);
  expect(JSON.parse(stdout)).not.toEqual([]);
});
