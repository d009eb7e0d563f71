import type { Home } from '../../model/home/home';
import type { Preset } from '../../model/home/preset';
import { flatten } from '../../model/rows/row';
import { findingsIn } from '../../rules/check-file';
import { isSerious, type Finding } from '../../rules/rule';
import { contains } from '../../yaml/nodes';

/** A preset, and the home that it is judged in. */
export type Judged = readonly [Home, Preset];

/** The errors that remain after a migration, and the warnings that it brought on. */
export function newProblems(before: Judged, after: Judged): string[] {
  const known = new Set(problemsOf(before).map(({ rule, label }) => `${rule} ${label}`));
  return problemsOf(after)
    .filter(isSerious)
    .filter(
      ({ rule, label, severity }) =>
        severity === 'error' || rule === 'other-release' || (rule !== 'outdated' && !known.has(`${rule} ${label}`)),
    )
    .map(({ label, message }) => `${label}: ${message}`);
}

/** The errors in the rows of a preset. */
export const listPresetErrors = (judged: Judged): string[] =>
  problemsOf(judged).flatMap(({ severity, label, message }) => (severity === 'error' ? `${label}: ${message}` : []));

/** The errors in the home's and the profile's patch that are outside the rows of presets, and an unusable default. */
export function listHostErrors(home: Home): string[] {
  const rows = home.presets().flatMap((preset) => preset.rows());
  return [home.patchPath, home.host.patchPath]
    .filter((path) => home.files.kind(path))
    .flatMap((path) => findingsIn(home, path))
    .filter(({ severity, rule }) => severity === 'error' || rule === 'default-preset')
    .filter(({ at }) => !rows.some(({ node }) => contains(node, at)))
    .map(({ message }) => message);
}

function problemsOf([home, preset]: Judged): (Finding & { label: string })[] {
  const rows = flatten(preset.rows());
  return findingsIn(home, preset.file.path).flatMap((finding) => {
    const row = rows.findLast(({ node }) => contains(node, finding.at));
    // A file's name changes when it moves, and a package's with the release.
    return row ? { ...finding, label: row.id ?? (row.name ?? '').replace(/.*\//, '') } : [];
  });
}
