import type { AnyNode, CallExpression, Function as FunctionNode, Program } from 'acorn';
import { derived } from '../../base/memo';
import type { Plugin, Registration } from '../../release/catalog';
import type { Schema } from '../../schema/schema';
import { freeNamesOf, isAlwaysReached, syntaxErrorOf } from '../../yaml/javascript';
import type { Span } from '../../yaml/nodes';
import type { SourceFile } from '../../yaml/source-file';
import { configKeysOf } from './config-keys';
import { COMMONJS_NAMES, CONTEXT_MEMBERS, serviceBehind } from './context-members';
import { dottedName, ModuleShape, nameOf } from './module-shape';
import { eachNode, parseModule } from './parse-module';

export interface Mention extends Span {
  readonly name: string;
}

export interface ServiceUse extends Mention {
  /** The plugin reads it on every start, not only in a branch or a callback. */
  readonly onStart: boolean;
}

/**
 * A mistake that the file shows by itself. `name` is the parser's message for `syntax`, and otherwise the name of the
 * variable, tool or section.
 */
export interface Flaw extends Mention {
  readonly kind: 'syntax' | 'commonjs' | 'inject' | 'no-output' | 'no-order' | 'parameters';
}

/** What a plugin file shows without being run. */
export interface PluginScan {
  readonly plugin: Plugin;
  /** False only when its exports are all visible and none is a plugin. */
  readonly isPlugin: boolean;
  /** A guess, unlike a plugin's own `config`. */
  readonly configKeys?: Schema;
  readonly flaws: readonly Flaw[];
  readonly imports: readonly Mention[];
  /** Services that it reads from `ctx` without listing them in `inject`. */
  readonly uninjected: readonly ServiceUse[];
}

export const OPAQUE: Plugin = { inject: [], registers: [], open: true };

/** By the last names of the call. */
const REGISTRARS: readonly [string, Registration['kind']][] = [
  ['tools.register', 'tool'],
  ['systemPrompt.section', 'section'],
  ['systemPrompt.context', 'context'],
  ['systemPrompt.variable', 'variable'],
  ['commands.register', 'command'],
  ['subagents.registerProvider', 'subagent-provider'],
  ['.provide', 'service'],
];

export const scanPlugin = derived((file: SourceFile): PluginScan => {
  const nothing = { plugin: OPAQUE, isPlugin: true, imports: [], uninjected: [], flaws: [] };
  try {
    return file.reading.unreadable ? nothing : new Scanner(file, parseModule(file.path, file.text)).result();
  } catch (error) {
    // Our reading of TypeScript may lag behind Node's.
    if (!/\.[cm]?js$/.test(file.path) || !(error instanceof SyntaxError)) return nothing;
    const { message, offset } = syntaxErrorOf(error);
    return { ...nothing, flaws: [{ ...file.span(offset, offset + 1), kind: 'syntax', name: message }] };
  }
});

const isFunction = (node: AnyNode | undefined): node is AnyNode & FunctionNode =>
  !!node && node.type.includes('Function') && 'params' in node;

const isService = (node: AnyNode): boolean =>
  'superClass' in node && !!node.superClass && dottedName(node.superClass).endsWith('Service');

class Scanner {
  private readonly shape: ModuleShape;
  private readonly entry: AnyNode | undefined;
  private readonly apply: (AnyNode & FunctionNode) | undefined;
  private readonly context: string | undefined;
  private readonly registers: Registration[] = [];
  private readonly imports: Mention[] = [];
  private readonly uses: ServiceUse[] = [];
  private readonly flaws: Flaw[] = [];
  private open = false;

  constructor(
    private readonly file: SourceFile,
    private readonly program: Program,
  ) {
    const shape = (this.shape = new ModuleShape(program));
    this.entry = shape.resolve(shape.exports.get('default'));
    const candidates = this.entry
      ? [this.entry, shape.property(this.entry, 'apply'), shape.property(this.entry, 'constructor')]
      : [shape.resolve(shape.exports.get('apply'))];
    this.apply = candidates.find(isFunction);
    this.context = this.apply?.params[0] && nameOf(this.apply.params[0]);
  }

