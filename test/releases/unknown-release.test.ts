import { cpSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { preview } from '../../server/src/features/preview/preview';
import { getReleaseLine } from '../../server/src/release/versions';
import { Workspace } from '../../server/src/workspace/workspace';
import { done } from '../support/forms';
import { scratchFolder, TestHome } from '../support/home';
import { DECLARING_INSTALLATIONS } from '../support/installations';
import { ROOT, SNAPSHOTS, WORKER } from '../support/places';
import { seriousIn } from '../support/verdicts';

// What users get on the day that DSH releases: the newest installation, without the snapshots of its line.
describe.each(DECLARING_INSTALLATIONS.slice(-1))('DSH $version without a snapshot', ({ directory, version }) => {
  let home;
  beforeAll(() => {
    const product = scratchFolder();
    mkdirSync(join(product, 'dist'));
    for (const path of [WORKER, join(ROOT, 'dist/package.json')]) cpSync(path, join(product, 'dist', basename(path)));
    const filter = (path) => !basename(path).startsWith(`${getReleaseLine(version)}-`);
    cpSync(SNAPSHOTS, join(product, 'data/releases'), { recursive: true, filter });
    for (const name of ['XDG_CACHE_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, join(product, 'cache'));
    home = new TestHome({}, { installation: directory, platform: undefined });
    home.workspace = new Workspace(home.options, join(product, 'dist/probe.js'), {
      env: {},
      userHome: home.path('user'),
    });
  });

  it('is approximated, with a notice, until it has been introspected', async () => {
    expect(home.workspace.status.approximatedBy).toBeDefined();
    await home.workspace.learn();
    expect(home.workspace.status).toMatchObject({
      approximatedBy: undefined,
      knowledge: { state: 'learned', notes: [] },
    });
  });

  it('checks, previews and verifies a copy of each built-in preset', async () => {
    const { shippedIds } = home.model.setup.release;
    expect(shippedIds.length).toBeGreaterThan(3);
    for (const from of shippedIds) {
      const id = `copy-of-${from}`;
      await done(home, 'createPreset', { id, from });
      expect(seriousIn(home).map(({ message }) => message)).toEqual([]);
      const { ok, remarks, exact } = await home.workspace.verify(id);
      expect({ id, ok, remarks }).toEqual({ id, ok: true, remarks: [] });
      const instant = preview(home.model, home.model.require(id), { variables: exact.variables });
      const summarize = ({ sections, tools }) => ({
        sections: sections
          .filter(({ status, name }) => status === 'sent' && name !== 'app:web-surface')
          .map(({ name, text }) => [name, text]),
        tools: tools.map(({ name, isDirect }) => `${name} ${isDirect}`).toSorted(),
      });
      expect(summarize(instant)).toEqual(summarize(exact));
    }
  });
});
