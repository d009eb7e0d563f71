/** Chinese punctuation has its space built in. A terminal's colour codes may follow it. */
const FULL_WIDTH_END = /[\u3002\uFF01\uFF09\uFF1A\uFF1B\uFF1F](?:\p{Cc}\[\d+m)*$/u;

/** Joins translated sentences as their language does, leaving out those that are absent. */
export function sentences(...parts: readonly (string | undefined | false)[]): string {
  return parts
    .filter((part): part is string => !!part)
    .reduce((text, part) => (text === '' || FULL_WIDTH_END.test(text) ? text + part : `${text} ${part}`), '');
}
