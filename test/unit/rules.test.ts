import { dump, load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../server/src/edits/plan';
import { planOf } from '../../server/src/features/fix-all';
import { getFeatures } from '../../server/src/release/features';
import { resolveTarget } from '../../server/src/release/versions';
import { COMPANION_RULES } from '../../server/src/rules/companions';
import { RULES } from '../../server/src/rules/index';
import { SCHEMAS } from '../../server/src/yaml/dialect';
import { SourceFile } from '../../server/src/yaml/source-file';
import { describeFindings, EXAMPLES } from '../support/examples';
import { expand, PATCH, PRESET, TestHome } from '../support/home';
import { declaration, DECLARATIVE_ERA } from '../support/later-release';

const mapFiles = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text, name)]));

const verdictsIn = (home) =>
  home
    .findings()
    .filter(({ rule }) => rule !== 'folder-not-read')
    .map(({ severity, rule }) => `${severity} ${rule}`)
    .toSorted();

const refusedFixesIn = (home) =>
  home.findings().flatMap(({ fixes }) => fixes.filter((fix) => !planOf(home.model, fix)).map(({ title }) => title));

/** The examples that are a list of rows and nothing else. */
const LISTS = EXAMPLES.filter(({ files, options }) => {
  const { root, problems } = new SourceFile(PRESET, files[PRESET] ?? '').yaml;
  return (
    Object.keys(files).length === 1 &&
    !options.target &&
    root?.kind === 'sequence' &&
    !root.flow &&
    problems.length === 0
  );
});

describe('an example', () => {
  it.each(EXAMPLES)('gets its findings and fixes: $title', ({ files, options, expected }) => {
    const home = new TestHome(files, options);
    expect(describeFindings(home)).toEqual(expected);
    expect(refusedFixesIn(home)).toEqual([]);
  });

  it.each(EXAMPLES)('gets the same when saved on Windows: $title', ({ files, options, expected }) => {
    // The `yaml` package rejects a list on the line of a byte order mark.
    const hasBom = !options.target || !getFeatures(resolveTarget(options.target)).coreYamlParser;
    const saved = (text, name) => (hasBom && !name.endsWith('.json') ? '\uFEFF' : '') + text.replaceAll('\n', '\r\n');
    const home = new TestHome(mapFiles(files, saved), options);
    expect(describeFindings(home)).toEqual(expected);
    const changes = home.findings().flatMap(({ fixes }) => fixes.flatMap((fix) => planOf(home.model, fix).changes));
    for (const { after } of changes.filter((change) => change.before && change.after)) {
      expect(textOf(after)).not.toMatch(/(?<!\r)\n/);
      expect(after.reading.bom).toBe(hasBom);
    }
  });

  // Writing the rows again loses comments, and keys that are not text.
  const isAboutSpelling = ({ expected }) => expected.some((line) => /comment-cuts-text|unquoted-as-map/.test(line));
  it.each(LISTS.filter((example) => !isAboutSpelling(example)))('gets the same in flow style: $title', ({ files }) => {
    const schema = SCHEMAS.cordis;
    const home = new TestHome(
      mapFiles(files, (text) => dump(load(expand(text), { schema }), { schema, flowLevel: 1, noCompatMode: true })),
    );
    expect(verdictsIn(home)).toEqual(verdictsIn(new TestHome(files)));
    expect(refusedFixesIn(home)).toEqual([]);
  });

  it.each(LISTS)('gets the same as a declaration: $title', ({ files }) => {
    const options = { target: DECLARATIVE_ERA };
    const home = new TestHome({ [PATCH]: declaration('mine', files[PRESET]) }, options);
    expect(verdictsIn(home)).toEqual(verdictsIn(new TestHome(files, options)));
    expect(refusedFixesIn(home)).toEqual([]);
  });
});

it('has an example for every rule', () => {
  const shown = new Set(EXAMPLES.flatMap(({ expected }) => expected.map((line) => /^\w+ (\S+)/.exec(line)?.[1])));
  const codes = RULES.filter((rule) => !COMPANION_RULES.includes(rule)).map(({ code }) => code);
  // Its files are not text; `rules-limits.test.ts` has them.
  expect(codes.filter((code) => !shown.has(code))).toEqual(['file-unreadable']);
});

it('gives each rule a code of its own, which a comment can name', () => {
  const codes = RULES.map(({ code }) => code);
  expect(codes).toEqual([...new Set(codes)].filter((code) => /^[a-z][a-z-]*$/.test(code)));
});
