import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { fromCondaForge, notOnPath } from '../tools/cache';

// The same workbench and extension host as desktop VS Code, for machines where that cannot be downloaded.

const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  // Unlike the desktop, the browser build saves by itself.
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  // A modal editor for settings.json would shut out the command palette.
  'workbench.editor.useModal': 'off',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export interface Profile {
  /** Takes the editor's settings, extensions and logs, and stands in for `$HOME`. */
  readonly scratch: string;
  readonly vsix?: string;
  readonly settings?: object;
  readonly env?: NodeJS.ProcessEnv;
  readonly asksForTrust?: boolean;
}

/** Writes the settings, and returns the arguments that make VS Code use them. */
export function profileArguments({ scratch, settings }: Profile): string[] {
  mkdirSync(join(scratch, 'data/User'), { recursive: true });
  writeFileSync(join(scratch, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  return [`--user-data-dir=${join(scratch, 'data')}`, `--extensions-dir=${join(scratch, 'extensions')}`];
}

/** The release that the tests are written for, else whichever is on PATH. */
export function provideCodeServer(): [program: string, ...args: string[]] {
  const bin = fromCondaForge('code-server', '4.114.0');
  // conda-forge's wrapper takes any `node` on PATH and splits arguments at spaces, so it is passed over.
  if (bin) return [join(bin, 'node'), join(bin, '../share/code-server/out/node/entry.js')];
  const installed = which.sync('code-server', { nothrow: true });
  if (!installed) throw notOnPath('code-server');
  return [installed];
}

/** Serves on loopback until `stop`, or until this process exits. */
export async function serve(profile: Profile, password?: string): Promise<{ url: URL; stop(): void }> {
  const [program, ...entry] = provideCodeServer();
  const args = [...entry, ...profileArguments(profile), '--disable-telemetry'];
  // These would override the address, or hand over to an editor that is already running.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(PORT$|CODE_SERVER_|VSCODE_|XDG_)/.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    HOME: profile.scratch,
    EXTENSIONS_GALLERY: '{}',
    PASSWORD: password,
    ...profile.env,
  };
  if (profile.vsix) execFileSync(program, [...args, '--install-extension', profile.vsix], { env, stdio: 'pipe' });

  args.push(
    '--bind-addr=127.0.0.1:0',
    `--auth=${password ? 'password' : 'none'}`,
    '--disable-update-check',
    '--disable-proxy',
  );
  if (!profile.asksForTrust) args.push('--disable-workspace-trust');
  const server = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const stop = (): void => {
    process.off('exit', stop);
    // The whole group: the extension host and the language server too.
    if (server.pid && server.exitCode === null && server.signalCode === null) process.kill(-server.pid, 'SIGKILL');
  };
  process.once('exit', stop);

  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer): void => {
      const address = /listening on (http:\S+)/.exec((output += chunk))?.[1];
      if (address) resolve({ url: new URL(address), stop });
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('error', reject).on('exit', () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}
