import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './places';

const readCases = (name) =>
  readFileSync(join(ROOT, 'test/fixtures/cases', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Small homes, model-written and labelled by running DSH 0.1.0-rc.8. */
export const CASES = readCases('dsh-0.1.0-rc.8');
/** The same for the `release` that each names. */
export const DECLARED_CASES = readCases('dsh-0.4');
/** Homes that reproduce public bug reports, model-labelled from DSH's source. */
export const PUBLIC_REPORTS = readCases('public-reports');

/** A sound case has no error or warning. Any other has one, of the promised severity, that points at its `lines`. */
export function expectVerdict(home, { subject, verdict, lines }) {
  const serious = home.findings().filter(({ severity }) => severity === 'error' || severity === 'warning');
  const summary = serious.map(
    ({ file, line, severity, rule, message }) => `${file}:${line} ${severity} ${rule} ${message}`,
  );
  expect(summary).toHaveLength(verdict === 'ok' ? 0 : 1);
  if (verdict === 'ok') return;
  const [{ at, related = [], severity, file }] = serious;
  expect(severity, summary[0]).toBe(verdict === 'rejected' ? 'error' : 'warning');
  // A fault in a plugin's code is reported on its row, with the line of code as a related location.
  const span = file === subject || !/\.m?js$/.test(subject) ? at : related[0].at;
  expect(relative(home.directory, span.file.path).replaceAll('\\', '/'), summary[0]).toBe(subject);
  const line = span.file.positionAt(span.start).line + 1;
  if (lines) expect(line >= lines[0] && line <= lines[1], summary[0]).toBe(true);
}
