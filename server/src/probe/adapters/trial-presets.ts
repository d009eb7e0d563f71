import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { USER_ROOT } from '../../model/home/home';
import { COMPOSITION_FILE } from '../../model/home/preset';
import type { Internal, Modules } from './launcher';

/** Whether DSH mounts every preset when it is registered, rather than at its first session. */
export const mountsEagerly = (ctx: Internal): boolean => typeof ctx.agentPresets.register === 'function';

/** Adds a preset to a running DSH, and returns the function that removes it. */
export async function addPreset(
  { ctx, modules }: { ctx: Internal; modules: Modules },
  id: string,
  rows: readonly unknown[],
): Promise<() => Promise<void>> {
  // The loader writes generated ids into the rows that it is given.
  if (mountsEagerly(ctx)) return ctx.agentPresets.register({ id, plugins: structuredClone(rows) });
  const directory = join(String(process.env.DSH_HOME), USER_ROOT, id);
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, COMPOSITION_FILE), JSON.stringify(rows));
  return async () => {
    await unmountDirectoryPresets({ ctx, modules });
    rmSync(directory, { recursive: true });
  };
}

/** DSH itself never unmounts a directory preset. */
export async function unmountDirectoryPresets({ ctx, modules }: { ctx: Internal; modules: Modules }): Promise<void> {
  if (mountsEagerly(ctx)) return;
  for (const mount of modules.directoryRoster.livePresetMounts()) await mount.fiber.parent.fiber.dispose();
  ctx.agentPresets.standing.clear();
}
