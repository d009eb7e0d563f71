import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TestHome } from '../support/home';
import { SHARED } from '../support/places';

const CORPUS = join(SHARED, 'corpus-declared');

function readTable(name) {
  const [header, ...lines] = readFileSync(join(CORPUS, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  return lines.map((cells) => Object.fromEntries(header.map((column, index) => [column, cells[index]])));
}

const labels = readTable('findings.tsv');
const findings = readTable('files.tsv').flatMap(({ repo, path, release }) =>
  new TestHome({}, { target: release }).workspace
    .findings(join(CORPUS, repo.replace('/', '+'), path))
    .map(({ at, ...finding }) => ({ ...finding, repo, path, line: String(at.file.positionAt(at.start).line + 1) })),
);
const getLocation = ({ repo, path, line }) => `${repo} ${path}:${line}`;
const listLocations = (judgement) => labels.filter((label) => label.judgement === judgement).map(getLocation);
const serious = findings.filter(({ severity }) => severity === 'error' || severity === 'warning');

it('reports none of the labelled false alarms', () => {
  const falseAlarms = listLocations('false alarm');
  expect(falseAlarms.length).toBeGreaterThan(40);
  expect(serious.filter((finding) => falseAlarms.includes(getLocation(finding))).map(({ message }) => message)).toEqual(
    [],
  );
});

it('reports every labelled real fault', () => {
  expect(serious.map(getLocation)).toEqual(expect.arrayContaining(listLocations('real')));
});

it('reports nothing else but faults that 0.2.0 missed, and the plugin files that the corpus leaves out', () => {
  const labelled = labels.map(getLocation);
  const others = serious.filter(
    (finding) => !labelled.includes(getLocation(finding)) && !finding.message.startsWith('There is no file'),
  );
  expect([...new Set(others.map(({ repo, message }) => `${repo}: ${message.split('. ')[0]}`))]).toEqual([
    '8kugames/dsh-zed-acp: DSH 0.2.1-alpha.2 no longer reads "backgroundMode"',
    'Oyyyyyy-y/dsh-presets-plan-native-act-ptc: "dsh-tool-office" needs DSH 0.2.2-rc.2 or later, and this is 0.2.2-rc.1.',
    'UNLINEARITY/dsh-code: DSH 0.2.2-alpha.2 renamed "modelSelectionSettings" to "modelSelection"',
    'ccch1mneyyy/dsh-TUI: DSH 0.2.2-alpha.2 removed the row "tool-subagent-list-agents"',
    'ccch1mneyyy/dsh-TUI: DSH 0.4.0-alpha.1 removed the row "tool-workflow"',
  ]);
});
