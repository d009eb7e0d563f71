import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isRecord } from '../base/collections';
import type { Package } from '../model/code/packages';
import { PATCH_FILE } from '../model/home/host';
import type { Installation } from '../model/home/setup';
import { ROLES } from '../release/roles';
import { fromJsonSchema } from '../schema/from-json-schema';
import type { Schema } from '../schema/schema';
import { dumpConfigSchema } from './dump-config';
import type { Scratch } from './scratch';
import type { ProbeOptions } from './supervisor';

const PROFILE = 'web';

/**
 * Asks a release that has `--dump-config-schema` for the schemas of modules that only DSH can load. The dump covers
 * host rows alone, so each module is made one, switched off. A module without a schema maps to nothing.
 */
export async function dumpedSchemas(
  installation: Installation,
  specifiers: readonly string[],
  extra: Package | undefined,
  options: ProbeOptions,
): Promise<Map<string, Schema | undefined>> {
  const prepare = (scratch: Scratch): void => {
    const insert = specifiers.map((name, index) => ({ id: `learn-${index}`, name, disabled: true }));
    const { name = '', version = '*' } = extra?.manifest ?? {};
    const manifest = {
      dependencies: extra && { [name]: version },
      dsh: { profile: { bundles: [ROLES.baseBundle, ROLES.webBundle] } },
    };
    scratch.write(join('profiles', PROFILE, PATCH_FILE), JSON.stringify([{ insert }]));
    scratch.write(join('profiles', PROFILE, 'package.json'), JSON.stringify(manifest));
    if (!extra) return;
    const link = join(scratch.home, 'profiles', PROFILE, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(extra.directory, link, 'junction');
  };
  // A partial result comes with status 1, and is still good.
  const output = await dumpConfigSchema(
    { installation: installation.directory, profile: PROFILE },
    { ...options, prepare },
  );
  return new Map(schemasIn(output).filter(([name]) => specifiers.includes(name)));
}

/** The format is not stable, so whatever does not fit gives nothing. */
function schemasIn(output: string): [string, Schema | undefined][] {
  try {
    const {
      $defs,
      'x-cordis': { entries },
    } = JSON.parse(output);
    return (entries as Record<string, string>[]).flatMap(
      ({ name = '', status, configRef }): [string, Schema | undefined][] => {
        if (status === 'absent') return [[name, undefined]];
        const definition: unknown = $defs[configRef?.replace('#/$defs/', '') ?? ''];
        return status !== 'error' && isRecord(definition) ? [[name, fromJsonSchema(definition)]] : [];
      },
    );
  } catch {
    return [];
  }
}
