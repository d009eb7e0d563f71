import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { LiveFiles } from '../../server/src/disk/live-files';
import { flatten, rowsIn } from '../../server/src/model/rows/row';
import { findingsIn } from '../../server/src/rules/check-file';
import { contains, get } from '../../server/src/yaml/nodes';
import { TestHome } from '../support/home';
import { askDsh } from '../support/oracle';
import { DSH, SHARED } from '../support/places';

const FOLDERS = globSync('corpus/**/agent.cordis.yml', { cwd: SHARED, absolute: true, dot: true })
  .toSorted()
  .map(dirname);
const IDS = FOLDERS.map((folder, index) => `${index}-${basename(folder).replaceAll(/[^a-z0-9]/g, '')}`);

/** The corpus has no plugin files, so each that a row names gets an empty one. */
function homeWithCorpus() {
  const home = TestHome.withDsh();
  for (const [index, folder] of FOLDERS.entries()) {
    for (const name of globSync('**', { cwd: folder }))
      home.write(join('.agent-presets', IDS[index], name), readFileSync(join(folder, name)));
  }
  for (const id of IDS) {
    for (const { name } of flatten(home.model.preset(id).rows())) {
      const path = join('.agent-presets', id, name?.replace(/\?.*/, '') ?? '');
      if (name?.startsWith('./') && !existsSync(home.path(path))) home.write(path, 'export function apply() {}\n');
    }
  }
  return home;
}

const commentsIn = (text) =>
  text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => line.startsWith('#'));

function errorsOf(model, id) {
  const { file, list } = model.preset(id);
  return findingsIn(model, file.path).filter(({ severity, at }) => severity === 'error' && contains(list, at));
}

describe.each(['0.1.5', '0.1.7', '0.2.2'])('the corpus, migrated to %s', (to) => {
  it('has no new error that was not named, keeps its comments and files, and stays as it is', async () => {
    const home = homeWithCorpus();
    const original = home.snapshot();
    const before = IDS.map((id) => ({
      id,
      errors: errorsOf(home.model, id).map(({ rule }) => rule),
      text: home.model.preset(id).file.text,
    }));
    const { status, undecided } = await home.run('migrate', { to });
    expect([status, IDS.length > 40]).toEqual(['done', true]);

    const after = home.workspace.homeFor({ release: to });
    for (const { id, errors, text } of before) {
      const named = undecided.filter((line) => line.startsWith(`${id}: `));
      const isNamed = ({ message }) => named.some((line) => line.includes(message.split('. ')[0]));
      expect(
        errorsOf(after, id).filter((error) => !errors.includes(error.rule) && !isNamed(error)),
        id,
      ).toEqual([]);
      const { mount, file } = after.preset(id);
      expect(
        mount.instances.filter(({ row, module }) => row.name.startsWith('./') && module.kind !== 'file'),
        id,
      ).toEqual([]);
      const comments = new Set(commentsIn(file.text));
      expect(
        commentsIn(text).filter((comment) => !comments.has(comment)),
        id,
      ).toEqual([]);
    }
    expect((await home.run('migrate', { to })).status).toBe('unchanged');
    // Only the boot: no preset is mounted, so nothing from the corpus runs.
    expect((await askDsh(home.directory, [])).boot.error).toBeUndefined();
    await home.run('undo');
    expect(home.snapshot()).toEqual(original);
  });
});

describe("DSH 0.1.0's own presets, migrated", () => {
  const files = new LiveFiles();
  const upstream = (path) => files.read(join(SHARED, 'upstream', path)).yaml.root;
  const LATER = {
    '0.1.3-alpha.2': (id) => upstream(`ptc-era/${id}/agent.cordis.yml`),
    '0.1.7-rc.2': (id) => get(upstream(`declarative-era/${id}.patch.yml`), 0, 'insert', 0, 'config', 'plugins'),
  };
  // What upstream chose to add to its presets, or to take out. None of it is a rename.
  const ADDED = /^(persona suffix|tool-subagent modelSelectionSettings|present .*|tool-plugin-manager .*)$/;
  const DROPPED = /^(filesystem|fs-local|str-replace-editor) /;
  /** Every row's id and package, each key of its config, and the one value that was renamed. */
  const factsOf = (list) =>
    flatten(rowsIn(list)).flatMap((row) => [
      `${row.id} ${row.name}`,
      ...Object.entries(row.isGroup ? {} : (row.get('config')?.value ?? {})).map(
        ([key, value]) => `${row.id} ${key}${key === 'mode' ? `=${value}` : ''}`,
      ),
    ]);

  it.each(
    Object.keys(LATER).flatMap((to) => [
      ['code', 'ptc', to],
      ['cordis', 'cordis', to],
      ['minimal', 'minimal', to],
    ]),
  )('%s agrees with %s of %s', async (from, id, to) => {
    const home = TestHome.withDsh();
    cpSync(join(DSH, 'node_modules/@deepseek-ai/dsh/config/agent-presets', from), home.path('.agent-presets/mine'), {
      recursive: true,
    });
    home.workspace.files.refresh([home.directory]);
    const before = factsOf(home.model.preset('mine').list);
    await home.run('migrate', { preset: 'mine', to });
    const ours = factsOf(home.workspace.homeFor({ release: to }).preset('mine').list);
    const theirs = factsOf(LATER[to](id));
    expect(ours).not.toEqual(before);
    expect(ours.filter((fact) => !theirs.includes(fact) && !DROPPED.test(fact))).toEqual([]);
    expect(theirs.filter((fact) => !ours.includes(fact) && !ADDED.test(fact))).toEqual([]);
  });
});
