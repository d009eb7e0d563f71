import { t } from '@vscode/l10n';
import { withoutAliasName } from '../../model/secrets';
import { parseScript } from '../../yaml/javascript';
import { sourceOf, type Span } from '../../yaml/nodes';
import type { SyntaxProblem } from '../../yaml/parse';
import {
  blockEnd,
  columnOf,
  entryStart,
  lineEnd,
  lineStart,
  nextLine,
  skipSpaces,
  skipTrivia,
  trimEnd,
} from '../../yaml/text';
import { guess, rewrite } from '../fixes';
import type { Fix } from '../rule';

export interface Explanation {
  readonly message: string;
  readonly at?: Span;
  readonly fix?: Fix;
}

/** The line of a problem, in parts. */
interface Line {
  /** From the first character that is not indentation or a dash. */
  readonly entry: Span;
  /** The text after `key: `, or else the whole entry. */
  readonly value: Span;
  readonly source: string;
}

type Explainer = (problem: SyntaxProblem, line: Line) => Explanation | undefined;

/** js-yaml says what it expected. These say what the author most likely did, the surest first. */
const EXPLAINERS: readonly Explainer[] = [
  explainRepair,
  explainCoreError,
  byReason,
  pasted,
  repeatedKey,
  emptyList,
  explainEntriesAfterFlowList,
  tag,
  script,
  scopedName,
  quoting,
  plainText,
  blockText,
  spacing,
  textRunOn,
  indentation,
];

export function explainSyntax(problem: SyntaxProblem): Explanation {
  const line = lineAt(problem);
  for (const explain of EXPLAINERS) {
    const explanation = explain(problem, line);
    if (explanation) return explanation;
  }
  return { message: t('Invalid YAML: {0}.', withoutAliasName(problem.reason).slice(0, 120)) };
}

function lineAt({ file, start }: Pick<Span, 'file' | 'start'>): Line {
  const { text } = file;
  const from = entryStart(text, start);
  const entry = file.span(from, trimEnd(text, from, lineEnd(text, from)));
  const value = file.span(from + (/^[\w-]+:[ \t]+/.exec(sourceOf(entry))?.[0].length ?? 0), entry.end);
  return { entry, value, source: sourceOf(value) };
}

/** Offers a fix only if the file then has fewer problems. */
function mending(title: string, span: Span, text: string): Fix | undefined {
  const { file, start, end } = span;
  const mends = file.splice(start, end, text).following(file).yaml.problems.length < file.yaml.problems.length;
  return mends ? rewrite(title, span, text) : undefined;
}

const quote = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const wholeLine = ({ file, start }: Span): Span => file.span(lineStart(file.text, start), nextLine(file.text, start));

function explainRepair({ repair }: SyntaxProblem): Explanation | undefined {
  if (!repair) return undefined;
  const explain = (message: string, title: string): Explanation => ({
    message,
    fix: rewrite(title, repair.replaced, repair.text),
  });
  switch (repair.reason) {
    case 'under-indented text':
      return explain(
        t('Continuation lines of quoted text must be indented more than its key or dash.'),
        t('Indent the lines'),
      );
    case 'under-indented collection':
      return explain(
        t('Lines inside brackets must be indented more than the key or dash before the brackets.'),
        t('Indent the lines'),
      );
    case 'unseparated comment':
      return explain(t('A comment needs a space before "#".'), t('Add a space'));
    case 'byte order mark':
      return explain(
        t('A list cannot start on the same line as a byte order mark.'),
        t('Start the list on the next line'),
      );
    case 'carriage return':
      return explain(
        t('This line ends with CR alone, which DSH does not read as a line break.'),
        t('Replace the line breaks'),
      );
  }
}

