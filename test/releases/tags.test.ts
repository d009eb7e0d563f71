import { expect, it } from 'vitest';
import { extractTag, listTaggedVersions } from '../../scripts/releases/tags';
import { KNOWN_RELEASES } from '../../server/src/release/versions';
import { done } from '../support/forms';
import { TestHome } from '../support/home';
import { seriousIn } from '../support/verdicts';

/** A clone of `deepseek-ai/deepseek-harness`. */
const repository = process.env.DSH_REPOSITORY;
const versions = repository ? listTaggedVersions(repository).filter((version) => KNOWN_RELEASES.includes(version)) : [];

it.each(versions)('copies of the built-in presets of %s have no error or warning under --target', async (version) => {
  using tag = extractTag(repository, version);
  const { shippedIds } = new TestHome({}, { target: version }).model.setup.release;
  expect(shippedIds.length).toBeGreaterThan(3);
  for (const from of shippedIds) {
    const source = new TestHome({}, { installation: tag.directory });
    await done(source, 'createPreset', { id: 'mine', from });
    const files = Object.fromEntries(Object.keys(source.snapshot()).map((name) => [name, source.read(name)]));
    for (const platform of ['linux', 'darwin', 'win32']) {
      const home = new TestHome(files, { target: version, platform });
      expect(home.model.require('mine').mount.running.length).toBeGreaterThan(1);
      expect
        .soft(seriousIn(home).map(({ line, message }) => `${from} on ${platform}, line ${line}: ${message}`))
        .toEqual([]);
    }
  }
});
