import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { provideChromium } from './editor/chromium';
import { provideCodeServer } from './editor/code-server';
import { CACHE, ROOT } from './tools/cache';
import { lacking } from './tools/needs';

const NEEDS: Record<string, (() => unknown)[]> = { editor: [provideCodeServer, provideChromium] };

const succeeds = (command: string): boolean =>
  spawnSync(command, { cwd: ROOT, stdio: 'inherit', shell: true }).status === 0;

/** Each project runs by itself, since the editor's tests need the machine to themselves. */
function vitest(project: string): { passed: number; failed: number } {
  const report = join(CACHE, `${project}-report.json`);
  rmSync(report, { force: true });
  const isGreen = succeeds(
    `npx vitest run --project ${project} --maxWorkers=${project === 'editor' ? 1 : '100%'} --reporter=default --reporter=json --outputFile.json="${report}"`,
  );
  const { numPassedTests = 0, numFailedTests = 0 } = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : {};
  // A suite that fails to start has no failed test to count.
  return { passed: numPassedTests, failed: Math.max(numFailedTests, Number(!isGreen)) };
}

const hasCorpus = existsSync(join(process.env.DSH_SHARED ?? join(ROOT, '../shared'), 'corpus'));
if (!hasCorpus)
  console.log("The corpus of other people's presets is not beside this checkout, so its tests do not run.");
const hasReleases = !!(process.env.DSH_INSTALLATIONS || process.env.DSH_REPOSITORY);
if (!hasReleases)
  console.log(
    'Neither DSH_INSTALLATIONS nor DSH_REPOSITORY is set, so the tests against later DSH releases do not run.',
  );
// `npm test -- unit dsh` runs only those projects.
const chosen = process.argv.slice(2);
const projects =
  chosen.length > 0
    ? chosen
    : ['unit', 'dsh', ...(hasReleases ? ['releases'] : []), ...(hasCorpus ? ['corpus'] : []), 'package', 'editor'];

// What is missing is said before the long wait, and again after it. The other projects still run.
const notRun = new Map<string, string>();
for (const project of projects) {
  const missing = await lacking(...(NEEDS[project] ?? []));
  if (missing.length > 0) notRun.set(project, [`The "${project}" tests cannot run:`, ...missing].join('\n  '));
}
for (const message of notRun.values()) console.error(message);

const checks = ['npm run lint', 'npm run typecheck', 'npm run package'].map((command) => ({
  passed: 0,
  failed: Number(!succeeds(command)),
}));
const results = [
  ...checks,
  ...projects.map((project) => (notRun.has(project) ? { passed: 0, failed: 1 } : vitest(project))),
];
for (const message of notRun.values()) console.error(message);

const total = (key: 'passed' | 'failed'): number => results.reduce((sum, result) => sum + result[key], 0);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = Number(total('failed') > 0);
