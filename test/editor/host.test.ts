import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/home';
import { DSH, ROOT } from '../support/places';
import { runInHost } from './support/host';

test('the extension starts lazily, formats, survives a crash of its server, and follows a saved plugin', async () => {
  const home = scratchFolder({
    '.agent-presets/local/agent.cordis.yml': '- name: ./tool.mjs\n',
    '.agent-presets/local/tool.mjs': 'export function apply() {}\n',
  });
  cpSync(join(ROOT, 'examples/home'), home, { recursive: true });
  await expect(
    runInHost(join(import.meta.dirname, 'host/suite.ts'), { DSH_HOME: home, DSH_INSTALL_DIR: DSH }),
  ).resolves.toBeUndefined();
});
