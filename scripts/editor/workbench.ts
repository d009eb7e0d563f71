import type { Page } from 'playwright-core';
import { launchChromium } from './chromium';
import { serve, type Profile } from './code-server';

export interface Workbench {
  readonly page: Page;
  close(): Promise<void>;
}

export interface WorkbenchOptions extends Profile {
  readonly folder: string;
  readonly locale?: string;
  /** Called before the page loads. It may add to the address. */
  prepare?(page: Page, url: URL): Promise<void>;
}

/** A real VS Code in a headless browser. */
export async function openWorkbench(options: WorkbenchOptions): Promise<Workbench> {
  const [{ url, stop }, browser] = await Promise.all([serve(options), launchChromium()]);
  const close = (): Promise<void> => browser.close().finally(stop);
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, locale: options.locale ?? 'en-US' });
    url.searchParams.set('folder', options.folder);
    await options.prepare?.(page, url);
    await page.goto(url.href, { timeout: 120_000 });
    await page.locator('.monaco-workbench').waitFor({ timeout: 120_000 });
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
