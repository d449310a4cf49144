/** Lowered values, written as their author might have. */
import { splitConstant } from '../analysis/aliasing.ts';
import type { UniformSource } from '../analysis/dispatch-facts.ts';
import type { Polynomial } from '../analysis/polynomials.ts';
import type { Layout, SequenceLayout, StructLayout } from '../ir/layout.ts';
import { partLayout, runtimeArrayOf } from '../ir/layout.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { OpName } from '../ir/ops/index.ts';
import { bool, isFloat, isInteger, partCount, typeName, u32 } from '../ir/types.ts';
import type { Constant, Memory, Variable } from '../ir/values.ts';
import { constant } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';

const COMPONENTS = 'xyzw';
const ID_NAMES = { global: 'global_invocation_id', local: 'local_invocation_id', workgroup: 'workgroup_id' };

/** With how tightly each binds. WGSL gives the bitwise operators no order, so they are always in parentheses. */
const OPERATORS: Partial<Record<OpName, readonly [symbol: string, binding: number]>> = {
  mul: ['*', 2],
  div: ['/', 2],
  rem: ['%', 2],
  add: ['+', 1],
  sub: ['-', 1],
  shl: ['<<', 0],
  shr: ['>>', 0],
  and: ['&', 0],
  or: ['|', 0],
  xor: ['^', 0],
  eq: ['==', 0],
  ne: ['!=', 0],
  lt: ['<', 0],
  le: ['<=', 0],
  gt: ['>', 0],
  ge: ['>=', 0],
};
const TIGHTEST = 3;

/** Values share their operands, so their text could be exponentially long. */
const MOST_DEPTH = 6;

export function symbolOf(op: OpName): string {
  return OPERATORS[op]?.[0] ?? op;
}

export class SourceText {
  readonly #bindings: readonly Variable[];

  constructor(bindings: readonly Variable[]) {
    this.#bindings = bindings;
  }

