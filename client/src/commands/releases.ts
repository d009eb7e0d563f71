import { t } from '@vscode/l10n';
import { commands, window } from 'vscode';
import { describeApproximation } from '../../../server/src/protocol/notices';
import { sentences } from '../../../server/src/protocol/sentences';
import type { App, Command } from '../app';
import type { Server } from '../server';
import { setting } from '../settings';
import { input, notBlank, offer, pick } from '../ui';
import { presetOf } from './targets';

async function pickRelease({ server }: App, title: string): Promise<string> {
  const [known, { installation }] = await Promise.all([server.ask('releases'), server.ask('status')]);
  const versions = new Set([...(installation ? [installation.version] : []), ...known.toReversed()]);
  const chosen = await pick(title, [
    ...[...versions].map((value) => ({
      label: value,
      description: value === installation?.version ? t('installed') : undefined,
      value,
    })),
    { label: `$(edit) ${t('Another version…')}`, alwaysShow: true, value: '' },
  ]);
  return chosen || inputRelease(server, title);
}

/** Accepts what `--target` accepts, and returns the exact release that the text resolves to. */
async function inputRelease(server: Server, title: string): Promise<string> {
  const text = await input(title, {
    prompt: t('An exact release, or a line such as 0.4 or 0.2.2 for its newest release.'),
    validateInput: async (value) => notBlank(value) ?? (await server.ask('resolveRelease', { text: value })).error,
  });
  const { version, error } = await server.ask('resolveRelease', { text });
  if (!version) throw new Error(error);
  return version;
}

/** The release that applies without an override. Undefined if `dsh.target` names none. */
async function getConfiguredRelease(server: Server): Promise<string | undefined> {
  const text = setting('target');
  if (text) return (await server.ask('resolveRelease', { text })).version;
  return (await server.ask('status')).installation?.version;
}

/** Problems then lists what will break, each with its fix, until the user goes back. */
export const checkRelease: Command = async (app) => {
  const { server } = app;
  const version = await pickRelease(app, t('Check against DSH release'));
  await server.tryRelease(version);
  if (version === (await getConfiguredRelease(server))) return server.tryRelease(undefined);
  const stopChecking = { [t('Stop checking')]: () => server.tryRelease(undefined) };
  const status = await server.ask('status');
  // The command line refuses to check with such options, so there is no result to report.
  if (status.problems.length > 0) return offer(window.showWarningMessage, sentences(...status.problems), stopChecking);
  const { length } = await server.ask('needingAttention');
  await commands.executeCommand('workbench.actions.view.problems');
  const message =
    length > 0
      ? t('Presets that DSH {0} will not load: {1}.', version, length)
      : t('DSH {0} will load every preset.', version);
  offer(window.showInformationMessage, sentences(message, describeApproximation(status)), {
    ...(length > 0 && { [t('Migrate…')]: () => migrateAll(app, { to: version }) }),
    ...stopChecking,
  });
};

export const migrate: Command = async (app, subject) => migrateTo(app, subject.to, await presetOf(app, subject));

export const migrateAll: Command = (app, { to }) => migrateTo(app, to);

async function migrateTo(app: App, given: string | undefined, preset?: string): Promise<void> {
  const to = given ?? (await pickRelease(app, t('Migrate to DSH release')));
  await app.changes.review(t('Migration to DSH {0}', to), { name: 'migrate', args: { preset, to } });
}