/** Errors that only the `yaml` package has. */
function explainCoreError({ code, reason }: SyntaxProblem): Explanation | undefined {
  if (!code) return undefined;
  if (code === 'ALIAS_COUNT') return { message: t('An anchor is expanded 100 times or more, which DSH rejects.') };
  if (code === 'BAD_ALIAS')
    return { message: t('This alias or anchor is not valid, or the alias has no anchor before it.') };
  if (code === 'TAB_AS_INDENT') return { message: t('YAML is indented with spaces, not tabs.') };
  if (code === 'DUPLICATE_KEY') return { message: t('This key appears twice in the same map. Keep one.') };
  // The package quotes source text after a colon, and that text may be a secret.
  return { message: t('Invalid YAML: {0}.', reason.replace(/: .*/s, '').slice(0, 120)) };
}

function byReason(problem: SyntaxProblem, line: Line): Explanation | undefined {
  const { file, reason, start } = problem;
  if (reason === 'cycle') return { message: t('This alias is inside the value that it names, so it never ends.') };
  if (reason === 'unclosed') {
    const closer = { '[': ']', '{': '}' }[file.text.charAt(start)] ?? file.text.charAt(start);
    const fix = mending(t('Close it at the end of the line'), file.span(line.entry.end, line.entry.end), closer);
    return { message: t('This {0} is never closed.', file.text.charAt(start)), fix };
  }
  if (reason === 'second document') {
    const fix = mending(t('Join the documents'), wholeLine(problem), '');
    return { message: t('This starts a second YAML document, and DSH reads only one.'), fix };
  }
  if (reason.startsWith('tab')) {
    const spaced = sourceOf(file.yamlSpan).replaceAll(/^[ \t]+/gm, (lead) => lead.replaceAll('\t', '  '));
    return {
      message: t('YAML is indented with spaces, not tabs.'),
      fix: mending(t('Indent with spaces'), file.yamlSpan, spaced),
    };
  }
  return undefined;
}

/** What comes along when rows are copied from a web page or a chat. */
function pasted(problem: SyntaxProblem): Explanation | undefined {
  const line = wholeLine(problem);
  const source = sourceOf(line);
  if (source.startsWith('```'))
    return { message: t('This is a Markdown fence, not YAML.'), fix: mending(t('Remove the line'), line, '') };
  const oddSpaces = /^[ \u00A0\u3000-]*(?:[\w-]+:[ \u00A0\u3000]*)?/gm;
  const plain = (text: string): string => text.replaceAll(oddSpaces, (lead) => lead.replaceAll(/[\u00A0\u3000]/g, ' '));
  // A key whose colon has no real space after it is text, so the parser stops only at the next line.
  const above = nearestAbove(problem)?.entry;
  const culprit = [line, above && wholeLine(above)].find((span) => span && plain(sourceOf(span)) !== sourceOf(span));
  if (!culprit) return undefined;
  const { yamlSpan } = problem.file;
  const fix = mending(t('Use plain spaces'), yamlSpan, plain(sourceOf(yamlSpan)));
  const message = t('This line has a no-break or full-width space, which YAML does not take for a space.');
  return { at: culprit === line ? undefined : above, message, fix };
}

function repeatedKey(problem: SyntaxProblem, { entry }: Line): Explanation | undefined {
  const { file, reason, start } = problem;
  if (!reason.startsWith('duplicated')) return undefined;
  const source = sourceOf(entry);
  const lacksDash = /^(id|name):/.test(source) && file.text.startsWith('  ', start - 2);
  const dash = lacksDash && mending(t('Start a new row here'), file.span(start - 2, start), '- ');
  if (dash) {
    const message = t('This key appears twice in one row. A new row starts with "- ".');
    return { message, fix: source.startsWith('id') ? dash : guess(dash) };
  }
  const before = nearestAbove(problem, columnAt(entry) + 1);
  const isTwin = !!before && sourceOf(before.entry) === source && columnAt(before.entry) === columnAt(entry);
  const fix = isTwin ? mending(t('Merge the two'), wholeLine(problem), '') : undefined;
  return { message: t('This key appears twice in the same map. Keep one.'), fix };
}

