import { beforeAll, describe, expect, it } from 'vitest';
import { findUserInstallation, provideExampleHome } from '../../scripts/tools/example-home';
import { findingsOf } from '../../server/src/features/preset-summary';
import { homeFiles } from '../../server/src/model/home/authored-files';
import { Workspace } from '../../server/src/workspace/workspace';
import { scratchFolder } from '../support/home';
import { INSTALLATIONS } from '../support/installations';
import { WORKER } from '../support/places';

describe.each(INSTALLATIONS)('$version', ({ version, directory }) => {
  let workspace;
  const listRules = (id) =>
    findingsOf(workspace.home(), workspace.home().require(id))
      .filter(({ severity }) => severity === 'error' || severity === 'warning')
      .map(({ rule }) => rule);
  const verifyPreset = (id) => workspace.verify(id, { timeoutMs: 120_000 });

  beforeAll(async () => {
    const machine = { env: { DSH_INSTALL_DIR: directory }, userHome: scratchFolder() };
    const installation = findUserInstallation(machine);
    expect(installation.version).toBe(version);
    workspace = new Workspace({ home: await provideExampleHome(scratchFolder(), installation) }, WORKER, machine);
    await workspace.learn();
  });

  it.each(['reviewer', 'writer'])('the example %s has no error or warning, and DSH mounts it', async (id) => {
    expect(listRules(id)).toEqual([]);
    const { ok, remarks, exact } = await verifyPreset(id);
    expect({ ok, remarks }).toEqual({ ok: true, remarks: [] });
    expect(exact.skills.some(({ name }) => name === 'review-diff')).toBe(id === 'reviewer');
  });

  it('the example mend-me has four problems, and DSH mounts it after their quick fixes', async () => {
    expect(listRules('mend-me')).toEqual([
      'prompt-variable',
      'module-not-found',
      'js-tag-missing',
      'service-not-isolated',
    ]);
    await workspace.perform({ operation: { name: 'fixAll', args: { paths: homeFiles(workspace.home()) } } });
    expect(listRules('mend-me')).toEqual([]);
    expect(await verifyPreset('mend-me')).toMatchObject({ ok: true });
  });
});
