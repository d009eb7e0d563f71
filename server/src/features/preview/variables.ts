import { own, unique } from '../../base/collections';
import type { Home } from '../../model/home/home';
import { settingsOverriding } from '../../model/home/settings-overrides';
import { variableFaults } from '../../model/prompt-faults';
import type { Mount } from '../../model/rows/mount';
import { maskText } from '../../model/secrets';
import { fillIn } from '../../model/variables';
import { ROLES } from '../../release/roles';
import type { Variables } from './types';

export const variablesOf = (mount: Mount): string[] => unique(mount.visible('variable').map(({ name }) => name));

/** A value for each variable that exists: the chosen one, else what a new session would have, else its name. */
export function sampleVariables(home: Home, mount: Mount, chosen: Variables | undefined): Variables {
  const [defaults] = home.host.mount.withName(ROLES.defaultModel);
  const saved = defaults ? settingsOverriding(home, defaults.row) : [];
  const known: Record<string, unknown> = {
    ...defaults?.config,
    ...Object.fromEntries(saved.map(({ name, value }) => [name, value.value])),
    cwd: home.setup.project ?? home.setup.userHome,
  };
  const sample = (name: string): string => {
    const value = own(chosen, name) ?? own(known, name);
    return typeof value === 'string' ? value : `‹${name}›`;
  };
  return Object.fromEntries(variablesOf(mount).map((name) => [name, sample(name)]));
}

/** Prompt text as the model gets it, with secrets masked. A reference to no variable stays as it is. */
export function interpolate(text: string, variables: Variables): string {
  return maskText(fillIn(text, variables));
}

/** Why DSH could not render this text. It is not sure where code that we cannot read may add the variable. */
export function faultIn(
  text: string,
  variables: Variables,
  mount: Mount,
): { readonly message: string; readonly isSure: boolean } | undefined {
  const faults = variableFaults(text, Object.keys(variables));
  const fault = faults.find(({ name }) => !name) ?? faults[0];
  return fault && { message: fault.message, isSure: !fault.name || !mount.mayRegisterAnything };
}
