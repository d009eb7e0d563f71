import { readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import { transformSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { ROOT } from './cache';

export const LANGUAGES = ['zh-cn', 'ru'];

/** The English text of every call of `t`. `@vscode/l10n-dev` finds only calls that are spelt `l10n.t`. */
export function sourceMessages(): string[] {
  const messages = new Set<string>();
  for (const path of globSync('{client,server}/src/**/*.{ts,tsx}', { cwd: ROOT, absolute: true }).toSorted()) {
    const source = readFileSync(path, 'utf8');
    if (!source.includes('@vscode/l10n')) continue;
    const { code } = transformSync(source, { loader: path.endsWith('x') ? 'tsx' : 'ts' });
    simple(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), {
      CallExpression({ callee, arguments: [text] }) {
        if (callee.type !== 'Identifier' || callee.name !== 't') return;
        if (text?.type === 'Literal') messages.add(String(text.value));
        else if (text?.type === 'TemplateLiteral' && text.expressions.length === 0)
          messages.add(text.quasis[0]?.value.cooked ?? '');
        else throw new Error(`${path}: \`t\` takes literal text, so that it can be found and translated.`);
      },
    });
  }
  return [...messages];
}
