/** Lower-case words joined by hyphens, as DSH wants ids and skill names. Empty if the text has no Latin letter or digit. */
export function slugOf(text: string): string {
  return text
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .replaceAll(/[^a-z0-9]+/g, '-')
    .replaceAll(/^-|-$/g, '');
}
