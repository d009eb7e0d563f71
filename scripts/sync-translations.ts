import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './tools/cache';
import { LANGUAGES, sourceMessages } from './tools/messages';

// Gives each translation file exactly the keys in use. New ones are left empty, which the tests refuse.

const read = (name: string): Record<string, string> =>
  existsSync(join(ROOT, name)) ? JSON.parse(readFileSync(join(ROOT, name), 'utf8')) : {};

function sync(name: string, keys: readonly string[]): void {
  const known = read(name);
  writeFileSync(
    join(ROOT, name),
    `${JSON.stringify(Object.fromEntries(keys.map((key) => [key, known[key] ?? ''])), undefined, 2)}\n`,
  );
  console.log(`${name}: ${keys.filter((key) => !known[key]).length} of ${keys.length} to translate`);
}

const messages = sourceMessages();
for (const language of LANGUAGES) {
  sync(`l10n/bundle.l10n.${language}.json`, messages);
  sync(`package.nls.${language}.json`, Object.keys(read('package.nls.json')));
}
