import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { messageOf } from '../server/src/base/refusal';
import type { Installation } from '../server/src/model/home/setup';
import { profileArguments, provideCodeServer, serve } from './editor/code-server';
import { CACHE, ROOT, run } from './tools/cache';
import { provideLocked } from './tools/dsh';
import { findUserInstallation, provideExampleHome } from './tools/example-home';
import { lacking } from './tools/needs';
import { VSIX } from './tools/vsix';

// Opens the extension on a scratch home, with the user's DSH or else the locked 0.1.0-rc.8. Changes stay until you
// delete `.cache/example-home` (directory presets) or `.cache/example-declared-home` (declarations).

let installation: Installation | undefined;
try {
  installation = findUserInstallation();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}

if (process.argv.includes('--home-only')) {
  // launch.json needs a fixed path. It installs no DSH, and the default release reads declarations.
  const link = join(CACHE, 'debug-home');
  const target = await provideExampleHome(CACHE, installation ?? { declaresPresets: true });
  rmSync(link, { force: true });
  symlinkSync(target, link, 'junction');
  process.exit();
}

const desktop =
  process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY
    ? null
    : which.sync('code', { nothrow: true });
const [noEditor] = desktop ? [] : await lacking(provideCodeServer);
if (noEditor) {
  console.error(`There is no desktop VS Code (\`code\` on PATH, and a screen), so ${noEditor}`);
  process.exit(1);
}
const home = await provideExampleHome(CACHE, installation ?? { declaresPresets: false });
const env: Record<string, string> = installation
  ? { DSH_HOME: home, DSH_INSTALL_DIR: installation.directory }
  : { DSH_HOME: home, DSH_INSTALL_DIR: provideLocked('dsh'), DSH_NODE_EXECUTABLE: process.execPath };
console.log(`Using the DSH in ${env.DSH_INSTALL_DIR}, with the scratch home ${home}`);
const profile = { scratch: join(CACHE, 'example-editor'), env };

if (desktop) {
  run('npm', ['run', 'build']);
  const args = [...profileArguments(profile), `--extensionDevelopmentPath=${ROOT}`, home];
  // On Windows `code` is a batch file.
  const shell = process.platform === 'win32';
  spawn(shell ? 'code' : desktop, shell ? args.map((arg) => `"${arg}"`) : args, {
    env: { ...process.env, ...env },
    stdio: 'inherit',
    shell,
  });
} else {
  run('npm', ['run', 'package']);
  // The editor has a terminal, and other users of this machine can reach loopback.
  const password = randomBytes(9).toString('base64url');
  const { url } = await serve({ ...profile, vsix: VSIX }, password);
  url.searchParams.set('folder', home);
  console.log(`\nOpen ${url.href}\nPassword: ${password}\nClick DSH in the activity bar. Ctrl+C stops the editor.`);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
}
