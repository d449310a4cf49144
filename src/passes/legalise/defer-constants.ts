/**
 * Keeps WGSL from evaluating early what the source left to run time, where an overflow, a division by zero or an index
 * out of range is no error. An exact, finite result is worked out here; otherwise an operand goes through a variable.
 */
import { naturalLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { OPS } from '../../ir/ops/index.ts';
import type { MatrixType, VectorType } from '../../ir/types.ts';
import { isInteger, pointer, scalarOf } from '../../ir/types.ts';
import type { Constant, Literal } from '../../ir/values.ts';
import { Composite, constantFromBits } from '../../ir/values.ts';
import { constantComponents } from './evident-values.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';

const MOST_LANES = 128;

export function deferConstants(module: Module): Module {
  return rewriteBodies(module, (builder, modules) => new Deferrer(builder, modules));
}

const isLiteral = (value: Value): value is Literal => value.kind === 'constant' || value.kind === 'composite';

/** A scalar stands for every component. */
const partOf = (literal: Literal, index: number) => (literal.kind === 'composite' ? literal.part(index) : literal);

function compose(type: VectorType | MatrixType, part: (index: number) => Literal): Composite {
  return new Composite(
    type,
    Array.from({ length: type.count }, (_, index) => part(index)),
  );
}

/** The instructions that only move their operands, and the exact ones, where the result can be written. */
function fold({ op, type, attribute }: Operation, operands: readonly Literal[]): Literal | undefined {
  const [first, second] = operands;
  if (op === 'construct') return new Composite(type, operands);
  if (op === 'splat' && type.kind === 'vector') return compose(type, () => first);
  if (op === 'shuffle' && first.kind === 'composite' && operands.length === 1)
    return new Composite(
      type,
      (attribute as number[]).map((index) => first.part(index)),
    );
  if (op === 'extract' && first.kind === 'composite' && second.kind === 'constant')
    return isOutOfRange(first, second.value) ? undefined : first.part(second.value);
  if (op === 'transpose' && type.kind === 'matrix') {
    const row = (at: number) => compose(type.element, (column) => partOf(partOf(first, column), at));
    return compose(type, row);
  }
  const evaluate =
    type.kind === 'scalar' || type.kind === 'vector'
      ? OPS[op].evaluate?.(scalarOf(first.type), scalarOf(type))
      : undefined;
  if (!evaluate) return undefined;
  const component = (at: number) => {
    const [a, b, c] = operands.map((operand) => (partOf(operand, at) as Constant).bits);
    return constantFromBits(scalarOf(type), evaluate(a, b, c));
  };
  const result = type.kind === 'vector' ? compose(type, component) : component(0);
  return constantComponents(result)?.every(Number.isFinite) ? result : undefined;
}

function isOutOfRange({ type }: Value, index: number): boolean {
  const whole = type.kind === 'pointer' ? type.layout.type : type;
  return index < 0 || ('count' in whole && typeof whole.count === 'number' && index >= whole.count);
}

/** Which operand, if any, is a constant that WGSL refuses even though others are not constant. */
function refusedOperand({ op, type, attribute }: Operation, operands: readonly Value[]): number | undefined {
  const numbersOf = (at: number) => (isLiteral(operands[at]) && constantComponents(operands[at])) || [];
  const refuse = (at: number, isBad: (number: number, component: number) => boolean) =>
    numbersOf(at).some(isBad) ? at : undefined;
  const last = operands.length - 1;
  switch (op) {
    case 'div':
    case 'rem':
      return isInteger(scalarOf(type)) ? refuse(1, (divisor) => divisor === 0) : undefined;
    case 'shl':
    case 'shr':
      return refuse(1, (amount) => amount >= 32);
    case 'access':
    case 'extract':
      return refuse(1, (index) => isOutOfRange(operands[0], index));
    case 'clamp':
      return refuse(1, (low, at) => low > numbersOf(2)[at]);
    case 'smoothstep':
      return refuse(0, (low, at) => low === numbersOf(1)[at]);
    case 'ldexp':
      return refuse(1, (exponent) => exponent > (scalarOf(type).bits === 16 ? 16 : 128));
    case 'extractBits':
    case 'insertBits':
      return refuse(last, (count, at) => count + numbersOf(last - 1)[at] > 32);
    case 'subgroup':
      return (attribute as string).includes('Shuffle')
        ? refuse(1, (lane) => lane < 0 || lane >= MOST_LANES)
        : undefined;
    default:
      return undefined;
  }
}

class Deferrer extends FunctionCopier {
  protected override copyOperation(operation: Operation): Value {
    const { op } = operation;
    const operands = this.valuesOf(operation.operands);
    const isEarly = OPS[op].effect === 'none' && operands.length > 0 && operands.every(isLiteral);
    const folded = isEarly ? fold(operation, operands) : undefined;
    if (folded) return folded;
    const at = refusedOperand(operation, operands) ?? (isEarly ? 0 : undefined);
    if (at === undefined) return super.copyOperation(operation);
    operands[at] = this.#defer(operands[at]);
    return this.builder.emit(op, operation.type, operands, operation.attribute);
  }

  #defer(literal: Value): Value {
    const variable = this.builder.emit('variable', pointer('function', naturalLayout(literal.type)), [literal]);
    return this.builder.emit('load', literal.type, [variable]);
  }
}
