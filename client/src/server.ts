import { createRequire } from 'node:module';
import {
  commands,
  Disposable,
  EventEmitter,
  window,
  workspace,
  type CancellationToken,
  type ExtensionContext,
  type LogOutputChannel,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  CHANGED,
  QUERY,
  type AnswerTo,
  type InitializationOptions,
  type ParamsOf,
  type QueryName,
  type Status,
} from '../../server/src/protocol/messages';
import type * as Library from './language-client';
import { chosenOptions } from './settings';

type Arguments<Name extends QueryName> =
  undefined extends ParamsOf<Name> ? [] : [params: ParamsOf<Name>, token?: CancellationToken];

/** The language server, started on first use. */
export class Server implements Disposable {
  /** Absent until the server has started, and after it has stopped. */
  status: Status | undefined;
  private readonly changed = new EventEmitter<Status | undefined>();
  /** Fires whenever an answer may have changed. */
  readonly onDidChange = this.changed.event;
  private readonly listeners: Disposable;
  private client: Promise<LanguageClient> | undefined;
  private stopping = Promise.resolve();
  private channel: LogOutputChannel | undefined;
  private triedRelease: string | undefined;

  constructor(private readonly context: ExtensionContext) {
    this.listeners = Disposable.from(
      workspace.onDidChangeConfiguration((event) => {
        // The later choice of a release wins.
        if (event.affectsConfiguration('dsh.target')) this.triedRelease = undefined;
        if (event.affectsConfiguration('dsh')) void this.sendOptions();
      }),
      workspace.onDidGrantWorkspaceTrust(() => this.sendOptions()),
    );
  }

  get log(): LogOutputChannel {
    return (this.channel ??= window.createOutputChannel('DSH', { log: true }));
  }

  get isStarted(): boolean {
    return !!this.client;
  }

  async ask<Name extends QueryName>(name: Name, ...[params, token]: Arguments<Name>): Promise<AnswerTo<Name>> {
    const client = await this.start();
    const query = { name, params };
    return token ? client.sendRequest(QUERY, query, token) : client.sendRequest(QUERY, query);
  }

  start(): Promise<LanguageClient> {
    return (this.client ??= this.launch());
  }

  /** Logs the failure of work that the user did not ask for. The status bar already says if the server has stopped. */
  async inBackground(work: () => Promise<unknown>): Promise<void> {
    await work().catch((error: unknown) => this.log.warn(String(error)));
  }

  stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    // One that has crashed cannot be asked to stop.
    if (client) this.stopping = this.inBackground(async () => (await client).dispose());
    return this.stopping;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Judges files by another release in this window only, or by the usual one again. */
  async tryRelease(version: string | undefined): Promise<void> {
    this.triedRelease = version;
    await this.sendOptions();
  }

  dispose(): void {
    this.listeners.dispose();
    this.changed.dispose();
    // The client logs until it has stopped.
    void this.stop().then(() => this.channel?.dispose());
  }

  private async launch(): Promise<LanguageClient> {
    const { createClient } = createRequire(__filename)('./language-client.js') as typeof Library;
    const client = createClient(this.context.asAbsolutePath('dist/cli.js'), this.log, () => this.options());
    client.onNotification(CHANGED, (status: Status) => this.report(status));
    client.onDidChangeState(() => !client.isRunning() && this.status && this.report(undefined));
    await client.start().catch((error: unknown) => {
      this.report(undefined);
      throw error;
    });
    return client;
  }

  private report(status: Status | undefined): void {
    if (!status || !this.status || !status.installation !== !this.status.installation) {
      void commands.executeCommand('setContext', 'dsh.isStopped', !status);
      void commands.executeCommand('setContext', 'dsh.isMissing', !!status && !status.installation);
    }
    this.changed.fire((this.status = status));
  }

  private options(): InitializationOptions {
    const options = chosenOptions();
    return {
      ...options,
      target: this.triedRelease ?? options.target,
      isOurClient: true,
      isTrusted: workspace.isTrusted,
    };
  }

  private sendOptions(): Promise<void> {
    return this.inBackground(async () => {
      const client = await this.client;
      await client?.sendNotification('workspace/didChangeConfiguration', { settings: { dsh: this.options() } });
    });
  }
}
