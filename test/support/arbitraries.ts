import * as fc from 'fast-check';
import { Document, isCollection, isScalar, visit } from 'yaml';

export const seeded = (numRuns) => ({ seed: 20_270_105, numRuns: Number(process.env.RUNS ?? numRuns) });

// prettier-ignore
const HAZARDS = [
  ': ', ' #', '#', '@', '!!js ', '\n', '\n\n', ' ', '  ', '- ', "'", '"', '\\', '{', '}', '[', ']', ',', '|', '>', '*a', '&a', '%', '?',
  '---', 'yes', 'true', 'null', '~', '1', '0x1', '2027-01-05', '\t', '😀', '中文', 'текст', '\u3000', '\u00a0', 'word', '$&', '{{cwd}}',
];

/** Text that is awkward to write in YAML. */
export const userText = fc.array(fc.constantFrom(...HAZARDS), { maxLength: 6 }).map((parts) => parts.join(''));

const key = fc.constantFrom('id', 'name', 'config', 'a', 'b', '名', 'x y');
export const { value: anyValue, collection: anyCollection } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    userText,
    fc.integer({ min: -9, max: 99 }),
    fc.boolean(),
    fc.constant(null),
    tie('collection'),
  ),
  collection: fc.oneof(
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

/** The ways in which people lay out and save the same YAML. */
export const spelling = fc.record({
  indent: fc.constantFrom(2, 3, 4),
  indentSeq: fc.boolean(),
  crlf: fc.boolean(),
  bom: fc.boolean(),
  finalNewline: fc.boolean(),
  dice: fc.array(fc.nat(9), { minLength: 8, maxLength: 8 }),
});

/** Writes a value with the `yaml` package, an independent writer, mixing styles and adding comments. */
export function spell(value, { indent, indentSeq, crlf, bom, finalNewline, dice }) {
  const document = new Document(value);
  let count = 0;
  visit(document, (role, node) => {
    const die = dice[count++ % dice.length];
    if (isCollection(node) && die === 0) node.flow = true;
    if (isScalar(node) && role === 'value' && die === 1) node.comment = ' note';
    if (isScalar(node) && role !== 'key' && typeof node.value === 'string' && die === 2) node.type = 'QUOTE_DOUBLE';
    if (isCollection(node) && die === 3) node.commentBefore = ' about';
  });
  let text = document.toString({ indent, indentSeq, lineWidth: 0 });
  if (!finalNewline && !/[|>]\d?\+/.test(text)) text = text.slice(0, -1);
  return (bom ? '\uFEFF' : '') + (crlf ? text.replaceAll('\n', '\r\n') : text);
}