  result(): PluginScan {
    eachNode(this.program, (node, above) => this.visit(node, above));
    this.findCommonJs();
    const { shape, entry, registers, imports, flaws } = this;
    const inject = this.injected();
    const isAvailable = (name: string): boolean =>
      !inject || inject.includes(name) || registers.some((item) => item.name === name);
    const lacksApply =
      entry?.type === 'ObjectExpression' &&
      !entry.properties.some((item) => !('key' in item) || nameOf(item.key) === 'apply');
    const exportsPlugin = shape.exports.has('default')
      ? !lacksApply && entry?.type !== 'Literal'
      : shape.exports.has('apply');
    return {
      plugin: { inject: inject ?? [], registers, open: this.open || !this.context },
      isPlugin: exportsPlugin || shape.hasHiddenExports,
      configKeys: configKeysOf(shape, shape.property(entry, 'Config') ?? shape.exports.get('Config'), this.apply),
      imports,
      uninjected: shape.hasHiddenExports ? [] : this.uses.filter(({ name }) => !isAvailable(name)),
      flaws,
    };
  }

  /** Nothing if the list cannot be read. Beside a default export, the loader never sees the module's own `inject`. */
  private injected(): string[] | undefined {
    const { shape, entry } = this;
    const owned = shape.property(entry, 'inject') ?? shape.assignedInject;
    const node = entry ? owned : (shape.exports.get('inject') ?? owned);
    const isHidden = entry
      ? entry.type === 'ObjectExpression' && entry.properties.some((item) => !('key' in item))
      : shape.exports.has('inject');
    if (!node)
      return isHidden || (entry && 'superClass' in entry && entry.superClass && !isService(entry)) ? undefined : [];
    if (shape.literal(node)) this.flaw('inject', 'inject', node);
    return shape.names(node);
  }

  private findCommonJs(): void {
    const { program, file } = this;
    if (program.sourceType !== 'module' || !/\.m?js$/.test(file.path)) return;
    if (![...COMMONJS_NAMES].some((name) => file.text.includes(name))) return;
    for (const { name, node, above } of freeNamesOf(program)) {
      const runs = this.runsOnStart(above, node) || isAlwaysReached(node, above, file.text);
      if (COMMONJS_NAMES.has(name) && runs) return this.flaw('commonjs', name, node);
    }
  }

  private flaw(kind: Flaw['kind'], name: string, node: AnyNode): void {
    this.flaws.push({ ...this.mention(name, node), kind });
  }

  private mention(name: string, { start, end }: AnyNode): Mention {
    return { file: this.file, start, end, name };
  }

  private visit(node: AnyNode, above: readonly AnyNode[]): void {
    if (/^(Import|Export\w+)Declaration$/.test(node.type) && 'source' in node && node.source) {
      const { importKind, exportKind } = node as { importKind?: string; exportKind?: string };
      if ((importKind ?? exportKind) !== 'type')
        this.imports.push(this.mention(String(this.shape.literal(node.source)), node.source));
    } else if (node.type === 'CallExpression') this.visitCall(node, above);
    else if (node.type === 'Identifier' && node.name === this.context && this.seesContext(above))
      this.visitContext(node, above);
  }

  /** Whether the context's name here is the one that `apply` was given. */
  private seesContext(above: readonly AnyNode[]): boolean {
    return above.findLast(this.declaresContext) === this.apply;
  }

  private readonly declaresContext = derived((node: AnyNode): boolean => {
    const isContext = (pattern: AnyNode): boolean => nameOf(pattern) === this.context;
    if (isFunction(node)) return node.params.some(isContext);
    return (
      node.type === 'BlockStatement' &&
      node.body.some((item) => item.type === 'VariableDeclaration' && item.declarations.some(({ id }) => isContext(id)))
    );
  });

