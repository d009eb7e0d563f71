/** The entries whose id and title together hold every word of `query`, whatever the case. The editor's page runs this too. */
export function matching<Item extends { readonly id: string; readonly title: string }>(
  items: readonly Item[],
  query: string,
): Item[] {
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
  const words = fold(query).split(/\s+/);
  return items.filter(({ id, title }) => {
    const text = fold(`${id}\n${title}`);
    return words.every((word) => text.includes(word));
  });
}
