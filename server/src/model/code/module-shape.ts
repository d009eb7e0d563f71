import type { AnyNode, Program } from 'acorn';

/** The top level of a module, as far as it can be read without running it. */
export class ModuleShape {
  readonly exports = new Map<string, AnyNode | undefined>();
  /** It re-exports everything from elsewhere, or builds its exports at run time. */
  hasHiddenExports = false;
  /** What `plugin.inject = …` gives a function or class. */
  assignedInject: AnyNode | undefined;
  private readonly bindings = new Map<string, AnyNode | undefined>();

  constructor(program: Program) {
    for (const statement of program.body) this.read(statement);
  }

  /** Follows top-level names and TypeScript casts to the expression behind them. */
  resolve(node: AnyNode | null | undefined, depth = 0): AnyNode | undefined {
    if (!node || depth > 10) return undefined;
    if (node.type.startsWith('TS') && 'expression' in node) return this.resolve(node.expression as AnyNode, depth + 1);
    return node.type === 'Identifier' && this.bindings.get(node.name)
      ? this.resolve(this.bindings.get(node.name), depth + 1)
      : node;
  }

  /** A property of an object literal, or a static field of a class. */
  property(owner: AnyNode | undefined, name: string): AnyNode | undefined {
    const target = this.resolve(owner);
    const isClass = target?.type === 'ClassDeclaration' || target?.type === 'ClassExpression';
    const members = isClass ? target.body.body : target?.type === 'ObjectExpression' ? target.properties : [];
    for (const member of members) {
      if ('key' in member && nameOf(member.key) === name && (!isClass || 'static' in member))
        return this.resolve(member.value);
    }
    return undefined;
  }

  literal(node: AnyNode | null | undefined): unknown {
    const value = this.resolve(node);
    if (value?.type === 'Literal') return value.value;
    if (value?.type === 'TemplateLiteral' && value.expressions.length === 0) return value.quasis[0]?.value.cooked;
    if (value?.type === 'UnaryExpression' && value.operator === '-') return -Number(this.literal(value.argument));
    return undefined;
  }

  /** The strings of a list, or the keys of an object: the two ways to write `inject`. */
  names(node: AnyNode | null | undefined): string[] | undefined {
    const value = this.resolve(node);
    let names: unknown[] | undefined;
    if (value?.type === 'ArrayExpression') names = value.elements.map((item) => this.literal(item));
    if (value?.type === 'ObjectExpression') names = value.properties.map((item) => 'key' in item && nameOf(item.key));
    return names?.every((name) => typeof name === 'string') ? names : undefined;
  }

  private read(statement: AnyNode): string[] {
    switch (statement.type) {
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
        return statement.id ? [this.bind(statement.id.name, statement)] : [];
      case 'VariableDeclaration':
        return statement.declarations.flatMap(({ id, init }) =>
          id.type === 'Identifier' ? this.bind(id.name, init ?? undefined) : [],
        );
      case 'ExportNamedDeclaration':
        for (const name of statement.declaration ? this.read(statement.declaration) : [])
          this.exports.set(name, this.bindings.get(name));
        for (const { exported, local } of statement.specifiers)
          this.exports.set(nameOf(exported) ?? '', statement.source ? undefined : local);
        break;
      case 'ExportDefaultDeclaration':
        this.read(statement.declaration as AnyNode);
        this.exports.set('default', statement.declaration as AnyNode);
        break;
      case 'ExportAllDeclaration':
        this.hasHiddenExports = true;
        break;
      case 'ExpressionStatement':
        this.readAssignment(statement.expression);
        break;
    }
    return [];
  }

  private bind(name: string, value: AnyNode | undefined): string {
    this.bindings.set(name, value);
    return name;
  }

  /** CommonJS exports, and `plugin.inject = […]`. */
  private readAssignment(expression: AnyNode): void {
    if (expression.type !== 'AssignmentExpression') {
      this.hasHiddenExports ||=
        expression.type === 'CallExpression' &&
        expression.arguments.some((arg) => /^(module\.)?exports$/.test(dottedName(arg)));
      return;
    }
    const target = dottedName(expression.left);
    if (target === 'module.exports') this.exports.set('default', expression.right);
    else if (/^(module\.)?exports\.\w+$/.test(target))
      this.exports.set(target.split('.').at(-1) as string, expression.right);
    if (target.endsWith('.inject')) this.assignedInject = expression.right;
  }
}

export function nameOf(key: AnyNode): string | undefined {
  return key.type === 'Identifier' ? key.name : key.type === 'Literal' ? String(key.value) : undefined;
}

/** `ctx.tools.register` for that expression; empty for anything but a chain of names. */
export function dottedName(node: AnyNode): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  if (node.type === 'Super') return 'super';
  return node.type === 'MemberExpression' && !node.computed
    ? `${dottedName(node.object)}.${nameOf(node.property)}`
    : '';
}
