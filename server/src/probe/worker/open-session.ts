import { randomUUID } from 'node:crypto';
import { packageNameOf } from '../../model/code/packages';
import { RUN_CODE } from '../../release/catalog';
import { BUILT_IN_PROVIDER, type Internal } from '../adapters/launcher';
import { readRegisteredTools, listSessionEvents } from '../adapters/registries';
import { describeError } from '../errors';
import { DEFAULT_PRESET, type PresetReport, type SectionReport } from '../messages';
import type { Harness } from './harness';
import { GREETING, type MockModel } from './mock-model';
import { sampleSection } from './sample-section';

type Report = { -readonly [Key in keyof PresetReport]: PresetReport[Key] };
type Phase = NonNullable<PresetReport['failure']>['phase'];

export interface SessionOptions {
  /** Send one message to this model. */
  readonly model?: MockModel;
  /** Report the host's rows and each section's samples too, and send the message only in Code Mode. */
  readonly isIntrospection?: boolean;
}

/** Follows a preset through the phases of a new session, up to the first that fails. */
export async function openSession(harness: Harness, id: string, options: SessionOptions = {}): Promise<PresetReport> {
  const session = new ProbeSession(harness, id, options);
  const { report } = session;
  try {
    await session.run();
  } catch (error) {
    report.failure = { phase: session.phase, message: describeError(error) };
  }
  // An unhandled rejection ends DSH. It must do so before the report is sent.
  await new Promise(setImmediate);
  // Later log lines are about closing the session.
  report.logs = harness.takeLogs();
  await session.dispose();
  return report;
}

class ProbeSession {
  readonly report: Report;
  phase: Phase = 'discovery';
  private readonly handles: Internal[] = [];
  private readonly sessionStart: number;

  constructor(
    private readonly harness: Harness,
    id: string,
    private readonly options: SessionOptions,
  ) {
    this.report = { id };
    this.sessionStart = harness.observer.registrations.length;
  }

  async run(): Promise<void> {
    const { harness, report } = this;
    const { ctx, modules } = harness;
    const { model, isIntrospection } = this.options;
    const missing = ['agentPresets', 'agents', 'agentDefaultModel'].find((service) => !ctx.get(service));
    if (missing) throw new Error(`no host row provides the service "${missing}"`);
    const { id, broken } = await ctx.agentPresets.resolve(report.id === DEFAULT_PRESET ? undefined : report.id);
    // Where presets are mounted at the start, a failed mount shows as a broken preset.
    if (!broken || ctx.agentPresets.register) this.phase = 'mount';
    if (broken) throw new Error(broken);

    const selection = ctx.agentDefaultModel.currentSelection();
    const agent = await this.createAgent(id, selection);
    const entries = harness.listPresetEntries(agent);
    report.rows = await this.describeEntries(entries);
    await this.listSkills(agent);

    this.phase = 'prompt';
    const assembly = await ctx.systemPrompt.assemble(modules.agent.assembleContextFor(agent));
    modules.systemPrompt.renderPrompt(assembly);

    this.phase = 'turn';
    const isCodeMode = assembly.tools.some(({ name }: Internal) => name === RUN_CODE);
    if (model && (isCodeMode || !isIntrospection)) await this.takeTurn(agent, model, id, selection);
    // Only the assembly of a turn has Code Mode's sections, and the tools of MCP servers that connect late.
    this.describeAssembly(agent, entries);
    if (isIntrospection) report.hostRows = await this.describeHostEntries(entries);
  }

  async dispose(): Promise<void> {
    for (const handle of this.handles) await handle.dispose();
  }

  private async createAgent(presetId: string, { provider, model }: Internal): Promise<Internal> {
    const { ctx, fibers } = this.harness;
    const handle = await ctx.agents.create({
      sessionId: `session-${randomUUID()}`,
      agentOptions: { provider, model },
      meta: { cwd: process.cwd(), agentPreset: presetId },
      setup: async (agentContext: Internal) => void (await ctx.agentPresets.mount(agentContext, presetId)),
    });
    this.handles.push(handle);
    // A row that waited for a sibling's service may still be starting, or failing, after the audit of the mount.
    await Promise.allSettled(
      this.harness.fibers.filter((fiber) => !fibers.includes(fiber)).map(({ inertia }) => inertia),
    );
    return handle.agent;
  }

