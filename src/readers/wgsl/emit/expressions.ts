import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { bool } from '../../../ir/types.ts';
import { constant } from '../../../ir/values.ts';
import { type Expression, foldChain, type Let, type Override, type Parameter, type Variable } from '../tree.ts';
import { emitBuiltin, emitConstruction, emitConversion } from './builtins.ts';
import type { Globals } from './globals.ts';

/** Emits the expressions of one function. References and pointers both become the IR's pointers. */
export class ExpressionEmitter {
  readonly locals = new Map<Variable | Let | Parameter, Value>();
  /** The target of the assignment whose value is being emitted. */
  target: Value | undefined;
  readonly #builder: Builder;
  readonly #globals: Globals;

  constructor(builder: Builder, globals: Globals) {
    this.#builder = builder;
    this.#globals = globals;
  }

  emit(root: Expression): Value {
    return foldChain(
      root,
      (node) => this.#emitNode(node, this.#emitAll(node.args)),
      (node, first) =>
        node.kind === 'builtin'
          ? this.#emitNode(node, [first, ...this.#emitAll(node.args.slice(1))])
          : this.#emitShortCircuit(node, first),
    );
  }

  #emitAll(nodes: readonly Expression[]): Value[] {
    return nodes.map((node) => this.emit(node));
  }

  #emitShortCircuit({ kind, args: [, right], span }: Expression, left: Value): Value {
    const decisive = constant(bool, kind === 'or');
    // An operand that a constant skips was never folded, so it may still be abstract.
    if (left.kind === 'constant') return left.bits === decisive.bits ? left : this.emit(right);
    const skip = () => [decisive];
    const proceed = () => [this.emit(right)];
    this.#builder.span = span;
    return (
      kind === 'or' ? this.#builder.if(left, [bool], skip, proceed) : this.#builder.if(left, [bool], proceed, skip)
    )[0];
  }

  #valueOf(symbol: Variable | Let | Parameter | Override): Value {
    if (symbol.kind === 'override') return this.#globals.overrides.get(symbol) as Value;
    return (this.locals.get(symbol) ?? this.#globals.variables.get(symbol as Variable)) as Value;
  }

  #emitNode(node: Expression, args: Value[]): Value {
    const builder = this.#builder;
    const [first] = args;
    builder.span = node.span;
    switch (node.kind) {
      case 'constant':
        return this.#globals.literal(node.type, node.value);
      case 'name':
        return this.#valueOf(node.symbol);
      case 'view':
        return first;
      case 'index':
      case 'member': {
        const index = node.kind === 'member' ? node.index : args[1];
        return first.type.kind === 'pointer' ? builder.access(first, index) : builder.extract(first, index);
      }
    }
    const type = this.#globals.typeOf(node.type);
    switch (node.kind) {
      case 'load':
        return type.kind === 'handle' ? first : builder.emit('load', type, args);
      case 'previous':
        return builder.emit('load', type, [this.target as Value]);
      case 'swizzle':
        return builder.emit('shuffle', type, args, node.indices);
      case 'convert':
        return emitConversion(builder, first, type);
      case 'call':
        return builder.emit('call', type, args, this.#globals.functions.get(node.callee));
      case 'builtin':
        return emitBuiltin(builder, node, type, args);
      default:
        return emitConstruction(builder, args, type);
    }
  }
}
