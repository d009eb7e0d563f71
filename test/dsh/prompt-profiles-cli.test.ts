import { expect, it } from 'vitest';
import { promptFiles, sealed } from '../support/companions';
import { PATCH, TestHome } from '../support/home';

it('manages and previews a prompt profile from the command line', () => {
  const home = TestHome.withDsh({
    ...promptFiles('[]\n'),
    ...sealed('s1', ['voice', 100, 'Be very brief.']),
    'body.md': '\uFEFFUse {{model}}.\r\n简洁。\r\n',
  });
  const run = (line) => {
    const { status, stdout, stderr } = home.cli(...line.split(' '));
    expect({ line, status, stderr }).toMatchObject({ line, status: 0 });
    return line.includes('--json') ? JSON.parse(stdout) : stdout;
  };
  run('prompt-section new tone --title Tone');
  run('prompt-section new tests --body-file body.md');
  run('prompt-section set tone --body Be');
  run('prompt-profile new work');
  run('prompt-profile add work tone --scope main-only');
  run('prompt-profile add work tests --order -2000');
  run('prompt-profile place work tone --below tool:bash');
  run('prompt-section rename tone voice');
  run('prompt-profile default work');
  run('prompt-profile choose . --none');

  expect(run('prompt-profile list --json')).toMatchObject({
    default: 'prompt-profile-work',
    profiles: [{ references: [{ id: 'prompt-section-voice', order: 1001 }, { order: -2000 }] }],
    workspaces: [{ choice: '' }],
  });
  expect(run('prompt-section list TONE')).toMatch(/^prompt-section-voice {2}Tone .*prompt-profile-work\n$/);
  expect(run('prompt-profile sessions s1')).toContain('Be[- very brief.-]');
  const { sections, skipped } = run('preview standard --json --prompt-profile work --as fork --var model=v4');
  expect(sections[0]).toMatchObject({ name: 'prompt-profile:prompt-section-tests', text: 'Use v4.\n简洁。\n' });
  expect(skipped).toMatchObject([{ id: 'prompt-section-voice', reason: 'main-only-in-subagent' }]);

  const before = home.read(PATCH);
  expect(run('prompt-profile remove work --dry-run')).toContain('-    - id: prompt-profile-work');
  const statuses = ['preview standard --as fork', 'prompt-profile default', 'prompt-section new Tone!'].map(
    (line) => home.cli(...line.split(' ')).status,
  );
  expect([statuses, home.read(PATCH)]).toEqual([[2, 2, 1], before]);
});
