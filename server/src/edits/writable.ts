import { t } from '@vscode/l10n';
import { Refusal } from '../base/refusal';
import { sentences } from '../base/sentences';
import type { Preset } from '../model/home/preset';
import type { Collection, Node } from '../yaml/nodes';
import type { SourceFile } from '../yaml/source-file';

/** Refuses a file whose text is not all that its bytes say. */
export function checkDecoded({ path, text, reading }: SourceFile): void {
  if (reading.unreadable) throw new Refusal(t('Cannot change {0}: {1}.', path, reading.unreadable));
  if (reading.lossy || text.includes('\0'))
    throw new Refusal(t('{0} is not UTF-8, and saving it would damage its text. Save it as UTF-8 first.', path));
}

/** Refuses a file that holds anything but a collection of this kind. A missing or empty one passes. */
export function checkWellFormed(file: SourceFile | undefined, kind: Collection['kind']): void {
  if (!file) return;
  checkDecoded(file);
  const { root, problems } = file.yaml;
  if (problems.length > 0) throw needsMending(file);
  if (root && root.value !== null && root.kind !== kind)
    throw needsMending(file, kind === 'sequence' ? t('It must be a list.') : t('It must be a map.'));
}

/** A preset's rows, if they can be edited. */
export function rowListOf(preset: Preset): Node {
  const { list, file, id } = preset;
  checkWellFormed(file, 'sequence');
  if (list?.kind !== 'sequence') throw needsMending(file, t('The preset "{0}" has no list of rows.', id));
  return list;
}

export function needsMending(file: SourceFile, cause = t('A check of the file says what it is.')): Refusal {
  const [problem] = file.yaml.problems;
  const place = problem ? `${file.path}:${file.positionAt(problem.start).line + 1}` : file.path;
  return new Refusal(sentences(t('{0} has a mistake that must be mended first.', place), cause));
}
