import { cpSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { renderBlock } from '../../server/src/yaml/render';
import { PATCH, PRESET, TestHome } from '../support/home';
import { askDsh } from '../support/oracle';

const FOLDER = '.agent-presets/mine';
const FILES = {
  [PRESET]: `- id: greeting
  name: ./lib/greeting.js
  config:
    file: !!js baseUrl + 'greeting.txt'
- id: skill-filesystem
  name: '~skill-filesystem'
  config:
    customSkillDirs:
      - !!js process.getBuiltinModule('node:url').fileURLToPath(new URL('skills/', baseUrl))
- id: tool-skill
  name: '~tool-skill'
`,
  [`${FOLDER}/lib/greeting.js`]: `exports.inject = ['systemPrompt'];
exports.apply = (ctx, { file }) => {
  ctx.systemPrompt.section({ name: 'greeting', order: 1, text: require('node:fs').readFileSync(new URL(file), 'utf8') });
};
`,
  [`${FOLDER}/greeting.txt`]: 'Good morning.',
  [`${FOLDER}/skills/notes/SKILL.md`]: '---\nname: notes\ndescription: Take notes.\n---\n',
  'settings.yaml': 'agent-presets:\n  default: mine\n',
  [PATCH]: '- id: tools\n  config: { mode: code }\n',
};

const WORKS = { skills: ['notes'], prompt: expect.stringContaining('Good morning.') };

describe('the real DSH 0.1.0', () => {
  it('starts in a home that was migrated ahead, and still runs the original', async () => {
    const home = TestHome.withDsh(FILES);
    expect(home.cli('migrate', '--all', '--to', '0.1.7').stdout).toContain('migrate again after the upgrade');
    expect(home.cli('check').status).toBe(0);
    const { boot, presets } = await askDsh(home.directory, ['@default']);
    expect(boot.error).toBeUndefined();
    expect(boot.rows.find(({ id }) => id === 'preset-mine').state).toBe('disabled');
    expect(presets).toMatchObject([WORKS]);
  });

  it('turns the declaration on once the package that reads it can be found', async () => {
    const stub = 'profiles/web/node_modules/@deepseek-ai/dsh-agent-preset';
    const home = TestHome.withDsh({
      [PRESET]: '[]',
      [`${stub}/package.json`]: '{}',
      [`${stub}/index.js`]: 'exports.apply = () => {};',
    });
    await home.run('migrate', { preset: 'mine', to: '0.1.7' });
    const { boot } = await askDsh(home.directory, []);
    expect(boot.rows.find(({ id }) => id === 'preset-mine')).toMatchObject({ state: 'active', config: { id: 'mine' } });
  });

  // A declared row resolves from the profile's folder. So does any row, once that folder is made a preset.
  it("finds the files of a declaration and of a bundle from the profile's folder", async () => {
    const home = TestHome.withDsh(FILES);
    const bundle = 'profiles/web/node_modules/dsh-preset-mine';
    await home.run('exportBundle', { preset: 'mine', folder: home.path(bundle) });
    await home.run('migrate', { preset: 'mine', to: '0.1.7' });
    const judged = new TestHome();
    for (const [id, patch] of Object.entries({ declared: PATCH, bundled: `${bundle}/cordis.patch.yml` })) {
      const entries = home.workspace.files.read(home.path(patch)).yaml.root.value;
      cpSync(home.path('profiles/web'), judged.path(`.agent-presets/${id}`), { recursive: true });
      judged.write(
        `.agent-presets/${id}/agent.cordis.yml`,
        renderBlock(entries.find(({ insert }) => insert).insert[0].config.plugins),
      );
    }
    expect((await askDsh(judged.directory, ['declared', 'bundled'])).presets).toMatchObject([WORKS, WORKS]);
  });
});
