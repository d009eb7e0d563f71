import type { Row } from '../model/rows/row';
import { pairsOf } from '../yaml/nodes';
import { verbatimList } from '../yaml/verbatim';

/** A row's whole config, for an override to start from: a patch replaces config, so what is left out is lost. */
export function restatedConfig(row: Row): Record<string, unknown> {
  const pairs = pairsOf(row.get('config'));
  return Object.fromEntries(
    pairs.map(({ name, value }) => [
      name,
      name === 'plugins' && value.kind === 'sequence' ? verbatimList(value) : value.value,
    ]),
  );
}
