import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createPackageWithOptions } from '@electron/asar';
import { loadSnapshot } from '../../server/src/disk/snapshots';
import { isOlder } from '../../server/src/release/versions';
import { renderBlock } from '../../server/src/yaml/render';
import { scratchFolder, TestHome } from './home';
import { SNAPSHOTS } from './places';

// Fixtures for tests of edits and discovery: the directory layout of an installation, with the host rows of its snapshot
// and small presets of our own. They hold no plugin code and prove nothing about DSH; `test/releases/` does that.

export const PTC_ERA = '0.1.5-rc.2';
export const DECLARATIVE_ERA = '0.1.7-rc.2';
export const CREATOR_SKILLS = ['composing-presets', 'writing-plugins'];

const SCOPE = 'node_modules/@deepseek-ai';
const NAMES = { standard: 'Standard', ptc: 'PTC', minimal: 'Minimal', cordis: 'Creator' };

const FOLDER_SKILLS = `process.getBuiltinModule('node:url').fileURLToPath(new URL('skills/', baseUrl))`;
const PACKAGE_SKILLS =
  `process.getBuiltinModule('node:path').join(process.getBuiltinModule('node:path').dirname(` +
  `process.getBuiltinModule('node:module').createRequire(baseUrl).resolve('@deepseek-ai/dsh-agent-preset/package.json')), 'skills')`;

const row = (id, ...lines) => [`- id: ${id}`, `  name: '~${id}'`, ...lines.map((line) => `  ${line}`)].join('\n');
const indent = (text, width) => text.replaceAll(/^(?=.)/gm, ' '.repeat(width));

function shippedRows(id, version) {
  const has = (release) => !isOlder(version, release);
  const persona = row(
    'persona',
    'config:',
    `  ${has('0.1.3-alpha.2') ? 'prefix' : 'text'}: You are the ${NAMES[id]} agent, running on {{model}}.`,
    ...(id !== 'minimal' && has('0.1.3-alpha.2') && !has('0.2.1-alpha.2') ? ['  suffix: You work in {{cwd}}.'] : []),
  );
  const shells = [
    row('tool-bash', `disabled: !!js process.platform === 'win32'`),
    row('tool-pwsh', `disabled: !!js process.platform !== 'win32'`),
  ];
  if (id === 'minimal') return `${[persona, ...shells].join('\n')}\n`;

  const off = id === 'ptc' ? ['disabled: true'] : [];
  const engine = has('0.1.6-alpha.1')
    ? row('workflow-ptc', ...off, 'config: { provider: spawn }')
    : row('workflow-worker-thread', 'config: { provider: spawn }');
  const skillFolder = has('0.1.7-alpha.1') ? PACKAGE_SKILLS : FOLDER_SKILLS;
  const presentation = has('0.2.2-alpha.2')
    ? row('tool-executor-ptc')
    : `- id: tool-presentation\n  name: '~agent-tool-presentation'\n  config:\n    mode: ptc`;
  return `${[
    persona,
    ...shells,
    row('tool-fs'),
    row('tool-jobs'),
    row('skill-filesystem', ...(id === 'cordis' ? ['config:', '  customSkillDirs:', `    - !!js ${skillFolder}`] : [])),
    row('tool-skill'),
    row('command-goal'),
    row('tool-goal'),
    '- id: delegation\n  name: cordis:group\n  group: true\n  isolate:\n    workflowEngine: true\n  config:',
    indent(row('tool-subagent', 'config: { provider: spawn, toolName: subagent }'), 4),
    indent(engine, 4),
    indent(row('tool-workflow', ...off), 4),
    row('tool-web'),
    ...(id === 'ptc' ? [presentation] : []),
    ...(id === 'cordis' ? [row('tool-cordis')] : []),
  ].join('\n')}\n`;
}

/** A patch entry that declares a preset. `rows` is the text of its list, and `metadata` holds more keys of its config. */
export function declaration(id, rows, metadata = {}) {
  const keys = Object.entries({ id, ...metadata }).map(([key, value]) => `${key}: ${value}\n`);
  const config = indent(`${keys.join('')}plugins:\n${indent(rows, 2)}`, 8);
  return `- insert:\n    - id: preset-${id}\n      name: '~agent-preset'\n      config:\n${config}`;
}