/** The `[]` that DSH puts in a new patch file. */
function emptyList(problem: SyntaxProblem, { source }: Line): Explanation | undefined {
  const { file } = problem;
  const title = t('Remove "{0}"', '[]');
  const first = skipTrivia(file.text, lineStart(file.text, 0));
  if (file.text.startsWith('[]', first) && problem.start >= first) {
    const fix = rewrite(title, file.span(first, nextLine(file.text, first)), '');
    return { message: t('Entries cannot follow "[]", which is the whole list. Remove it.'), fix };
  }
  return source === '[]'
    ? { message: t('"[]" cannot follow other entries. Remove it.'), fix: mending(title, wholeLine(problem), '') }
    : undefined;
}

/** A top-level list in brackets is the whole document. */
function explainEntriesAfterFlowList({ file, start, reason }: SyntaxProblem): Explanation | undefined {
  const { text } = file;
  if (
    !reason.startsWith('end of the stream') ||
    !/^-(?![^ \t\r\n])/.test(text.slice(skipSpaces(text, lineStart(text, start))))
  )
    return undefined;
  const { root, problems } = file.withText(text.slice(0, lineStart(text, start))).yaml;
  if (root?.kind !== 'sequence' || !root.flow || problems.length > 0) return undefined;
  const message = t('Block entries ("- ") cannot follow a list in brackets, which is the whole list. Use one style.');
  const entries = root.items.map((item) => `- ${sourceOf(item).replaceAll(/\r?\n/g, '\n  ')}`).join('\n');
  // Comments between the items would be lost.
  const hasComment = root.items.reduce((rest, item) => rest.replace(sourceOf(item), ''), sourceOf(root)).includes('#');
  return {
    message,
    fix: hasComment
      ? undefined
      : mending(t('Convert the list to block entries'), file.span(root.start, root.end), entries),
  };
}

function tag(problem: SyntaxProblem, { source }: Line): Explanation | undefined {
  const { file, start, reason } = problem;
  const written = /^!+\s?(?:js|javascript|expr)\w*\b/i.exec(sourceOf(problem))?.[0];
  if (!written) return undefined;
  if (file.dialect !== 'cordis') return { message: t('{0} works only in presets and patches.', '!!js') };
  if (source === '!!js') return { message: t('{0} needs an expression after it.', '!!js') };
  if (written === '!!js' || !reason.startsWith('unknown tag')) return undefined;
  const at = file.span(start, start + written.length);
  return {
    at,
    message: t('The tag for JavaScript is {0}.', '!!js'),
    fix: rewrite(t('Change to {0}', '!!js'), at, '!!js'),
  };
}

