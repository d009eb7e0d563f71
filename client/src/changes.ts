import { t } from '@vscode/l10n';
import { CancellationError, Range, Uri, window, type InputBoxOptions } from 'vscode';
import type { Place, Question, Request, Result } from '../../server/src/protocol/messages';
import { Announcer, type Outcome } from './announcer';
import type { Reports } from './documents/reports';
import { saveUnedited } from './documents/unedited';
import { askValue } from './inputs';
import type { Reviews } from './reviews';
import type { Server } from './server';
import { input, orCancel, plain } from './ui';

type Operation = Request['operation'];
type Refused = Extract<Result, { status: 'refused' }>;

/** Runs operations: asks what they need to know, and says what came of them. A refusal is thrown. */
export class Changes {
  private readonly announcer: Announcer;

  constructor(
    private readonly server: Server,
    private readonly reports: Reports,
    private readonly reviews: Reviews,
  ) {
    this.announcer = new Announcer(server, (title) => this.make({ name: 'undo', args: { title } }));
  }

  async make(operation: Operation, mayBeRegretted = false): Promise<Outcome> {
    const { outcome } = await this.settle({ operation, checks: !operation.name.startsWith('export') });
    this.announcer.announce(outcome, mayBeRegretted);
    return outcome;
  }

  /** Also shows the place that the change is about. */
  async makeAndOpen(operation: Operation): Promise<void> {
    await open((await this.make(operation)).reveal);
  }

  /** For a change that the user may regret at once. */
  async makeUndoable(operation: Operation): Promise<void> {
    await this.make(operation, true);
  }

  /** Shows the diff, and makes exactly that change if the user accepts it. */
  async review(title: string, operation: Operation): Promise<void> {
    const { request, outcome } = await this.settle({ operation, dryRun: true });
    if (outcome.status === 'unchanged') return this.announcer.announce(outcome, false);
    await this.reviews.acceptance(title, outcome.diffs, outcome.notes);
    const { outcome: applied } = await this.settle({ ...request, dryRun: false, fingerprint: outcome.fingerprint });
    this.announcer.announce({ ...applied, notes: [] }, true);
    await open(applied.reveal);
  }

  /** Asks for an id until the server takes it, and returns it. */
  async copyPreset(from: string | undefined): Promise<string> {
    const copyAs = (id: string): Operation => ({ name: 'createPreset', args: { id, from } });
    const id = await this.askFor(t('Id of the new preset'), copyAs, {
      value: from && `my-${from.split(/[\\/]/).at(-1)}`,
    });
    await this.makeAndOpen(copyAs(id));
    return id;
  }

  /** Shipped presets are never written. Returns the id of the user's copy. */
  async offerCopy(shipped: string): Promise<string> {
    const message = t('"{0}" is shipped with DSH, so it is read-only.', shipped);
    await orCancel(window.showInformationMessage(message, { modal: true }, t('Make a copy')));
    return this.copyPreset(shipped);
  }

  /** Asks for the text that an operation needs, and says why it would be refused while the user types. */
  askFor(title: string, operationWith: (text: string) => Operation, options?: InputBoxOptions): Promise<string> {
    return input(title, { ...options, validateInput: (text) => this.objectionTo(operationWith(text)) });
  }

  /** Asks for a new name, and returns it once it is given. The old one is no mistake: it ends the command. */
  async rename(title: string, value: string, renaming: (name: string) => Operation, prompt?: string): Promise<string> {
    const validateInput = (name: string): Promise<string | undefined> | undefined =>
      name === value ? undefined : this.objectionTo(renaming(name));
    const name = await input(title, { value, prompt, validateInput });
    if (name === value) throw new CancellationError();
    await this.make(renaming(name));
    return name;
  }

  /** Why an operation would be refused. */
  async objectionTo(operation: Operation): Promise<string | undefined> {
    const result = await this.server.ask('perform', { operation, dryRun: true });
    return result.status === 'refused' && !result.shipped ? plain(result.message) : undefined;
  }

  private async settle(request: Request): Promise<{ request: Request; outcome: Outcome }> {
    if (!request.dryRun) await saveUnedited(this.server, request);
    const result = await this.server.ask('perform', request);
    if (result.status === 'refused') return this.settle(await this.overcome(result, request));
    if (result.status !== 'question') return { request, outcome: result };
    const answers = { ...request.answers, [result.question.id]: await answerTo(result.question) };
    return this.settle({ ...request, answers });
  }

  /** The request again, with what it lacked. */
  private async overcome({ message, shipped, configNeeded, diffs }: Refused, request: Request): Promise<Request> {
    const args = request.operation.args ?? {};
    const amended = (more: object): Request => ({
      ...request,
      operation: { ...request.operation, args: { ...args, ...more } } as Operation,
    });
    if (shipped) {
      const copy = await (request.answers?.shipped ? this.copyPreset(shipped) : this.offerCopy(shipped));
      return amended('to' in args && args.to === shipped ? { to: copy } : { preset: copy });
    }
    if (configNeeded) {
      const config: Record<string, unknown> = { ...('config' in args ? (args.config as object) : {}) };
      for (const { name, schema } of configNeeded) config[name] = await askValue(name, schema);
      return amended({ config });
    }
    if (diffs?.length) await this.reports.showDiffs(t('Your changes, and what would replace them'), diffs);
    throw new Error(message);
  }
}

async function answerTo({ message, choices }: Question): Promise<string> {
  const buttons = choices.map(({ label, answer }) => ({ title: label, answer }));
  const [headline = '', ...rest] = message.split('\n');
  const options = { modal: true, detail: rest.join('\n') };
  return (await orCancel(window.showWarningMessage(headline, options, ...buttons))).answer;
}

async function open(place: Place | undefined): Promise<void> {
  if (!place) return;
  const { path, line } = place;
  await window.showTextDocument(Uri.file(path), line === undefined ? {} : { selection: new Range(line, 0, line, 0) });
}
