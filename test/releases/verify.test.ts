import { describe, expect, it } from 'vitest';
import { done, PERSONA } from '../support/forms';
import { PATCH, PRESET } from '../support/home';
import { INSTALLATIONS, openHome } from '../support/installations';
import { declaration } from '../support/later-release';

const MANIFEST = '{ "name": "plugins", "version": "1.0.0" }';

describe.each(INSTALLATIONS)('verify on DSH $version', (installation) => {
  const { declaresPresets, version } = installation;
  const [directory, prefix] = declaresPresets ? ['profiles/web/plugins', './plugins'] : ['.agent-presets/mine', '.'];
  const openWithPlugin = (code, options) => {
    const rows = `- id: local\n  name: ${prefix}/local.mjs\n`;
    const files = { [`${directory}/local.mjs`]: code, [`${directory}/package.json`]: MANIFEST };
    return openHome(
      installation,
      { ...files, ...(declaresPresets ? { [PATCH]: declaration('mine', rows) } : { [PRESET]: rows }) },
      options,
    );
  };

  it('reports a plugin that throws on its row', async () => {
    const home = await openWithPlugin('export function apply() { throw new Error("kaboom"); }');
    const { ok, phase, remarks } = await home.workspace.verify('mine');
    expect({ ok, phase }).toEqual({ ok: false, phase: 'mount' });
    expect(remarks).toMatchObject([{ severity: 'error', row: 'local', message: expect.stringContaining('kaboom') }]);
    expect(home.cli('verify', 'mine').status).toBe(1);
  });

  it('reports a fault that shows only in a turn', async () => {
    const home = await openWithPlugin(
      'export function apply(ctx) { ctx.on("agent/request", () => { throw new Error("late"); }); }',
    );
    expect(await home.workspace.verify('mine')).toMatchObject({ ok: false, phase: 'turn' });
  });

  it.runIf(declaresPresets)('runs the desktop profile', async () => {
    const home = await openHome(
      installation,
      { 'cordis.patch.yml': declaration('mine', PERSONA) },
      { profile: 'desktop' },
    );
    expect(await home.workspace.verify('mine')).toMatchObject({
      ok: true,
      exact: { text: expect.stringContaining('Hello.') },
    });
  });

  it.runIf(declaresPresets)('runs a migrated preset of 0.1.0 with a local plugin', async () => {
    const rows = [
      "- id: persona\n  name: '~persona'\n  config:\n    text: You review code. Your working directory is {{cwd}}.\n",
      "- id: code-mode\n  name: '~agent-tool-presentation'\n  config:\n    mode: code\n",
      "- id: control\n  name: '~tool-subagent-control'\n- id: list\n  name: '~tool-subagent-control/list-agents'\n",
      '- id: local\n  name: ./local.mjs\n',
    ];
    const home = await openHome(installation, {
      [PRESET]: rows.join(''),
      '.agent-presets/mine/local.mjs': 'export function apply() {}',
    });
    expect((await done(home, 'migrate', { preset: 'mine', to: version })).undecided).toEqual([]);
    const { ok, remarks, exact } = await home.workspace.verify('mine');
    expect({ ok, remarks }).toEqual({ ok: true, remarks: [] });
    expect(exact.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['run_code', 'list_agents']));
  });
});
