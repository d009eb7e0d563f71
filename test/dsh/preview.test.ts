import { beforeAll, describe, expect, it } from 'vitest';
import { preview } from '../../server/src/features/preview/preview';
import { isSent } from '../../server/src/features/preview/types';
import { interpolate } from '../../server/src/features/preview/variables';
import { CASES } from '../support/cases';
import { PATCH, TestHome } from '../support/home';
import { askDsh } from '../support/oracle';

const SHIPPED = ['standard', 'code', 'minimal', 'cordis'];
const PRESET_FOLDER = /^\.agent-presets\/[^/]+/;

const folder = (id, text) => ({ [`.agent-presets/${id}/agent.cordis.yml`]: text });
const rows = (...items) => items.map((item) => `- ${item}\n`).join('');
const names = (items) => items.map(({ name }) => name).toSorted();

/** Before 0.1.2, sections of equal order come in whichever order their rows started. */
const settled = (sections) => sections.toSorted((a, b) => a.order - b.order || a.name.localeCompare(b.name));

function expectSame(home, report) {
  expect(report.failure).toBeUndefined();
  const ours = preview(home.model, home.model.require(report.id), { variables: { cwd: report.variables.cwd } });
  const sent = ours.sections.filter(isSent);
  const real = report.sections
    .map(({ name, order, text }) => ({ name, order, text: interpolate(text, report.variables) }))
    .filter(({ text }) => text);
  const outline = (sections) => settled(sections).map(({ name, order }) => `${order} ${name}`);
  expect(outline(sent)).toEqual(outline(real));
  expect(sent.map(({ order }) => order)).toEqual(real.map(({ order }) => order));
  for (const { name, text } of sent.filter((section) => section.text !== null))
    expect(text, name).toBe(real.find((section) => section.name === name).text);

  expect(names(ours.tools.filter(({ isSure }) => isSure))).toEqual(names(report.tools));
  expect(names(ours.tools.filter(({ isDirect }) => isDirect))).toEqual(names(report.modelTools));
  for (const { name, description } of ours.tools.filter((tool) => tool.description))
    expect(description, name).toBe(report.tools.find((tool) => tool.name === name).description);
  expect(names(ours.skills)).toEqual(report.skills.toSorted());
  expect(names(ours.skills.filter(({ isForModel }) => isForModel))).toEqual(report.modelSkills.toSorted());
  return ours;
}

const CONFIGURED = {
  'web-search-only': rows(`{ name: '~tool-web', config: { fetch: false, searchMaxQueries: 2 } }`),
  'web-fetch-only': rows(`{ name: '~tool-web', config: { search: false, fetchTimeoutMs: 1234 } }`),
  'web-limits': rows(`{ name: '~tool-web', config: { searchMaxResults: 3, fetchMaxOutputChars: 999 } }`),
  'file-limits': rows(
    `{ name: '~tool-fs', config: { readLimit: 7, readMaxBytes: 4321 } }`,
    `{ name: '~tool-fs-search', config: { sampleOverCapGlobResults: true, globMaxResults: 9, grepMaxMatches: 8 } }`,
  ),
  'foreground-shell': rows(`{ name: '~tool-bash', config: { enableRunInBackground: false } }`),
  'jobs-and-goals': rows(
    `{ name: '~tool-jobs', config: { waitTimeoutMs: 1000, maxWaitTimeoutMs: 2000 } }`,
    `{ name: '~tool-goal', config: { blockedAfterConsecutiveRounds: 9 } }`,
    `{ name: '~tool-todo', config: { allowParallelInProgress: false } }`,
  ),
  'named-subagents': rows(
    `{ name: '~tool-subagent', config: { provider: spawn, toolName: critic, backgroundMode: continuable } }`,
    `{ name: '~tool-subagent', config: { provider: fork, toolName: twin } }`,
    `{ name: '~tool-subagent', config: { provider: absent, toolName: ghost, backgroundMode: continuable } }`,
  ),
  'empty-persona': rows(`{ name: '~persona', config: { text: '' } }`),
  'complete-code-mode': rows(
    `{ name: '~persona', config: { text: Only this., complete: true } }`,
    `{ name: '~agent-tool-presentation', config: { mode: code } }`,
    `name: '~tool-fs'`,
  ),
  native: rows(`{ name: '~agent-tool-presentation', config: { mode: native } }`, `name: '~tool-fs'`),
  'rarer-plugins': rows(`name: '~schedule'`, `name: '~skill-badge'`, `name: '~tool-skill'`),
};

