import { expect, it } from 'vitest';
import { createFullSnapshot } from '../../scripts/releases/create-snapshot';
import { readSnapshots } from '../../scripts/releases/snapshot-files';
import { DSH } from '../support/places';

it('createFullSnapshot of the locked DSH equals its file in data/releases/', async () => {
  const [version, snapshot] = await createFullSnapshot(DSH);
  expect(version).toBe('0.1.0-rc.8');
  expect(snapshot).toEqual(readSnapshots().get(version));
});
