import { renderBlock } from '../../server/src/yaml/render';
import { PATCH } from './home';
import { DECLARATIVE_ERA, declaration, homeOn } from './later-release';

// Neither plugin can be installed here, so these stand in: packages with the rows that the contract gives, and no code.

export const PLUGIN = '@knopki/dsh-prompt-profiles';
export const CODEX = 'dsh-plugin-codex-coding';

const rowOf = (kind, name, config) => {
  const id = `prompt-${kind}-${name}`;
  return { id, name: `${PLUGIN}/${kind}`, config: { id, title: name[0].toUpperCase() + name.slice(1), ...config } };
};

export const section = (name, body = `Text of ${name}.`, config = {}) => rowOf('section', name, { body, ...config });

/** Each reference is `[name, order, scope]`. */
export const profile = (name, ...references) =>
  rowOf('profile', name, {
    sections: references.map(([id, order, scope]) => ({ id: `prompt-section-${id}`, order, scope })),
  });

export const mainRow = (config) => ({
  id: 'prompt-profiles',
  name: PLUGIN,
  config: { default: '', lastByWorkspace: {}, ...config },
});

export const override = (row, config) => ({ ...row, config: { ...row.config, ...config } });
export const inserts = (...rows) => rows.map((row) => ({ insert: [row] }));
export const patchOf = (...entries) => `${renderBlock(entries.flat())}\n`;

/** The files of a `web` profile that has a bundle with this patch. */
export const installed = (name, patch) => ({
  'profiles/web/package.json': JSON.stringify({
    dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app', name] } },
  }),
  [`profiles/web/node_modules/${name}/package.json`]: JSON.stringify({
    name,
    version: '1.0.0',
    dsh: { bundle: { patch: './cordis.patch.yml' } },
  }),
  [`profiles/web/node_modules/${name}/cordis.patch.yml`]: patch,
});

export const promptFiles = (patch, bundled = []) => ({
  ...installed(PLUGIN, patchOf(inserts({ id: 'prompt-profiles', name: PLUGIN }, ...bundled))),
  ...(patch !== undefined && { [PATCH]: patch }),
});

/** A home with the prompt-profiles plugin. `bundled` are more rows of its bundle. */
export const promptHome = (patch, { bundled, files, options } = {}) =>
  homeOn(DECLARATIVE_ERA, { ...promptFiles(patch, bundled), ...files }, options);

/** DSH's list of workspaces, from ids to folders. */
export const workspaceList = (paths) => ({
  'storages/workspace.json': JSON.stringify({
    unit: { name: 'workspace', version: 2 },
    tables: {
      workspaces: Object.fromEntries(
        Object.entries(paths).map(([id, path]) => [id, { path, title: path.split(/[\\/]/).at(-1) }]),
      ),
    },
  }),
});

/** Each section is `[name, order, text]`. */
export const sealed = (session, ...sections) => ({
  [`storages/prompt_profiles/sessions/${session}.json`]: JSON.stringify({
    version: 1,
    record: { sections: sections.map(([name, order, text]) => ({ id: `prompt-section-${name}`, order, text })) },
  }),
});

const CODING_ROWS = `- { id: persona, name: '~persona', config: { prefix: 'You write code with {{model}}.' } }
- { id: agent-instructions, name: '~agent-instructions', config: { maxBytes: 65536 } }
- { id: tool-bash, name: '~tool-bash', disabled: !!js process.platform === 'win32' }
- { id: tool-pwsh, name: '~tool-pwsh', disabled: !!js process.platform !== 'win32' }
- { id: tool-fs, name: '~tool-fs' }
- { id: tool-fs-search, name: '~tool-fs-search', config: { sampleOverCapGlobResults: false } }
- { id: tool-jobs, name: '~tool-jobs' }
- { id: tool-todo, name: '~tool-todo', config: { allowParallelInProgress: false } }
- { id: tool-web, name: '~tool-web', config: { fetch: true } }
- { id: skill-filesystem, name: '~skill-filesystem' }
- { id: tool-skill, name: '~tool-skill' }
- { id: ${CODEX}-preset, name: ${CODEX}/preset }
- id: compaction
  name: cordis:group
  group: true
  isolate: { compaction: true, toolResultPruner: true }
  config:
    - { id: compaction-basic, name: '~compaction-basic', config: { auto: false } }
    - { id: command-compact, name: '~command-compact' }
    - { id: tool-result-pruner, name: '~compaction-tool-result-pruner' }
`;

export const codexFiles = (patch) => ({
  ...installed(
    CODEX,
    patchOf(inserts({ id: CODEX, name: CODEX })) +
      declaration('coding', CODING_ROWS, { name: 'Codex Coding', order: 5 }),
  ),
  ...(patch !== undefined && { [PATCH]: patch }),
});

export const codexHome = (patch, files = {}) => homeOn('0.2.1-rc.5', { ...codexFiles(patch), ...files });
