import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { openWorkbench } from './workbench';

// Stands in for desktop VS Code's executable: it takes the arguments that @vscode/test-electron gives that.

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values as Record<string, string>;
const scratch = join(String(values['user-data-dir']), '..');

// The workbench reports success when the extension host dies too, so a pass must leave a mark.
const [suite, mark] = [join(scratch, 'suite.cjs'), join(scratch, 'passed')];
writeFileSync(
  suite,
  `exports.run = () => require(${JSON.stringify(extensionTestsPath)}).run()
    .then(() => require('node:fs').writeFileSync(${JSON.stringify(mark)}, ''));`,
);

await openWorkbench({
  scratch,
  folder: positionals[0] ?? scratch,
  env: { XDG_CACHE_HOME: process.env.XDG_CACHE_HOME },
  async prepare(page, url) {
    const remote = (path = ''): string => `vscode-remote://${url.host}${pathToFileURL(path).pathname}`;
    const payload = { extensionDevelopmentPath: remote(extensionDevelopmentPath), extensionTestsPath: remote(suite) };
    url.searchParams.set('payload', JSON.stringify(Object.entries(payload)));
    await page.exposeFunction(
      'codeAutomationLog',
      (level: string, parts: unknown[]) => level === 'error' && console.error(...parts),
    );
    await page.exposeFunction('codeAutomationExit', (code: number) =>
      process.exit(code === 0 && existsSync(mark) ? 0 : 1),
    );
  },
});
