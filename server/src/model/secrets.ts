import { isRecord } from '../base/collections';
import { isJs } from '../yaml/dialect';
import type { Path } from '../yaml/nodes';

export const MASK = '••••••';

const SECRET_KEY =
  /(api_?-?key|access_?-?key|private_?-?key|token|secret|passw(or)?d|authorization|credentials?|cookie|[_-](key|pat))$/i;
const SECRET_TEXT =
  /\b(sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|xox[abp]-[\w-]{10,}|AKIA[A-Z0-9]{16})|(?<=Bearer )[\w.~+/-]{12,}|(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]+(?=@)|(?<=[?&-](?:api_?-?key|token|secret|password)=)[^\s&'"`]+/gi;

/** Worth hiding, but too unsure to warn of: the value of a flag in a command line, or of a parameter such as `access_token`. */
const DOUBTFUL_TEXT =
  /(?<=--(?:api-?key|token|secret|password) )(?=[a-z-]*\d)[^\s'"`]{8,}|(?<=[?&](?:key|\w{1,20}_(?:key|token|secret))=)[^\s&'"`]+/gi;

/** Files that are never read, copied for a check, or shared. A module or a page may be called `credentials` too. */
export const isCredentialsFile = (name: string): boolean =>
  /^\.env(\.(?!example|sample|template).*)?$|^\.?credentials(\.(?!([cm]?[jt]sx?|py|md)$)\w+)?$|^\.npmrc$/i.test(name);

export const isSecretKey = (key: string): boolean => SECRET_KEY.test(key);
export const holdsSecret = (text: string): boolean => text.search(SECRET_TEXT) >= 0;

/** Whether a value at this path must not be shown. */
export function isSecretPath(path: Path): boolean {
  const key = path.at(-1);
  return path.slice(0, -1).includes('env') || path.includes('headers') || (typeof key === 'string' && isSecretKey(key));
}

/** Hides what looks like a credential in any text. */
export function maskText(text: string): string {
  return text.replaceAll(SECRET_TEXT, MASK).replaceAll(DOUBTFUL_TEXT, MASK);
}

/** js-yaml takes a password that begins with `*` for an alias, and quotes it in its error. */
export const withoutAliasName = (error: string): string => error.replace(/(?<=unidentified alias) "\S*"/, '');

/** A copy of a value that is safe to show. `onSecret` is told each value that was hidden. */
export function masked(value: unknown, path: Path = [], onSecret?: (secret: string) => void): unknown {
  if (isJs(value)) {
    // A fallback such as `process.env.TOKEN ?? 'abc'` is a literal too.
    const code = isSecretPath(path)
      ? value.__jsExpr.replaceAll(/(^|\?\?|\|\|)(\s*)(['"])[^'"]+\3/g, `$1$2'${MASK}'`)
      : value.__jsExpr;
    return { __jsExpr: maskText(code) };
  }
  if (Array.isArray(value)) {
    const followsFlag = (index: number): boolean =>
      String(value[index - 1]).startsWith('--') && isSecretKey(String(value[index - 1]));
    return value.map((item, index) => masked(item, [...path, followsFlag(index) ? 'token' : index], onSecret));
  }
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, masked(item, [...path, key], onSecret)]),
    );
  if ((typeof value !== 'string' && typeof value !== 'number') || value === '') return value;
  if (!isSecretPath(path)) return typeof value === 'string' ? maskText(value) : value;
  onSecret?.(String(value));
  return MASK;
}
