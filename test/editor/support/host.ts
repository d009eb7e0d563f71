import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { engines } from '../../../package.json';
import { profileArguments } from '../../../scripts/editor/code-server';
import { CACHE } from '../../../scripts/tools/cache';
import { scratchFolder } from '../../support/home';
import { ROOT } from '../../support/places';

/** The oldest desktop VS Code that we support, where it can be downloaded and shown; else code-server. */
async function executableIn(scratch) {
  const hasScreen = process.platform !== 'linux' || !!process.env.DISPLAY;
  const version = engines.vscode.slice(1);
  const desktop =
    hasScreen && (await downloadAndUnzipVSCode({ version, cachePath: join(CACHE, 'vscode') }).catch(() => false));
  if (desktop) return desktop;
  const launcher = join(scratch, 'code');
  const script = `#!/bin/sh\ncd "${ROOT}" && exec "${process.execPath}" --import tsx scripts/editor/host-launcher.ts "$@"\n`;
  writeFileSync(launcher, script, { mode: 0o755 });
  return launcher;
}

/** Runs a module's `run` inside VS Code's extension host. Rejects if that does. */
export async function runInHost(module, env) {
  const scratch = scratchFolder();
  const outfile = join(scratch, 'tests.cjs');
  buildSync({ entryPoints: [module], outfile, bundle: true, platform: 'node', external: ['vscode'] });
  await runTests({
    vscodeExecutablePath: await executableIn(scratch),
    extensionDevelopmentPath: ROOT,
    extensionTestsPath: outfile,
    extensionTestsEnv: env,
    launchArgs: [scratchFolder(), ...profileArguments({ scratch })],
  });
}
