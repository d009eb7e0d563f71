import { RULES } from '../../server/src/rules/index';

const OPENING = `<!-- Written by \`npm run generate:docs\`. -->

# Rules

The rules say what DSH will do with a file, without running anything in it. The editor and \`dsh-preset check\` report the same.

| Severity | Meaning |
| --- | --- |
| error | DSH will reject this: it does not start, the preset does not mount, or every turn fails. From 0.1.6 a failed host row is an error only if DSH or its sessions need it. |
| warning | DSH will run and lose what you meant, or it will fail only under a condition that the text does not decide. |
| information | Advice, a fault on another platform only, or something that a plugin we cannot see into might make right. |
| hint | A fault in a row that is turned off, or a harmless slip. The command line shows hints only in JSON. |

One mistake gives one diagnostic. Where it has consequences, the diagnostic stands on the cause, takes the worst severity,
and lists the consequence as a related location.

## Checking and fixing

\`\`\`sh
dsh-preset check                    # the whole home; the status is 1 if there is an error
dsh-preset check --fix              # apply each fix that is the one right answer to an error or a warning
dsh-preset check --fix --dry-run    # show those changes as a diff
dsh-preset check . --format github  # annotate a pull request from a preset repository's CI
\`\`\`

\`dsh-preset undo\` takes back a \`--fix\`. Where several answers are reasonable, the editor offers them and \`--fix\` leaves the line alone.

## Silencing a rule

\`\`\`yaml
# dsh-ignore-file absolute-path

# dsh-ignore module-not-found
- name: ./written-by-the-installer.mjs
- name: '@deepseek-ai/dsh-tool-fs'
  priority: 3 # dsh-ignore ignored-key
\`\`\`

| To silence | Write |
| --- | --- |
| one line, and all that is indented under it | \`# dsh-ignore CODE\` at its end, or on the line above |
| one file | \`# dsh-ignore-file CODE\` anywhere in it |
| everywhere | the setting \`dsh.ignoredRules\`, or \`--ignore CODE\` on the command line |

A comment can name several codes; with none, it silences every rule. Write a reason after \`--\`.

## Agreement with DSH

A seeded test makes one or two changes to a copy of a shipped preset (it drops, moves, duplicates, disables, retypes or
renames a row or a key), mounts the copy in a real DSH on Node 26, and compares "has an error" with "DSH rejects
it". Another sets one config key of one plugin to an edge value.

| DSH | Test | Inputs | DSH rejects | Rejected without an error | Errors on what DSH accepts |
| --- | --- | --: | --: | --: | --: |
| 0.1.0-rc.8 | mutants | 500 | 256 | 1 | 0 |
| 0.4.0-rc.2 | mutants | 500 | 229 | 1 | 0 |
| 0.4.0-rc.2 | config values | 500 | 221 | 0 | 0 |

\`\`\`sh
npm run build
MUTANTS=500 MUTANT_SEED=41 npx vitest run --project dsh mutants
DSH_INSTALLATIONS=DIRECTORY MUTANTS=500 MUTANT_SEED=41 npx vitest run --project releases mutants config-values
\`\`\`

The misses are an undefined name in a \`!!js\` expression, and a changed row id on which DSH's loader throws.
Each run takes 3 to 9 minutes on two busy Linux cores; \`npm test\` tries a few dozen. The model-written homes in
\`test/fixtures/cases/\` were labelled by running DSH 0.1.0-rc.8, 0.4.0-rc.2 and 0.4.1-alpha.2, and each gets its verdict
with and without the installation. The model-written examples in \`test/fixtures/rules/\` show each rule's findings and
fixes. \`npm test\` puts a sample of them to DSH 0.1.0-rc.8, before and after their fixes, and \`EXAMPLES=all\` all that it
can be asked about.

The rules do not see:

- what a plugin's or a script's code does once it runs, such as throwing. \`dsh-preset verify\` runs it.
- the rows of a file that \`cordis:include\` loads.
- every outcome of one id in two groups, which depends on the order in which modules load. It is at least a warning.

## Codes
`;

/** The text of `docs/rules.md`. A diagnostic links to the heading with its code. */
export function rulesPage(): string {
  const entries = RULES.toSorted((a, b) => a.code.localeCompare(b.code, 'en')).map(
    ({ code, about }) => `### ${code}\n\n${about}\n`,
  );
  return [OPENING, ...entries].join('\n');
}
