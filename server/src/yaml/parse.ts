import { load } from 'js-yaml';
import { LIMITS } from '../base/limits';
import type { Repair } from './core-repairs';
import { SCHEMAS, type Dialect } from './dialect';
import { locateMistake, stopOf, type Mistake } from './mistake';
import { sourceOf, type Node, type Span } from './nodes';
import type { SourceFile } from './source-file';
import { lineEnd, trimEnd } from './text';
import { TreeBuilder } from './tree-builder';

/** Spans the mistake, up to the end of its line. */
export interface SyntaxProblem extends Span {
  readonly reason: Mistake['reason'];
  /** What was blanked so that the rest of the file could be read. */
  readonly hole: Span;
  /** Set if only the `yaml` package rejects the text, and white space is the cause. */
  readonly repair?: Repair;
  /** Set to the `yaml` package's error code if `reason` is its message. */
  readonly code?: string;
}

export interface ParsedYaml {
  readonly root: Node | undefined;
  readonly problems: readonly SyntaxProblem[];
  readonly aliases: readonly Node[];
  /** It has at most this many nodes, with aliases expanded. */
  readonly size: number;
  /** The parser got as far as this before the last of its mistakes stopped it. */
  readonly lastStop: number;
}

/** Never throws. Each broken line is reported, overwritten with spaces so that offsets hold, and parsed around. */
export function parse(file: SourceFile, dialect: Dialect, region: Span): ParsedYaml {
  const start = region.start + Number(file.text[region.start] === '\uFEFF');
  const problems: SyntaxProblem[] = [];
  let text = file.text;
  let lastStop = 0;
  for (let attempt = 0; attempt < LIMITS.syntaxErrors; attempt++) {
    const builder = new TreeBuilder(file, text, start, region.end);
    try {
      load(text.slice(start, region.end), { schema: SCHEMAS[dialect], listener: builder.listener });
      const { finished, aliases, size } = builder;
      return { root: finished.find((root) => root.end > root.start), problems, aliases, size, lastStop };
    } catch (error) {
      lastStop = Math.max(lastStop, stopOf(error, builder));
      const {
        reason,
        offset,
        hole: [from, to],
      } = locateMistake(error, builder);
      const end = trimEnd(text, offset, lineEnd(text, offset));
      const problem = { ...file.span(offset, end), reason, hole: file.span(from, to) };
      const cause = problems.findIndex((earlier) => followsFrom(problem, earlier, text));
      if (cause < 0) problems.push(problem);
      else problems[cause] = widened(problems[cause] as SyntaxProblem, problem.hole);

      const blanked = text.slice(from, to).replaceAll(/[^\r\n]/g, ' ');
      if (blanked === text.slice(from, to)) break;
      text = text.slice(0, from) + blanked + text.slice(to);
    }
  }
  return { root: undefined, problems, aliases: [], size: 0, lastStop };
}

/** Blanking a line can orphan the lines beside it, or the aliases of an anchor that was on it. */
function followsFrom(problem: SyntaxProblem, { hole }: SyntaxProblem, text: string): boolean {
  if (problem.reason.startsWith('unidentified alias')) return sourceOf(hole).includes('&');
  const between =
    problem.start < hole.start ? text.slice(problem.end, hole.start) : text.slice(hole.end, problem.start);
  return /^[ \t\r\n-]*$/.test(between);
}

function widened(problem: SyntaxProblem, { file, start, end }: Span): SyntaxProblem {
  return { ...problem, hole: file.span(Math.min(start, problem.hole.start), Math.max(end, problem.hole.end)) };
}
