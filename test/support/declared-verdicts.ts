import { queryDsh } from './declared-oracle.mjs';
import { PATCH, scratchFolder } from './home';
import { declaration } from './later-release';

/** DSH mounts every declared preset at its start, so large batches are slow. */
const BATCH_SIZE = 40;

/** The error with which the real DSH fails each list of rows, or undefined where the model gets its request. */
export async function listRejections({ directory }, rowLists) {
  const query = async (batch) => {
    const ids = batch.map((_, index) => `mutant-${index}`);
    const home = scratchFolder({ [PATCH]: batch.map((rows, index) => declaration(ids[index], rows)).join('') });
    const { boot, presets } = await queryDsh({
      dsh: directory,
      home,
      presetIds: ids,
      timeoutMs: 20_000 + batch.length * 1500,
    });
    if (boot.ok) return presets.map(({ error }) => error);
    // One preset can freeze or stop the process, so the batch is bisected.
    if (batch.length === 1) return [boot.error];
    const half = Math.ceil(batch.length / 2);
    return [...(await query(batch.slice(0, half))), ...(await query(batch.slice(half)))];
  };
  const rejections = [];
  for (let start = 0; start < rowLists.length; start += BATCH_SIZE)
    rejections.push(...(await query(rowLists.slice(start, start + BATCH_SIZE))));
  return rejections;
}

/** Our first error and DSH's for each sample, which has a `label` and the `text` of its rows. */
export async function collectVerdicts(installation, home, samples) {
  const rejections = await listRejections(
    installation,
    samples.map(({ text }) => text),
  );
  return samples.map(({ label, text }, index) => {
    home.write(PATCH, declaration('mine', text));
    const ours = home.findings().find(({ severity }) => severity === 'error')?.message;
    return { label, ours, theirs: rejections[index] };
  });
}
