import { distance } from 'fastest-levenshtein';

/** Thousands of mistakes among thousands of names must not cost their product. */
const MOST_CANDIDATES = 1000;

const fold = (word: string): string => word.toLowerCase().replaceAll(/[-_]/g, '');

/** The candidate that `word` most likely misspells. Case, hyphens and underscores cost nothing. */
export function closest(word: string, candidates: Iterable<string>, maxDistance = 3): string | undefined {
  const folded = fold(word);
  let best: string | undefined;
  let limit = Math.min(maxDistance, Math.max(1, Math.floor(folded.length / 3)));
  let left = MOST_CANDIDATES;
  for (const candidate of candidates) {
    if (left-- === 0) break;
    if (candidate === word || candidate.length < folded.length - limit) continue;
    const other = fold(candidate);
    if (other.length > folded.length + limit) continue;
    const cost = isTransposition(folded, other) ? 1 : distance(folded, other);
    if (cost > limit) continue;
    best = candidate;
    limit = cost - 1;
  }
  return best;
}

function isTransposition(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index < a.length && a[index] === b[index + 1] && a[index + 1] === b[index] && a.endsWith(b.slice(index + 2));
}
