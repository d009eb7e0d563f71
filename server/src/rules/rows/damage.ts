import type { Span } from '../../yaml/nodes';
import { skipTrivia, trimEnd } from '../../yaml/text';

/** Whether a syntax error took a line out of this span, or next to it. What is left says little, so rules skip it. */
export function isDamaged({ file, start, end }: Span): boolean {
  const { text, yaml } = file;
  return yaml.problems.some(({ hole }) => hole.start <= skipTrivia(text, end) && hole.end >= trimEnd(text, 0, start));
}
