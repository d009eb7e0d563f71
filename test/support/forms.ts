import { expect } from 'vitest';
import { expand, PATCH, PRESET } from './home';
import { declaration, DECLARATIVE_ERA, homeOn, PTC_ERA } from './later-release';

export const PERSONA = `- id: persona\n  name: '~persona'\n  config:\n    prefix: Hello.\n`;

/** The two ways in which DSH stores a preset. `open` gives a home whose preset `mine` has these rows. */
export const FORMS = [
  {
    form: 'a directory',
    file: PRESET,
    folderOf: (id) => `.agent-presets/${id}`,
    textOf: (rows) => expand(rows),
    open: (rows = PERSONA, files = {}) => homeOn(PTC_ERA, { [PRESET]: rows, ...files }),
  },
  {
    form: 'a declaration',
    file: PATCH,
    folderOf: (id) => `profiles/web/presets/${id}`,
    textOf: (rows) => expand(declaration('mine', rows)),
    open: (rows = PERSONA, files = {}) => homeOn(DECLARATIVE_ERA, { [PATCH]: declaration('mine', rows), ...files }),
  },
];

export const skillText = (name, more = '') => `---\nname: ${name}\ndescription: About ${name}.\n${more}---\n\nBody.\n`;

/** Runs an operation that must succeed. */
export async function done(home, name, args, answers) {
  const result = await home.run(name, args, answers);
  expect(result.status, result.message ?? result.question?.message).toBe('done');
  return result;
}

/** Runs an operation that must be refused and change nothing, and gives the reason. */
export async function refused(home, name, args, answers) {
  const before = home.snapshot();
  const result = await home.run(name, args, answers);
  expect(result.status).toBe('refused');
  expect(home.snapshot()).toEqual(before);
  return result.message;
}

export const problemsIn = (home) =>
  home
    .findings()
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ file, rule, message }) => `${file} ${rule}: ${message}`);

/** Whether each row of a preset runs, by its id. */
export const rowsOf = (home, id = 'mine') =>
  Object.fromEntries(home.model.require(id).mount.instances.map(({ row, enabled }) => [row.label, enabled]));
