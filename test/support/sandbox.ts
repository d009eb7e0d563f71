import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { TEST_CACHE } from './places';

// Runs before each test file, so that nothing can reach the real home or leave files behind.
const sandbox = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-test-')));
Object.assign(process.env, {
  TEST_SANDBOX: sandbox,
  TEST_REAL_HOME: homedir(),
  HOME: sandbox,
  USERPROFILE: sandbox,
  DSH_HOME: join(sandbox, '.dsh'),
  XDG_CACHE_HOME: TEST_CACHE,
  LOCALAPPDATA: TEST_CACHE,
  NO_COLOR: '1',
  LC_ALL: 'C',
});
delete process.env.DSH_INSTALL_DIR;
afterAll(() => rmSync(sandbox, { recursive: true, force: true, maxRetries: 3 }));
