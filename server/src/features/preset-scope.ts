import type { Home } from '../model/home/home';
import { DeclaredPreset, type Preset } from '../model/home/preset';
import type { Finding } from '../rules/rule';
import { contains } from '../yaml/nodes';
import { isFatalToPatch } from './patch-errors';

/** Whether `finding`, in the file that holds `preset`, is about that preset. */
function isAboutPreset(preset: Preset, { at }: Finding): boolean {
  if (!(preset instanceof DeclaredPreset)) return true;
  const { node, overrides } = preset.declaration.row;
  return [node, ...overrides].some((part) => contains(part, at));
}

/** Keeps, of the findings in the patches that declare the presets `ids`, those about them and those that stop the patch. */
export function createScopeFilter(home: Home, ids: readonly string[]): (finding: Finding) => boolean {
  const presets = ids.flatMap((id) => home.find(id) ?? []);
  return (finding) => {
    const inFile = presets.filter(({ file }) => file.path === finding.at.file.path);
    return inFile.length === 0 || isFatalToPatch(finding) || inFile.some((preset) => isAboutPreset(preset, finding));
  };
}
