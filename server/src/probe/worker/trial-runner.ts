import { addPreset, mountsEagerly, unmountDirectoryPresets } from '../adapters/trial-presets';
import type { PresetReport } from '../messages';
import type { Harness } from './harness';
import type { MockModel } from './mock-model';
import { openSession } from './open-session';

/** Mounts presets in a running DSH for introspection, and leaves none behind. */
export class TrialRunner {
  private trialCount = 0;

  constructor(
    readonly harness: Harness,
    private readonly model: MockModel,
  ) {}

  async openPreset(id: string): Promise<PresetReport> {
    const report = await openSession(this.harness, id, { model: this.model, isIntrospection: true });
    await unmountDirectoryPresets(this.harness);
    return report;
  }

  openRows(rows: readonly unknown[]): Promise<PresetReport> {
    return this.withPreset(rows, (id) => this.openPreset(id));
  }

  /** The error with which `rows` fail to mount, if they do. */
  getMountError(rows: readonly unknown[]): Promise<string | undefined> {
    const { ctx } = this.harness;
    return this.withPreset(rows, async (id) =>
      mountsEagerly(ctx)
        ? (await ctx.agentPresets.resolve(id)).broken
        : (await openSession(this.harness, id)).failure?.message,
    );
  }

  private async withPreset<T>(rows: readonly unknown[], use: (id: string) => Promise<T>): Promise<T> {
    const { registrations } = this.harness.observer;
    const registrationCount = registrations.length;
    const id = `trial-${this.trialCount++}`;
    const remove = await addPreset(this.harness, id, rows);
    try {
      return await use(id);
    } finally {
      await remove();
      registrations.length = registrationCount;
    }
  }
}
