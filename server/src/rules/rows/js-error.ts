import { t } from '@vscode/l10n';
import type { AnyNode } from 'acorn';
import { closest } from '../../base/closest';
import { own } from '../../base/collections';
import { COMMONJS_NAMES, CONTEXT_MEMBERS } from '../../model/code/context-members';
import { nameOf } from '../../model/code/module-shape';
import { PLATFORMS } from '../../model/code/script-scope';
import type { Instance } from '../../model/rows/instance';
import { getFeatureVersion } from '../../release/features';
import { js } from '../../yaml/dialect';
import { isAlwaysReached, parseScript, type FreeName } from '../../yaml/javascript';
import type { Expression } from '../../yaml/nodes';
import { spanInScalar } from '../../yaml/scalar-span';
import { readScript, UNKNOWN, type Scope } from '../../yaml/static-value';
import { changeTo, didYouMean, say } from '../fixes';
import type { Rule, TreeCheck } from '../rule';
import { canRead, configScripts, gateScripts, readWithFiles } from './scripts';

/** A mistake in one part of a script. `meant` replaces that part. */
interface Slip {
  readonly part: AnyNode;
  readonly problem: string;
  readonly meant?: string;
  /** The script throws when it gets there, rather than giving another value than its author meant. */
  readonly throws?: boolean;
}

/** Names that DSH adds, and globals of the Node that runs DSH which ours may lack. */
const PROVIDED = [
  'ctx',
  'expr',
  'arguments',
  'process',
  'baseUrl',
  'dshHomePath',
  'navigator',
  'WebSocket',
  'Iterator',
];

const REPLACEMENTS: Record<string, string> = {
  ...Object.fromEntries(PLATFORMS.map((name) => [name, `'${name}'`])),
  require: 'process.getBuiltinModule',
  platform: 'process.platform',
  env: 'process.env',
  cwd: 'process.cwd',
  __dirname: "process.getBuiltinModule('node:url').fileURLToPath(baseUrl)",
  fileURLToPath: "process.getBuiltinModule('node:url').fileURLToPath",
  ...Object.fromEntries(['fs', 'os', 'path', 'url'].map((name) => [name, `process.getBuiltinModule('node:${name}')`])),
};

const PLATFORM_WORDS = { win32: /^win(dows|32|64)?$/i, darwin: /^(mac(os)?|osx|darwin)$/i, linux: /^linux$/i };

export const jsError: Rule = {
  code: 'js-error',
  about:
    "A `!!js` script has a syntax error, uses a name that does not exist there, reads a service that its row does not inject or a file that is missing, or compares `process.platform` with a word that it never is. A script sees JavaScript's globals, `process`, `baseUrl`, `dshHomePath()`, from 0.2.3 `dshPath()`, and `ctx`, but not `require`.",
  // A gate is evaluated before its row has injected anything.
  row: (instance, check) => gateScripts(instance).forEach((script) => checkScript(script, instance.parent, check)),
  start: (instance, check) => configScripts(instance).forEach((script) => checkScript(script, instance, check)),
};

function checkScript(node: Expression, within: Instance | undefined, check: TreeCheck): void {
  const { report, failure } = check;
  const { code } = node;
  const script = parseScript(code);
  if (script.error) {
    const { message, offset } = script.error;
    const at = spanInScalar(node, Math.min(offset, code.trimEnd().length - 1), code.length);
    return report({ at, severity: 'error', message: say(t('This is not valid JavaScript: {0}.', message), failure) });
  }
  for (const use of script.freeNames) {
    const slip = use.name === 'process' ? processSlip(use) : nameSlip(use, within, check);
    if (!slip) continue;
    const { part, problem, meant } = slip;
    const isFatal = slip.throws && isReached(use, code, check.mount.environment.scope);
    report({
      at: spanInScalar(node, part.start, part.end),
      severity: isFatal ? 'error' : 'warning',
      message: say(problem, isFatal && failure, didYouMean(meant)),
      fixes: [!!meant && changeTo(node, js(code.slice(0, part.start) + meant + code.slice(part.end)), meant)],
    });
  }
  for (const path of code.includes('readFileSync') ? readWithFiles(node, check).missing : [])
    report({ at: node, severity: 'error', message: say(t('There is no file {0}.', path), failure) });
}

