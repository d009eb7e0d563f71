import { chromium, type Browser } from 'playwright-core';
import which from 'which';
import { run } from '../tools/cache';
import { Missing } from '../tools/needs';

const find = (): string | undefined =>
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true })).find(Boolean) ??
  undefined;

export function provideChromium(): string {
  if (!find() && process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', 'chromium']);
  }
  const found = find();
  if (!found)
    throw new Missing('Chromium is needed. Run `sudo apt-get install chromium`, or set CHROMIUM to its path.');
  return found;
}

/** A browser that can reach loopback and nothing else. */
export function launchChromium(): Promise<Browser> {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  return chromium.launch({ executablePath: provideChromium(), args });
}
