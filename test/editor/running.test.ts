import { expect, test } from 'vitest';
import { PATCH } from '../support/home';
import { eventually, useEditor } from './support/editor';

const editor = useEditor({
  files: {
    [PATCH]: `- id: webserver
  config: { host: 127.0.0.1, port: 0 }
- id: web-runtime
  config: { openBrowser: false, printUrl: true }
`,
  },
  settings: { 'terminal.integrated.gpuAcceleration': 'off' },
  env: { DSH_TELEMETRY_DISABLED: '1' },
});

/** The last address that DSH printed in the terminal. */
const address = async () =>
  (await editor.page.locator('.terminal-wrapper.active .xterm-rows').innerText())
    .match(/http:\/\/127\.0\.0\.1:\d+/g)
    ?.at(-1);
const isServed = (url) =>
  fetch(url).then(
    ({ ok }) => ok,
    () => false,
  );

test('the commands that need a DSH are offered before it has been looked for', async () => {
  for (const title of ['Run DSH', 'Verify with DSH', 'Materialize'])
    await eventually(() => editor.commandsFor(`DSH: ${title}`)).toContain(title);
});

test('Run DSH starts it on the home in use, and ends the last one first', async () => {
  await editor.command('DSH: Run DSH');
  await eventually(address).toBeDefined();
  const first = await address();
  // The port that the home's patch asks for, and not DSH's usual one.
  expect(first).not.toMatch(/:3080$/);
  expect(await isServed(first)).toBe(true);
  await editor.screenshot('run-dsh');

  await editor.command('DSH: Run DSH');
  await eventually(async () => (await address()) ?? first).not.toBe(first);
  const second = await address();
  expect([await isServed(first), await isServed(second)]).toEqual([false, true]);

  await editor.command('Terminal: Kill All Terminals');
  await eventually(() => isServed(second)).toBe(false);
});