  private describeEntries(entries: readonly Internal[]): Promise<NonNullable<Report['rows']>> {
    return Promise.all(entries.map((entry) => this.harness.describeEntry(entry, this.sessionStart)));
  }

  /** What a package registers for the agent belongs to its row in the preset, if it has one. */
  private describeHostEntries(presetEntries: readonly Internal[]): Promise<NonNullable<Report['rows']>> {
    const { harness, sessionStart } = this;
    const getPackage = (entry: Internal): string => packageNameOf(String(entry.options.name));
    const inPreset = new Set(presetEntries.map(getPackage));
    return Promise.all(
      harness.hostEntries.map((entry) =>
        harness.describeEntry(entry, inPreset.has(getPackage(entry)) ? undefined : sessionStart),
      ),
    );
  }

  private async listSkills(agent: Internal): Promise<void> {
    const skills: Internal[] = (await this.harness.ctx.get('skills')?.list({ cwd: process.cwd(), scope: agent })) ?? [];
    this.report.skills = skills.map(({ name }) => name);
    this.report.modelSkills = skills.filter(({ invocation }) => invocation?.modelInvocable).map(({ name }) => name);
    this.report.skillProviders = Object.fromEntries(skills.map(({ name, provider }) => [name, provider]));
  }

  /** A provider that needs credentials cannot send the request, so the turn is repeated on the built-in one. */
  private async takeTurn(agent: Internal, model: MockModel, presetId: string, selection: Internal): Promise<void> {
    const { ctx } = this.harness;
    let error = await this.sendGreeting(agent, model);
    const providers = new Set(ctx.llm.listProviders().map(({ id }: Internal) => id));
    if (error && selection.provider !== BUILT_IN_PROVIDER && providers.has(selection.provider)) {
      const [{ id }] = await ctx.llm.listModels(BUILT_IN_PROVIDER);
      error = await this.sendGreeting(
        await this.createAgent(presetId, { provider: BUILT_IN_PROVIDER, model: id }),
        model,
      );
    }
    if (error) throw new Error(error);
    Object.assign(this.report, { toolResults: model.results, requests: model.requests });
  }

  /** Returns the error that ended the turn. */
  private async sendGreeting(agent: Internal, model: MockModel): Promise<string | undefined> {
    model.results = [];
    model.requests = [];
    const content = [{ type: 'text', text: GREETING }];
    agent.followup(this.harness.modules.llm.createUserMessage({ content, source: { kind: 'user' } }));
    await agent.whenIdle();
    const reason = listSessionEvents(agent).findLast(({ type }) => type === 'turn/end')?.data.reason;
    if (reason?.kind === 'error') return reason.error.message;
    return model.requests.length > 0 ? undefined : 'the turn ended without a request to the model';
  }

  private describeAssembly(agent: Internal, entries: readonly Internal[]): void {
    const { harness, report } = this;
    const { ctx, modules, observer } = harness;
    const { assembly, context } = observer.assemblies.get(agent) as Internal;
    const offered = assembly.tools as NonNullable<Report['modelTools']>;
    const registered = offered.some(({ name }) => name === RUN_CODE) ? readRegisteredTools(ctx.tools, agent) : [];
    report.modelTools = offered;
    report.tools = [...new Map([...registered, ...offered].map((tool) => [tool.name, tool])).values()];
    report.variables = assembly.variables;
    report.prompt = modules.systemPrompt.renderPrompt(assembly);

    // The preset's entries come last, since their sections replace the host's.
    const owners = new Map(
      [...harness.hostEntries, ...entries].flatMap((entry) =>
        harness
          .listRegistrations(entry, this.sessionStart)
          .filter(({ kind }) => kind === 'section')
          .map(({ name, order, definition }) => [name, { entry, order, definition }] as const),
      ),
    );
    report.sections = assembly.sections.map(({ name, text }: SectionReport): SectionReport => {
      const { entry, order, definition } = owners.get(name) ?? {};
      return {
        name,
        text,
        order,
        row: entry && { id: String(entry.options.id), name: entry.options.name, inPreset: entries.includes(entry) },
        samples: this.options.isIntrospection
          ? sampleSection(ctx.tools, { name, text }, definition, context)
          : undefined,
      };
    });
  }
}