  /** A word of `f16` values has two paths. */
  pathsOf(source: UniformSource): string[] {
    if (source.kind === 'workgroupCount') return [`num_workgroups.${COMPONENTS[source.axis]}`];
    if (source.kind === 'byteLength') return [this.#arrayLength(source.slot)];
    return [...new Set([source.offset, source.offset + 2].flatMap((offset) => this.#path(source.slot, offset) ?? []))];
  }

  ofPolynomial(polynomial: Polynomial): string {
    const terms = polynomial.map(({ coefficient, factors }, index) => {
      const binding = polynomial.length === 1 && factors.length === 1 && coefficient === 1 ? 0 : TIGHTEST;
      const parts = factors.map((factor) => this.of(factor, binding));
      if (Math.abs(coefficient) !== 1 || parts.length === 0) parts.unshift(`${Math.abs(coefficient)}`);
      const sign = index === 0 ? (coefficient < 0 ? '-' : '') : coefficient < 0 ? ' - ' : ' + ';
      return sign + parts.join(' * ');
    });
    return terms.join('') || '0';
  }

  /** In parentheses if it binds less tightly than `binding`. */
  of(value: Value, binding = 0, depth = 0): string {
    if (value.kind === 'constant') return literal(value);
    if (value.kind !== 'operation') return (value.kind === 'parameter' && value.name) || '…';
    const named = this.#named(value);
    if (named) return named;
    if (depth === MOST_DEPTH) return '…';
    const { op, operands } = asWritten(value);
    const [a, b] = operands;
    const inner = (operand: Value, least = 0) => this.of(operand, least, depth + 1);
    const operator = OPERATORS[op];
    if (operator) {
      const [symbol, own] = operator;
      const text = `${inner(a, own || TIGHTEST)} ${symbol} ${inner(b, own ? own + 1 : TIGHTEST)}`;
      return own < binding ? `(${text})` : text;
    }
    if (op === 'neg' || op === 'not')
      return (op === 'neg' ? '-' : value.type === bool ? '!' : '~') + inner(a, TIGHTEST);
    if (op === 'bitcast' && isInteger(a.type) && isInteger(value.type)) return this.of(a, binding, depth);
    const callee = op === 'convert' ? typeName(value.type) : op === 'bitcast' ? `bitcast<${typeName(value.type)}>` : op;
    return `${callee}(${(op === 'select' ? operands.toReversed() : operands).map((operand) => inner(operand)).join(', ')})`;
  }

  #named(operation: Operation): string | undefined {
    if (isOp(operation, 'workgroupCount'))
      return this.pathsOf({ kind: 'workgroupCount', axis: operation.attribute })[0];
    if (isOp(operation, 'id')) {
      const { of, axis } = operation.attribute;
      return of === 'index' ? 'local_invocation_index' : `${ID_NAMES[of]}.${COMPONENTS[axis]}`;
    }
    const memory = memoryOf(operation);
    return memory ? this.#access(memory, operation.operands.at(1)) : this.#lengthIn(operation);
  }

  #access({ name, slot }: Memory, offset: Value | undefined): string {
    if (!offset) return `byteLength(${name})`;
    return (slot >= 0 && offset.kind === 'constant' && this.#path(slot, offset.value)) || `${name}[…]`;
  }

  /** Lowering makes `(byteLength - offset) / stride` of an array's length, and folding may divide that further. */
  #lengthIn({ op, operands: [dividend, amount] }: Operation): string | undefined {
    if ((op !== 'div' && op !== 'shr') || amount.kind !== 'constant') return undefined;
    const { base } = splitConstant(dividend);
    const slot = base && isOp(base, 'byteLength') ? memoryOf(base)?.slot : undefined;
    const array = slot === undefined ? undefined : runtimeArrayOf(this.#layout(slot));
    if (slot === undefined || !array) return undefined;
    const divisor = (op === 'shr' ? 2 ** amount.value : amount.value) / array.layout.stride;
    return divisor === 1 ? this.#arrayLength(slot) : `(${this.#arrayLength(slot)} / ${divisor})`;
  }

  #arrayLength(slot: number): string {
    const layout = this.#layout(slot);
    const member = layout.kind === 'struct' ? `.${layout.members[layout.members.length - 1].name}` : '';
    return `arrayLength(&${this.#bindings[slot].name}${member})`;
  }

  #path(slot: number, offset: number): string | undefined {
    const path = pathWithin(this.#layout(slot), offset);
    return path === undefined ? undefined : this.#bindings[slot].name + path;
  }

  #layout(slot: number): Layout {
    const { type, name } = this.#bindings[slot];
    if (type.kind !== 'pointer') throw new Error(`${name} is no buffer`);
    return type.layout;
  }
}

/** The way to the scalar that covers a byte. Padding has none. */
function pathWithin(layout: Layout, offset: number): string | undefined {
  if (layout.kind === 'scalar') return offset >= 0 && offset < layout.size ? '' : undefined;
  for (const index of partsAround(layout, offset)) {
    const part = partLayout(layout, index);
    const rest = pathWithin(part.layout, offset - part.offset);
    if (rest === undefined) continue;
    if (layout.kind === 'struct') return `.${layout.members[index].name}${rest}`;
    return (layout.type.kind === 'vector' ? `.${COMPONENTS[index]}` : `[${index}]`) + rest;
  }
  return undefined;
}

/** Members may lie in any order, and the columns of a row-major matrix are interleaved, so all those are tried. */
function partsAround(layout: SequenceLayout | StructLayout, offset: number): number[] {
  if (offset < 0) return [];
  if (layout.kind === 'struct' || layout.type.kind !== 'array') return [...Array(partCount(layout.type)).keys()];
  const index = Math.floor(offset / layout.stride);
  return typeof layout.type.count === 'number' && index >= layout.type.count ? [] : [index];
}

/** Undoes what the algebraic rules do to `x - 1`, `x * 4` and `x / 4`. */
function asWritten({ op, type, operands }: Operation): Pick<Operation, 'op' | 'operands'> {
  const [a, b] = operands as (Value | undefined)[];
  if (!a || b?.kind !== 'constant' || !isInteger(type)) return { op, operands };
  if (op === 'add' && (b.value | 0) < 0) return { op: 'sub', operands: [a, constant(u32, -b.value)] };
  const scaling = op === 'shl' ? 'mul' : op === 'shr' && type === u32 ? 'div' : undefined;
  return scaling ? { op: scaling, operands: [a, constant(u32, 2 ** (b.value % 32))] } : { op, operands };
}

/** A float has the fewest digits that give it back. */
function literal({ type, bits, value }: Constant): string {
  if (type === bool) return `${value === 1}`;
  if (!isFloat(type)) return `${bits}`;
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (constant(type, rounded).bits === bits) return `${rounded}`;
  }
  return `${value}`;
}