function script({ file, start }: SyntaxProblem, { value, source }: Line): Explanation | undefined {
  const code = /^!!js[ \t]+([^'"|>].*?)(?:[ \t]+#.*)?$/.exec(source)?.[1] ?? /^!!js[ \t]+(['"].*)$/.exec(source)?.[1];
  if (!code || start < value.start) return undefined;
  const from = value.start + source.indexOf(code, 4);
  const at = file.span(from, from + code.length);
  const message = t('YAML reads part of this expression as its own syntax. Put the expression in quotes.');
  // An expression that is in quotes already, with the same quotes inside it, is not made a string.
  const isQuoted = /^(['"]).*\1$/.test(code) && !!parseScript(code).error;
  return { at, message, fix: mending(t('Add quotes'), at, JSON.stringify(isQuoted ? code.slice(1, -1) : code)) };
}

function scopedName(problem: SyntaxProblem, { value, source }: Line): Explanation | undefined {
  const { file, start } = problem;
  const name = /^@[\w./-]+/.exec(sourceOf(problem))?.[0];
  if (!name || (start <= value.start && !/^@\S+(\s+#.*)?$/.test(source))) return undefined;
  const at = file.span(start, start + name.length);
  return {
    at,
    message: t('A name that starts with "@" must be in quotes.'),
    fix: rewrite(t('Add quotes'), at, quote(name)),
  };
}

function quoting({ start, reason }: SyntaxProblem, { value, source }: Line): Explanation | undefined {
  const inside = start > value.start ? /^(['"])(.*)\1$/.exec(source)?.[2] : undefined;
  if (inside === undefined) return undefined;
  const message = /escape|hexadecimal/.test(reason)
    ? t('In double quotes, a backslash starts an escape. Use single quotes.')
    : t('A quote inside this text ends it early.');
  return { at: value, message, fix: mending(t('Mend the quotes'), value, quote(inside)) };
}

function plainText({ file, start }: SyntaxProblem, { entry, value, source }: Line): Explanation | undefined {
  if (start < value.start || value.start === entry.start || /^\*[\w-]+$|^!\S+ /.test(source)) return undefined;
  const hasColon = file.text[start] === ':' && !/^['"]/.test(source);
  if (!hasColon && !/^([@`%!*]|\{\{|\[.*\][^\]]+$|(['"]).*\2[^'"]+$)/.test(source)) return undefined;
  const message = hasColon
    ? t('Text that holds ": " must be in quotes.')
    : t('Text that starts with "{0}" must be in quotes.', source.charAt(0));
  return { at: value, message, fix: mending(t('Add quotes'), value, quote(source)) };
}

function blockText(problem: SyntaxProblem, { entry }: Line): Explanation | undefined {
  const above = nearestAbove(problem);
  return above && /^[|>][-+]?$/.test(above.source) && columnAt(entry) <= columnAt(above.entry)
    ? { message: t('The text after "{0}" must be indented more than its key.', above.source) }
    : undefined;
}

function spacing(problem: SyntaxProblem, { entry }: Line): Explanation | undefined {
  const { file, reason } = problem;
  const [lead, key] = /^(\w+)(?::(?=\S)|\uFF1A[ \t]*)/.exec(sourceOf(entry)) ?? [];
  const colon = lead && mending(t('Add a space'), file.span(entry.start, entry.start + lead.length), `${key}: `);
  if (colon || /multiline key|colon is missed/.test(reason))
    return { message: t('This line needs a colon and a space after its key.'), fix: colon || undefined };
  // The line above may have parsed as a key that starts with a dash.
  const glued = [entry, nearestAbove(problem)?.entry].find((span) => span && /^-\w/.test(sourceOf(span)));
  const dash = glued && mending(t('Add a space'), file.span(glued.start, glued.start + 1), '- ');
  return dash && { at: glued === entry ? undefined : glued, message: t('A dash needs a space after it.'), fix: dash };
}

/** The nearest line above that holds more than a comment, and starts left of a column. */
function nearestAbove({ file, start }: Span, column = Infinity): Line | undefined {
  for (let end = trimEnd(file.text, 0, lineStart(file.text, start)); end > 1;) {
    const line = lineAt({ file, start: end });
    if (/^[^#]/.test(sourceOf(line.entry)) && columnAt(line.entry) < column) return line;
    end = trimEnd(file.text, 0, lineStart(file.text, end));
  }
  return undefined;
}

const columnAt = ({ file, start }: Span): number => columnOf(file.text, start);

/** Plain text that goes on over several lines, with a colon in a later one. */
function textRunOn(problem: SyntaxProblem, { entry }: Line): Explanation | undefined {
  const above = nearestAbove(problem, columnAt(entry));
  if (!above || above.value.start === above.entry.start || !/^[^'"|>[{!&*]\S* /.test(above.source)) return undefined;
  const opening = problem.file.span(above.value.start, above.value.start);
  const fix = mending(t('Make it a block of text'), opening, `>-\n${' '.repeat(columnAt(entry))}`);
  return fix && { message: t('Text that holds ": " must be in quotes.'), fix };
}

function indentation(problem: SyntaxProblem, { entry }: Line): Explanation | undefined {
  const { file, reason } = problem;
  if (!/indentation|end of the stream/.test(reason)) return undefined;
  const above = nearestAbove(problem);
  const { text } = file;
  const start = lineStart(text, problem.start);
  const first = skipSpaces(text, start);
  // With a dash or with lines under it, there is more than one place where the line could belong.
  const isAlone = first === entry.start && blockEnd(text, first, first - start) === lineEnd(text, first);
  const fix =
    above && isAlone
      ? mending(t('Align it with the line above'), file.span(start, first), ' '.repeat(columnAt(above.entry)))
      : undefined;
  return { message: t('This line is not indented like the lines around it.'), fix };
}
