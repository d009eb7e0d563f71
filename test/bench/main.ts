import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { TEST_CACHE } from '../support/places';
import provideDsh from '../support/provide-dsh';
import { commandLine } from './command-line';
import { editor } from './editor';
import { promptProfiles } from './prompt-profiles';
import { race } from './race';
import { releases } from './releases';
import { server } from './server';

// `npm run bench -- race server` runs only those.
const SCENARIOS = { race, server, commandLine, releases, editor, promptProfiles };

const sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-bench-')));
process.on('exit', () => rmSync(sandbox, { recursive: true, force: true }));
provideDsh();
Object.assign(process.env, { TEST_SANDBOX: sandbox, HOME: sandbox, XDG_CACHE_HOME: TEST_CACHE });

console.log(`Node ${process.version} on ${process.platform}, ${availableParallelism()} cores\n`);
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(SCENARIOS)) await SCENARIOS[name]();
