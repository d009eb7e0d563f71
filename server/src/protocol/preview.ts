import type { Preview } from '../features/preview/types';
import type { Verdict } from '../probe/verdict';

export { isSent } from '../features/preview/types';

/** What DSH itself assembled takes the place of what we worked out, and leaves nothing in doubt. */
export function withExact<Shown extends Preview>(preview: Shown, exact: Verdict['exact']): Shown {
  return exact ? { ...preview, ...exact, unknown: [], errors: [] } : preview;
}
