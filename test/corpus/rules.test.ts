import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { sourceOf } from '../../server/src/yaml/nodes';
import { PATCH, PRESET, TestHome } from '../support/home';
import { DSH, SHARED } from '../support/places';
import { seriousIn } from '../support/verdicts';

const CORPUS = join(SHARED, 'corpus');
const SHIPPED = join(DSH, 'node_modules/@deepseek-ai/dsh/config/agent-presets');

const messagesIn = (home) => seriousIn(home).map(({ line, message }) => `${line} ${message}`);

/** A folder's files, as they would lie in a home as the preset "mine". */
const asPreset = (folder) =>
  Object.fromEntries(
    globSync('**', { cwd: folder }).map((name) => [join(dirname(PRESET), name), readFileSync(join(folder, name))]),
  );

describe("DSH's own presets have no error or warning", () => {
  it.each(['standard', 'code', 'minimal', 'cordis'])('a copy of %s, on each platform', (id) => {
    for (const platform of ['linux', 'darwin', 'win32'])
      expect(messagesIn(TestHome.withDsh(asPreset(join(SHIPPED, id)), { platform }))).toEqual([]);
  });

  it.each(['ptc', 'minimal', 'cordis'])('%s of 0.1.3-alpha.2', (id) => {
    const home = new TestHome(asPreset(join(SHARED, 'upstream/ptc-era', id)), { target: '0.1.3-alpha.2' });
    expect(messagesIn(home)).toEqual([]);
  });

  it.each(['ptc', 'minimal', 'cordis'])('%s of 0.1.7-rc.2, under another id', (id) => {
    const text = readFileSync(join(SHARED, `upstream/declarative-era/${id}.patch.yml`), 'utf8');
    const mine = text.replace(`id: preset-${id}`, 'id: preset-mine').replace(`id: ${id}\n`, 'id: mine\n');
    const home = new TestHome({ [PATCH]: mine }, { target: '0.1.7-rc.2' });
    expect(home.model.require('mine').mount.running.length).toBeGreaterThan(2);
    expect(messagesIn(home)).toEqual([]);
  });
});

describe("other people's files", () => {
  const { workspace } = TestHome.withDsh();
  const findings = globSync('*/**/*.{yml,md}', { cwd: CORPUS, dot: true })
    .toSorted()
    .flatMap((name) => workspace.findings(join(CORPUS, name)).map((finding) => ({ ...finding, name })))
    .filter(({ severity }) => severity === 'error' || severity === 'warning');

  const isLeftOut = ({ rule, at, name }) =>
    rule === 'module-not-found' && at.value.startsWith('.') && !existsSync(join(CORPUS, dirname(name), at.value));

  it('have no error but for the files that the corpus leaves out', () => {
    const errors = findings.filter(({ severity }) => severity === 'error');
    expect(errors.length).toBeGreaterThan(50);
    expect(errors.filter((error) => !isLeftOut(error)).map(({ name, message }) => `${name} ${message}`)).toEqual([]);
  });

  it('have only warnings that their authors would want', () => {
    const warnings = findings.filter((finding) => finding.severity === 'warning' && !isLeftOut(finding));
    const summary = warnings.map(({ name, rule, at }) => `${name.split('+')[0]} ${rule} ${sourceOf(at).slice(0, 30)}`);
    expect(summary).toEqual([
      'hust-open-atom-club patch-drops-keys config',
      // In a bundle's patch `baseUrl` is the profile, although this one's comment says that it is the package.
      expect.stringMatching(/^linxichen skill-unreachable !!js /),
      'ruler770525 config-unknown-key reasoningEffort',
      'ruler770525 config-unknown-key reasoningEffort',
      expect.stringMatching(/^yjh051108 yaml-syntax /),
    ]);
  });
});
