import { parseDocument } from 'yaml';
import { LIMITS } from '../base/limits';
import { derived } from '../base/memo';
import { sourceOf, type Span } from './nodes';
import type { SourceFile } from './source-file';

/** The package recurses without a limit, so it gets no more than this of text whose depth js-yaml did not check. */
const MOST_UNCHECKED = 1000;

/** DSH reads settings and front matter with the `yaml` package, whose verdict can differ from the parser that gives us ranges. */
export const strictErrorOf = derived((file: SourceFile): { at: Span; message: string } | undefined => {
  const { start, end } = file.yamlSpan;
  const { root, problems } = file.yaml;
  const [problem] = problems;
  const unchecked = root ? problems.reduce((sum, { hole }) => sum + hole.end - hole.start, 0) : end - start;
  const isTooLarge = end - start > LIMITS.genericYaml.characters || (!!problem && unchecked > MOST_UNCHECKED);
  // The package finds a loose alias only when it builds the value.
  if (isTooLarge || problem?.reason.startsWith('unidentified alias'))
    return problem && { at: problem, message: problem.reason };
  // Its search for repeated keys takes the square of their number, and js-yaml has found any.
  const options = { prettyErrors: false, logLevel: 'silent', uniqueKeys: !!problem } as const;
  const [error] = parseDocument(sourceOf(file.yamlSpan), options).errors;
  if (!error) return undefined;
  return {
    at: problem ?? file.span(start + error.pos[0], Math.min(end, start + error.pos[1])),
    message: error.message,
  };
});