const skillsIn = (folder) =>
  CREATOR_SKILLS.map((name) => [
    `${folder}/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: A guide to ${name.replace('-', ' ')}.\n---\n\nTake it step by step.\n`,
  ]);

/** The files of an installation of 0.1.2 or later, by their paths under the folder that holds `node_modules`. */
export function releaseFiles(version) {
  const declares = !isOlder(version, '0.1.7-alpha.1');
  const ids = Object.keys(NAMES);
  const manifest = (name, fields = {}, needs = []) => [
    `${name}/package.json`,
    JSON.stringify({
      name: `@deepseek-ai/${name}`,
      version,
      type: 'module',
      dependencies: Object.fromEntries(needs.map((other) => [`@deepseek-ai/${other}`, version])),
      ...fields,
    }),
  ];
  const { bundles } = loadSnapshot(SNAPSHOTS, version).outlines;
  const bundle = (name, morePatches = [], needs = []) => {
    const entries = bundles[`@deepseek-ai/${name}`].filter(({ insert }) => !insert?.[0]?.id?.startsWith('preset-'));
    const patch = morePatches.length > 0 ? ['./cordis.patch.yml', ...morePatches] : './cordis.patch.yml';
    return [
      manifest(name, { dsh: { bundle: { patch } } }, needs),
      [`${name}/cordis.patch.yml`, `${renderBlock(entries)}\n`],
    ];
  };
  const declared = () => [
    ...bundle(
      'dsh-web-app',
      ids.map((id) => `./presets/${id}.patch.yml`),
      ['dsh-agent-preset'],
    ),
    ...ids.map((id, index) => [
      `dsh-web-app/presets/${id}.patch.yml`,
      declaration(id, shippedRows(id, version), { name: NAMES[id], order: index + 1 }),
    ]),
    manifest('dsh-agent-preset'),
    ...skillsIn('dsh-agent-preset/skills'),
  ];
  const inFolders = () => [
    ...bundle('dsh-web-app', [], ['dsh-agent-presets']),
    manifest('dsh-agent-presets'),
    ...ids.flatMap((id, index) => [
      [`dsh-agent-presets/presets/${id}/agent.cordis.yml`, shippedRows(id, version)],
      [`dsh-agent-presets/presets/${id}/preset.yml`, `name: ${NAMES[id]}\norder: ${index + 1}\n`],
    ]),
    ...skillsIn('dsh-agent-presets/presets/cordis/skills'),
  ];
  const files = [
    manifest('dsh', { bin: { dsh: 'lib/bin.js' } }, ['dsh-base', 'dsh-web-app', 'dsh-headless']),
    ['dsh/lib/bin.js', 'process.exit(1);\n'],
    ...bundle('dsh-base'),
    ...bundle('dsh-headless'),
    ...(declares ? declared() : inFolders()),
  ];
  return Object.fromEntries(files.map(([name, text]) => [`${SCOPE}/${name}`, text]));
}

/** Lays a release out in a scratch folder, which `--dsh` accepts. `files` adds to it, or replaces parts. */
export const installRelease = (version, files = {}) => scratchFolder({ ...releaseFiles(version), ...files });

/** The folder of one of an installation's packages, such as `dsh-web-app`. */
export const packageIn = (installation, name) => join(installation, SCOPE, name);

/** A scratch home with that release installed. */
export const homeOn = (version, files = {}, options = {}) =>
  new TestHome(files, { installation: installRelease(version), ...options });

/** Packs a release into `resources` as DSH Desktop does. Markdown files are kept beside the archive, like native code. */
export async function installDesktop(resources, version, files = {}) {
  const packed = Object.entries({ ...releaseFiles(version), ...files }).map(([name, text]) => [`dsh/${name}`, text]);
  const archive = join(resources, 'app.asar');
  mkdirSync(resources, { recursive: true });
  await createPackageWithOptions(scratchFolder(Object.fromEntries(packed)), archive, { unpack: '*.md' });
  return archive;
}
