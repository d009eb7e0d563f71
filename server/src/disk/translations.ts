import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { config } from '@vscode/l10n';

/** From now on, `t` speaks the language of a locale such as `zh_CN.UTF-8` or `ru`, if we have it. */
export function speak(locale: string | undefined): void {
  const language = /^[a-z]+/.exec(locale ?? '')?.[0];
  const path = join(__dirname, '../l10n', `bundle.l10n.${language === 'zh' ? 'zh-cn' : language}.json`);
  config({ contents: existsSync(path) ? readFileSync(path, 'utf8') : {} });
}