  private visitContext(node: AnyNode, above: readonly AnyNode[]): void {
    const [grandparent, parent] = above.slice(-2);
    if (parent === this.apply || (parent?.type === 'MemberExpression' && parent.property === node)) return;
    if (parent?.type === 'CallExpression' && parent.callee.type === 'Super') return;
    const isMember = parent?.type === 'MemberExpression' && !parent.computed;
    const pattern =
      parent?.type === 'VariableDeclarator' && parent.id.type === 'ObjectPattern' ? parent.id.properties : [];
    const keys = isMember
      ? [parent.property]
      : pattern.flatMap((item) => ('key' in item && !item.computed ? item.key : []));
    const isWrite = grandparent?.type === 'AssignmentExpression' && grandparent.left === parent;
    const isCaught = above.some((step) => step.type === 'TryStatement' && step.handler && node.end <= step.block.end);
    this.open ||= !isMember;
    for (const key of keys) {
      const name = nameOf(key) ?? '';
      this.open ||= name === 'plugin' || name === 'root';
      if (!CONTEXT_MEMBERS.has(name) && !isWrite && !isCaught && !name.startsWith('_'))
        this.uses.push({ ...this.mention(serviceBehind(name), key), onStart: this.runsOnStart(above, node) });
    }
  }

  private runsOnStart(above: readonly AnyNode[], node: AnyNode): boolean {
    const from = above.indexOf(this.apply as AnyNode);
    return from >= 0 && isAlwaysReached(node, above.slice(from + 1), this.file.text);
  }

  private visitCall(call: CallExpression, above: readonly AnyNode[]): void {
    const { shape } = this;
    const callee = dottedName(call.callee);
    const required = callee === 'require' && this.program.sourceType !== 'module' && shape.literal(call.arguments[0]);
    // `require` completes a relative path itself, so only packages are looked for.
    if (typeof required === 'string' && !required.startsWith('.') && isAlwaysReached(call, above, this.file.text))
      this.imports.push(this.mention(required, call));
    const kind =
      callee === 'super' && above.some(isService)
        ? 'service'
        : REGISTRARS.find(([ending]) => callee.endsWith(ending))?.[1];
    if (!kind) return;
    let subject = shape.resolve(call.arguments[callee === 'super' ? 1 : 0]);
    const isWrapped = subject?.type === 'CallExpression';
    if (subject?.type === 'CallExpression') subject = shape.resolve(subject.arguments[0]);
    const name = shape.literal(shape.property(subject, 'name') ?? subject);
    if (typeof name !== 'string') return void (this.open = true);

    const [order, text, complete] = ['order', 'text', 'complete'].map((key) =>
      shape.literal(shape.property(subject, key)),
    );
    const conditional = !this.runsOnStart(above, call);
    this.registers.push({
      kind,
      name,
      ...(typeof order === 'number' && { order }),
      ...(typeof text === 'string' && { text }),
      ...(complete === true && { complete }),
      ...(conditional && { conditional }),
    });
    const isComplete = subject?.type === 'ObjectExpression' && subject.properties.every((item) => 'key' in item);
    if (subject && isComplete && !isWrapped && !conditional) this.checkDefinition(kind, name, subject);
  }

  private checkDefinition(kind: Registration['kind'], name: string, definition: AnyNode): void {
    const { shape } = this;
    if ((kind === 'section' || kind === 'context') && !shape.property(definition, 'order'))
      this.flaw('no-order', name, definition);
    if (kind !== 'tool') return;
    const parameters = shape.property(definition, 'parameters');
    if (!shape.property(definition, 'output')) this.flaw('no-output', name, definition);
    else if (parameters && shape.names(parameters)?.length && !shape.literal(shape.property(parameters, 'type')))
      this.flaw('parameters', name, parameters);
  }
}
