import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { diffLines } from 'diff';
import { textOf } from '../../server/src/edits/plan';
import { planOf } from '../../server/src/features/fix-all';
import { PATCH, PRESET } from './home';
import { ROOT } from './places';

// The files in `test/fixtures/rules/` hold small homes, model-written, with what the rules say of each:
//
//   === A title [target=0.2.2] [dsh=rejects]
//   the rows of the preset "mine", if any
//   --- another/file/in/the/home   (`patch` is the profile's patch)
//   its text
//   >>> each finding, then each of its fixes with the lines that it changes
//
// The real DSH must reject exactly those that have an error. `dsh=rejects` marks one that it rejects although no
// reader of the text could be sure of that, and `dsh=unasked` one that it cannot be asked about.

export const EXAMPLES_FOLDER = join(ROOT, 'test/fixtures/rules');

export function parseExample(block) {
  const [header, ...lines] = block.trimEnd().split('\n');
  const flags = Object.fromEntries([...header.matchAll(/ \[(\w+)=(\S+)\]/g)].map(([, key, value]) => [key, value]));
  const source = lines.filter((line) => !line.startsWith('>>>')).map((line) => `${line}\n`);
  const [rows, ...others] = source.join('').split(/^--- (\S+)\n/m);
  const files = rows ? { [PRESET]: rows } : {};
  for (let index = 0; index < others.length; index += 2)
    files[others[index] === 'patch' ? PATCH : others[index]] = others[index + 1];
  const expected = lines.filter((line) => line.startsWith('>>>')).map((line) => line.slice(4));
  const { dsh, ...options } = flags;
  return { title: header.replace(/ \[\w+=.*/, ''), files, expected, options, dsh: options.target ? 'unasked' : dsh };
}

export const EXAMPLES = readdirSync(EXAMPLES_FOLDER).flatMap((name) =>
  readFileSync(join(EXAMPLES_FOLDER, name), 'utf8').split(/^=== /m).slice(1).map(parseExample),
);

/** A home's findings as the examples write them. */
export function describeFindings(home) {
  const portable = (text) => text.replaceAll(home.directory, '$DSH_HOME').replaceAll('@deepseek-ai/dsh-', '~');
  return home
    .findings()
    .flatMap(({ severity, rule, file, line, text, message, fixes }) => [
      `${severity} ${rule} ${[PRESET, PATCH].includes(file) ? '' : `${file}:`}${line} «${text.split(/\r?\n/)[0]}»`,
      `  ${message}`,
      ...fixes.flatMap((fix) => [`  ${fix.isGuess ? 'offer' : 'fix'}: ${fix.title}`, ...describeFix(home, fix)]),
    ])
    .map((line) => portable(line).trimEnd());
}

function describeFix(home, fix) {
  const { changes } = planOf(home.model, fix) ?? {};
  if (!changes) return ['    REFUSED'];
  return changes.flatMap(({ path, before, after }) => {
    if (!before || !after) return `    ${before ? 'deletes' : 'creates'} ${relative(home.directory, path)}`;
    return diffLines(textOf(before), textOf(after))
      .filter(({ added, removed }) => added || removed)
      .flatMap(({ added, value }) =>
        value
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => `    ${added ? '+' : '-'}|${line}`),
      );
  });
}