/** A branch counts as taken when its condition can be read and leads there. */
function isReached({ node, above }: FreeName, code: string, scope: Scope): boolean {
  const isTaken = (step: AnyNode, index: number): boolean => {
    if (step.type !== 'ConditionalExpression') return false;
    const test = readScript(code.slice(step.test.start, step.test.end), scope);
    return test !== UNKNOWN && (above[index + 1] ?? node) === (test ? step.consequent : step.alternate);
  };
  return isAlwaysReached(
    node,
    above.filter((step, index) => !isTaken(step, index)),
    code,
  );
}

/** The name after `subject.`, if that is what `parent` is. */
function memberOf(subject: AnyNode, parent: AnyNode | undefined): AnyNode | undefined {
  return parent?.type === 'MemberExpression' && parent.object === subject && !parent.computed
    ? parent.property
    : undefined;
}

function nameSlip({ name, node, above }: FreeName, within: Instance | undefined, check: TreeCheck): Slip | undefined {
  const part = (name === 'ctx' && memberOf(node, above.at(-1))) || node;
  const wanted = nameOf(part) ?? name;
  const isGlobal = (wanted in globalThis && !COMMONJS_NAMES.has(wanted)) || PROVIDED.includes(wanted);
  const addedIn = wanted === 'dshPath' && !check.home.setup.release.features.dshPath && getFeatureVersion('dshPath');
  if (addedIn)
    return {
      part,
      problem: t('"{0}" needs DSH {1} or later, and this is {2}.', wanted, addedIn, check.home.setup.release.version),
      meant: 'dshHomePath',
      throws: true,
    };
  if (isGlobal || CONTEXT_MEMBERS.has(wanted) || canRead(wanted, within, check)) return undefined;
  if (check.mount.visible('service').some((service) => service.name === wanted)) {
    const problem = t('Reading the service "{0}" here throws unless it is injected; ctx.get("{0}") does not.', wanted);
    return within?.plugin?.approximate ? undefined : { part, problem, throws: true };
  }
  // A plugin that we cannot see into may provide it.
  if (part !== node) return undefined;
  const meant = own(REPLACEMENTS, name) ?? closest(name, [...PROVIDED, 'true', 'false', 'URL']);
  return { part, problem: t('"{0}" does not exist in {1}.', name, '!!js'), meant, throws: true };
}

function processSlip({ node, above }: FreeName): Slip | undefined {
  const [outer, member] = above.slice(-2);
  const property = memberOf(node, member);
  const name = property && nameOf(property);
  if (!property || !name) return undefined;
  if (name !== 'platform') {
    const meant = name in process ? undefined : closest(name, ['platform', 'env', 'cwd', 'getBuiltinModule']);
    const throws =
      !!member && (!!memberOf(member, outer) || (outer?.type === 'CallExpression' && outer.callee === member));
    return meant
      ? { part: property, problem: t('"{0}" does not exist in {1}.', name, 'process'), meant, throws }
      : undefined;
  }
  if (outer?.type === 'CallExpression' && outer.callee === member)
    return {
      part: outer,
      problem: t('{0} is not a function.', 'process.platform'),
      meant: 'process.platform',
      throws: true,
    };
  if (outer?.type === 'AssignmentExpression' && outer.left === member && outer.right.type === 'Literal') {
    const problem = t('A single "=" does not compare, so this is true on every platform.');
    return { part: outer, problem, meant: `process.platform === ${outer.right.raw}` };
  }
  const isComparison = outer?.type === 'BinaryExpression' && /^[!=]=/.test(outer.operator);
  const word = isComparison ? [outer.left, outer.right].find((side) => side.type === 'Literal') : undefined;
  const meant = PLATFORMS.find((platform) => PLATFORM_WORDS[platform].test(String(word?.value)));
  return word && meant && meant !== word.value
    ? { part: word, problem: t('{0} is never {1}.', 'process.platform', String(word.raw)), meant: `'${meant}'` }
    : undefined;
}
