import * as fc from 'fast-check';

const FRAGMENTS = [
  ...'\n\t \'"[]{}:,#&*!|>-?%@`\\',
  '\r\n',
  '\r',
  '\0',
  '😀',
  '中',
  '\uFEFF',
  '\u3000',
  '!!js ',
  '- ',
  ': ',
  '{{',
  '<<: ',
  '---\n',
  '*web',
  '&web ',
  'null',
  '__proto__',
  'constructor',
  '1e999',
  '\n  config:',
  '\n- ',
];

/** A few slips of the keyboard, anywhere in a text. */
export const mutations = fc.array(
  fc.record({ at: fc.nat(), cut: fc.constantFrom(0, 0, 1, 3, 12, 40), text: fc.constantFrom('', '', ...FRAGMENTS) }),
  { minLength: 1, maxLength: 4 },
);

export const mutate = (sample, changes) =>
  changes.reduce((text, change) => {
    const at = change.at % (text.length + 1);
    return text.slice(0, at) + change.text + text.slice(at + change.cut);
  }, sample);
