import { UNREAD, type FileChange, type Plan } from '../edits/plan';
import { maskText } from '../model/secrets';
import { isSerious, type Finding } from '../rules/rule';

/** Notes the errors and warnings of the files that a plan writes. Once it is made, the result lists the new ones. */
export function watchProblems({ changes }: Plan, findingsIn: (path: string) => readonly Finding[]): () => string[] {
  const files = changes.filter(({ path, before, after }) => /\.ya?ml$/.test(path) && ![before, after].includes(UNREAD));
  const problemsIn = (some: readonly FileChange[]): Finding[] =>
    some.flatMap(({ path }) => findingsIn(path)).filter(isSerious);
  const written = files.filter(({ after }) => after);
  // A problem that moves with its file is not new.
  const known = new Set(problemsIn(written.length > 0 ? files : []).map(({ message }) => message));
  return () =>
    problemsIn(written)
      .filter(({ message }) => !known.has(message))
      .map(
        ({ at: { file, start }, message }) => `${file.path}:${file.positionAt(start).line + 1}: ${maskText(message)}`,
      );
}
