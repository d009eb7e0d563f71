import { beforeAll, describe, expect, it } from 'vitest';
import { preview } from '../../server/src/features/preview/preview';
import { isSent } from '../../server/src/features/preview/types';
import { keysOf } from '../../server/src/schema/schema';
import { queryDsh } from '../support/declared-oracle.mjs';
import { PATCH, TestHome } from '../support/home';
import { DECLARING_INSTALLATIONS, openHome } from '../support/installations';
import { declaration } from '../support/later-release';

const row = (name, config) => `- name: '~${name}'\n${config ? `  config: ${config}\n` : ''}`;
const PERSONA = row('persona', '{ prefix: You review code. }');
const SEARCH = row('tool-fs-search', '{ sampleOverCapGlobResults: false }');

/** Each has the plugin and key that a release needs for it, and its rows. */
const VARIANTS = {
  'search-alone': ['tool-fs-search', 'globMaxResults', SEARCH],
  'web-without-fetch': ['tool-web', 'fetch', row('tool-web', '{ fetch: false }')],
  'read-only': ['tool-fs', 'write', row('tool-fs', '{ write: false, edit: false }') + SEARCH],
  'no-write': ['tool-fs', 'write', row('tool-fs', '{ write: false }')],
  'no-edit': ['tool-fs', 'write', row('tool-fs', '{ edit: false, readImage: false }')],
  'patch-only': [
    'tool-fs',
    'applyPatch',
    row('tool-fs', '{ read: false, edit: false, write: false, applyPatch: true }'),
  ],
  allowed: [
    'tool-registry-native',
    'allow',
    row('tool-registry-native', '{ allow: [read, grep] }') + row('tool-fs') + SEARCH,
  ],
  'allow-none': ['tool-registry-native', 'allow', row('tool-registry-native', '{ allow: [] }') + row('tool-fs')],
};

/** The only section that names the port of the run, in the releases where it does. */
const WEB_SURFACE = 'app:web-surface';

describe.each(DECLARING_INSTALLATIONS)('on DSH $version', (installation) => {
  const { release, catalog } = new TestHome({}, { installation: installation.directory }).model.setup;
  const variants = Object.entries(VARIANTS).filter(
    ([, [name, key]]) => key in keysOf(catalog.plugins[`@deepseek-ai/dsh-${name}`]?.config),
  );
  const files = { [PATCH]: variants.map(([id, [, , rows]]) => declaration(id, PERSONA + rows)).join('') };
  const ids = [...release.shippedIds, ...variants.map(([id]) => id)];
  let home;
  let answer;
  beforeAll(async () => {
    home = await openHome(installation, files);
    answer = await queryDsh({ dsh: installation.directory, home: home.directory, presetIds: ids });
  });
  const getRequest = (id) => answer.presets.find((preset) => preset.id === id).request;
  const getPreview = ({ model }, id) => preview(model, model.require(id), { variables: { cwd: '$CWD' } });
  const listDirectTools = ({ tools }) =>
    tools
      .filter(({ isDirect, isSure }) => isDirect && isSure)
      .map(({ name }) => name)
      .toSorted();

  it.each(ids)('the instant preview of %s equals the request that the model gets', (id) => {
    const { system, tools = [] } = getRequest(id);
    const result = getPreview(home, id);
    expect(listDirectTools(result)).toEqual(tools.map(({ name }) => name).toSorted());
    expect(
      result.tools
        .filter(({ isDirect }) => isDirect)
        .map(({ name, description }) => [name, description])
        .toSorted(),
    ).toEqual(tools.map(({ name, description }) => [name, description]).toSorted());
    const surface = answer.presets
      .find((preset) => preset.id === id)
      .sections.find(({ name }) => name === WEB_SURFACE)?.text;
    const texts = result.sections
      .filter(isSent)
      .map(({ name, text }) => text ?? (name === WEB_SURFACE ? surface : `unknown: ${name}`));
    expect(texts.join('\n\n')).toBe(system);
  });

  it.each(variants.map(([id]) => id))('the snapshot alone gives the tools and section names of %s', (id) => {
    const [actual, expected] = [new TestHome(files, { target: installation.version }), home].map((item) =>
      getPreview(item, id),
    );
    expect(listDirectTools(actual)).toEqual((getRequest(id).tools ?? []).map(({ name }) => name).toSorted());
    expect(actual.sections.map(({ name }) => name)).toEqual(expected.sections.map(({ name }) => name));
  });

  it('verify gives the text and tools of the request in Code Mode', async () => {
    const { ok, exact, remarks } = await home.workspace.verify('ptc');
    expect({ ok, remarks }).toEqual({ ok: true, remarks: [] });
    expect(listDirectTools(exact)).toEqual(['run_code']);
    expect(exact.tools.map(({ name }) => name).toSorted()).toEqual(
      getPreview(home, 'ptc')
        .tools.map(({ name }) => name)
        .toSorted(),
    );
    expect(getRequest('ptc').system).toContain(exact.sections.find(({ name }) => name === 'tools:sdk').text);
  });
});
