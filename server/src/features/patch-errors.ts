import type { Home } from '../model/home/home';
import type { Host } from '../model/home/host';
import { findingsIn } from '../rules/check-file';
import type { Finding } from '../rules/rule';

const FATAL_RULES = new Set(['yaml-syntax', 'not-a-list', 'patch-shape', 'file-unreadable']);

/** Whether DSH cannot load the patch that has `finding`. */
export const isFatalToPatch = ({ rule }: Finding): boolean => FATAL_RULES.has(rule);

/** The errors in the patches that DSH does not ship. */
export function patchErrors(home: Home, host: Host): Finding[] {
  return host
    .layers()
    .flatMap(({ file, origin }) => (origin === 'shipped' ? [] : findingsIn(home, file.path)))
    .filter(({ severity }) => severity === 'error');
}

/** Those that stop DSH before it has composed anything. */
export const fatalPatchErrors = (home: Home, host: Host): Finding[] => patchErrors(home, host).filter(isFatalToPatch);
