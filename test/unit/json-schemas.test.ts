import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { getLanguageService } from 'yaml-language-server';
import { generateJsonSchemas } from '../../scripts/releases/json-schemas';
import { expand } from '../support/home';
import { ROOT } from '../support/places';

const SCHEMAS = ['agent.cordis', 'cordis.patch', 'preset', 'settings', 'skill'];

// Set up as a user of another editor would: one schema for each file name, and the `!!js` tag.
const service = getLanguageService({
  schemaRequestService: async (uri) => readFileSync(fileURLToPath(uri), 'utf8'),
  workspaceContext: { resolveRelativePath: (path, base) => new URL(path, base).href },
});
service.configure({
  validate: true,
  completion: true,
  hover: true,
  customTags: ['tag:yaml.org,2002:js scalar'],
  schemas: SCHEMAS.map((name) => ({
    uri: pathToFileURL(join(ROOT, 'schemas', `${name}.schema.json`)).href,
    fileMatch: [`${name}.yml`],
  })),
});

let count = 0;
const documentOf = (schema, text) => TextDocument.create(`file:///${++count}/${schema}.yml`, 'yaml', 0, expand(text));

async function marked(schema, text) {
  const document = documentOf(schema, text);
  return (await service.doValidation(document, false)).map(({ range }) => document.getText(range));
}

async function offered(schema, text) {
  const document = documentOf(schema, text);
  const { items } = await service.doComplete(document, document.positionAt(document.getText().length), false);
  return items.map(({ label }) => label);
}

describe('schemas/ in plain yaml-language-server', () => {
  const GROUP = `- name: cordis:group
  group: true
  disabled: !!js process.platform === 'win32'
  isolate: { planMode: true }
  config:
    - name: '~tool-web'
      config: { fetch: true, searchTimeoutMs: !!js Number(process.env.WAIT) }
    - name: ./mine.mjs
      config: { anything: 1 }
`;

  it.each([
    ['agent.cordis', GROUP, 'fetch: true', 'fetch: maybe', 'maybe'],
    ['agent.cordis', GROUP, 'fetch:', 'fech:', 'fech'],
    ['agent.cordis', GROUP, 'disabled:', 'disable:', 'disable'],
    [
      'cordis.patch',
      "- id: hmr\n  disabled: true\n- insert:\n    - { name: '~persona', config: { prefix: Hi } }\n",
      'Hi',
      '[1]',
      '[1]',
    ],
    ['preset', 'name: Mine\norder: 3\n', '3', 'first', 'first'],
    ['settings', 'agent-presets:\n  default: mine\n', 'mine', '7', '7'],
    ['skill', 'name: notes\ndescription: Take notes.\nlicense: MIT\n', 'notes', 'My Notes', 'My Notes'],
  ])('%s accepts a good file and marks a mistake in it (%#)', async (schema, text, right, wrong, expected) => {
    expect(await marked(schema, text)).toEqual([]);
    expect(await marked(schema, text.replace(right, wrong))).toEqual([expected]);
  });

  it('completes package names and their keys', async () => {
    expect(await offered('agent.cordis', '- name: ')).toContainEqual(
      expect.stringContaining('@deepseek-ai/dsh-tool-web'),
    );
    const keys = await offered('agent.cordis', "- name: '~tool-web'\n  config:\n    ");
    expect(keys).toContain('searchTimeoutMs');
    expect(keys).not.toContain('customSkillDirs');
  });
});

it('schemas/ equals the output of generateJsonSchemas', () => {
  const generated = generateJsonSchemas();
  expect(readdirSync(join(ROOT, 'schemas')).toSorted()).toEqual(Object.keys(generated).toSorted());
  for (const [name, text] of Object.entries(generated))
    expect(JSON.parse(readFileSync(join(ROOT, 'schemas', name), 'utf8')), name).toEqual(JSON.parse(text));
});
