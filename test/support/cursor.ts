import { expand, PRESET, TestHome } from './home';

export const CURSOR = '¦';

/** Opens the one file whose text has the cursor mark. A lone text is a preset. */
export function atCursor(marked, options) {
  const files = typeof marked === 'string' ? { [PRESET]: marked } : marked;
  const [name, text] = Object.entries(files).find(([, content]) => content.includes(CURSOR));
  const home = new TestHome({ ...files, [name]: text.replace(CURSOR, '') }, options);
  return { home, document: home.workspace.document(home.path(name)), offset: expand(text).indexOf(CURSOR) };
}