const withoutCode = CASES.filter(
  ({ verdict, files }) => verdict === 'ok' && !Object.keys(files).some((path) => path.endsWith('.mjs')),
);
const isPresetOnly = ({ files }) => Object.keys(files).every((path) => PRESET_FOLDER.test(path));

describe('the instant preview agrees with DSH', () => {
  const cases = withoutCode.filter(isPresetOnly);
  const ids = [...SHIPPED, ...cases.map(({ name }) => name), ...Object.keys(CONFIGURED)];
  let home, reports;
  const reportOf = (id) => reports.find((report) => report.id === id);

  beforeAll(async () => {
    const ofCases = cases.flatMap(({ name, files }) =>
      Object.entries(files).map(([path, text]) => [path.replace(PRESET_FOLDER, `.agent-presets/${name}`), text]),
    );
    home = TestHome.withDsh(
      Object.assign(Object.fromEntries(ofCases), ...Object.entries(CONFIGURED).map(([id, text]) => folder(id, text))),
    );
    reports = (await askDsh(home.directory, ids)).presets;
  });

  it.each(ids)('on %s', (id) => void expectSame(home, reportOf(id)));

  it.each(SHIPPED)('and knows all the text of %s but what names a port', (id) => {
    const { sections, tools } = expectSame(home, reportOf(id));
    const unknown = names(sections.filter((section) => isSent(section) && section.text === null));
    expect(unknown).toEqual(id === 'minimal' ? [] : ['app:web-surface']);
    expect(tools.filter(({ description }) => !description)).toEqual([]);
  });

  it('and estimates the size of the Code Mode SDK to within a fifth', () => {
    const sizeIn = (sections) => sections.find(({ name }) => name === 'tools:sdk');
    const ratio =
      sizeIn(expectSame(home, reportOf('code')).sections).size / sizeIn(reportOf('code').sections).text.length;
    expect(Math.abs(1 - ratio)).toBeLessThan(0.2);
  });
});

describe('on a changed host', () => {
  const hosts = [
    ...withoutCode.filter((item) => !isPresetOnly(item)).map(({ name, files }) => [name, files]),
    [
      'Code Mode, a persona and a skill for every preset',
      {
        [PATCH]: rows(
          '{ id: tools, config: { mode: code } }',
          `{ id: system-prompt, config: { persona: 'Run {{model}}.', includeHarnessIdentity: false } }`,
          `insert: [{ name: '~tool-ask-user' }]`,
        ),
        'settings.yaml': 'agent-default-model: { provider: deepseek-official, model: deepseek-v4-pro }\n',
        'skills/tidy.md': '---\nname: tidy\ndescription: Tidy up.\n---\n',
        ...folder('bare', rows(`name: '~tool-fs'`)),
        ...folder('native', CONFIGURED.native),
      },
    ],
  ];

  it.each(hosts)('%s', async (_name, files) => {
    const home = TestHome.withDsh(files);
    const own = home.model.presets().filter(({ isShipped }) => !isShipped);
    const { presets } = await askDsh(home.directory, ['standard', ...own.map(({ id }) => id)]);
    expect(presets).toHaveLength(own.length + 1);
    for (const report of presets) expectSame(home, report);
  });
});

it('gives each subagent the persona and tools that DSH sends for it', async () => {
  const subagent = (name, config) =>
    `{ name: '~tool-subagent', config: { provider: spawn, toolName: ${name}, persona: 'Be ${name} on {{model}}.', ${config} } }`;
  const home = TestHome.withDsh(
    folder(
      'team',
      rows(
        `name: '~tool-fs'`,
        subagent('reader', 'toolFilter: { allow: [read] }'),
        subagent('scribe', 'toolFilter: { deny: [edit, reader] }, backgroundMode: continuable'),
      ),
    ),
  );
  const turn = ['reader', 'scribe'].map((name) => ({ name, arguments: { description: 'Look', prompt: 'Look.' } }));
  const [{ requests }] = (await askDsh(home.directory, ['team'], { turn: [...turn, turn[0]] })).presets;

  const { subagents } = preview(home.model, home.model.require('team'));
  expect(subagents).toHaveLength(2);
  for (const { persona, tools, extraTools } of subagents)
    expect(requests.find(({ prompt }) => prompt.includes(persona)).tools.toSorted()).toEqual(
      [...tools, ...extraTools].toSorted(),
    );
});
