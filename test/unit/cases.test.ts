import { describe, expect, it } from 'vitest';
import { CASES, DECLARED_CASES, expectVerdict, PUBLIC_REPORTS } from '../support/cases';
import { TestHome } from '../support/home';

describe('with a target and no installation', () => {
  it.each([...CASES, ...DECLARED_CASES])('gives the labelled verdict: $name', (item) => {
    expectVerdict(new TestHome(item.files, { target: item.release ?? '0.1.0-rc.8' }), item);
  });
});

/** The diagnostics on the lines of each report, as severity and rule, and a part of the first message. */
const EXPECTED = {
  'second-tool-cordis': [['warning preset-clash'], 'The preset "cordis" also uses tool-cordis'],
  'block-after-flow': [['error yaml-syntax'], 'brackets'],
  'fixed-bash-path': [['information absolute-path'], 'only on this machine'],
  'no-such-package': [['error module-not-found'], 'Did you mean "@deepseek-ai/dsh-skill-filesystem"?'],
  'bundle-skills-baseurl': [['warning skill-unreachable'], '"baseUrl" is the directory of the profile'],
  'restated-preset-drifts': [['information preset-override-drift'], 'dsh-tool-office'],
  'workflow-removed': [['error outdated', 'error outdated'], 'DSH 0.4.0-alpha.1 removed dsh-workflow-ptc'],
  // Labelled as rejected, but DSH 0.3.0-rc.5 logs the row's failure and runs.
  'cordis-host-subpath-gone': [['warning outdated'], 'whose job dsh-cordis-host-runner now does'],
  'stale-ralph-patch': [['warning patch-target'], 'DSH 0.2.1-alpha.2 removed the row "tool-ralph"'],
  'not-a-bundle': [['warning profile-bundle'], 'is not a bundle'],
  'model-selection-host-row': [['error patch-starves-row'], 'need a service of "subagent-model-selection-settings"'],
};

it.each(PUBLIC_REPORTS)('explains the public report $name', ({ name, files, release, subject, lines, verdict }) => {
  // 0.1.0-rc.6 was published without a tag, so it has no snapshot.
  const findings = new TestHome(files, { target: release === '0.1.0-rc.6' ? '0.1.0' : release }).findings();
  const isOnLines = ({ file, line }) => file === subject && line >= lines?.[0] && line <= lines[1];
  expect(findings.filter((finding) => !isOnLines(finding) && /error|warning/.test(finding.severity))).toEqual([]);
  if (verdict === 'ok') return;
  const [summary, message] = EXPECTED[name];
  const reported = findings.filter(isOnLines);
  expect(reported.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(summary);
  expect(reported[0].message).toContain(message);
});
