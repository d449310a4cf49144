/**
 * Keeps WGSL from evaluating early what the source left to run time, where an overflow, a division by zero or an index
 * out of range is no error. An exact, finite result is worked out here; otherwise an operand goes through a variable.
 */
import { foldNode } from '../../ir/folding.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Func, Operation, Value } from '../../ir/nodes.ts';
import { OPS } from '../../ir/ops/index.ts';
import type { MatrixType, VectorType } from '../../ir/types.ts';
import { bool, isInteger, pointer, scalarOf } from '../../ir/types.ts';
import type { Literal } from '../../ir/values.ts';
import { Composite } from '../../ir/values.ts';
import { countUses } from '../../ir/walk.ts';
import { MOST_LANES } from './builtins/subgroups.ts';
import { constantComponents, isLiteral } from './evident-values.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';

export function deferConstants(module: Module): Module {
  return rewriteBodies(module, (builder, modules) => new Deferrer(builder, modules));
}

function transposeOf(matrix: Composite, type: MatrixType): Composite {
  const compose = (whole: MatrixType | VectorType, part: (index: number) => Literal) =>
    new Composite(
      whole,
      Array.from({ length: whole.count }, (_, index) => part(index)),
    );
  return compose(type, (row) => compose(type.element, (column) => (matrix.part(column) as Composite).part(row)));
}

/** The instructions that only move their operands, and the exact ones, where the result can be written. */
function fold(operation: Operation, operands: readonly Literal[]): Literal | undefined {
  const { op, type } = operation;
  if (op === 'transpose') return transposeOf(operands[0] as Composite, type as MatrixType);
  if (op === 'shuffle' && operands.length > 1) return undefined;
  if (!OPS[op].evaluate) return foldNode(operation, operands);
  const result = type.kind === 'scalar' || type.kind === 'vector' ? foldNode(operation, operands) : undefined;
  return result && constantComponents(result)?.every(Number.isFinite) ? result : undefined;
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
  /** The variable that holds each override which the source leaves to run time. */
  readonly #holders = new Map<Value, Value>();

  override copyFunction(old: Func, copy: Func): void {
    for (const value of countUses(old.body).keys()) {
      if (value.kind !== 'override' || value.isEvaluatedEarly || value.type === bool) continue;
      this.#holders.set(value, Object.assign(this.#hold(value), { name: value.name }));
    }
    super.copyFunction(old, copy);
  }

  override value(old: Value): Value {
    const holder = this.#holders.get(old);
    return holder ? this.builder.emit('load', old.type, [holder]) : super.value(old);
  }

  protected override copyOperation(operation: Operation): Value {
    const { op } = operation;
    const operands = this.valuesOf(operation.operands);
    const isEarly = OPS[op].effect === 'none' && operands.length > 0 && operands.every(isLiteral);
    const folded = isEarly ? fold(operation, operands) : undefined;
    if (folded) return folded;
    const at = refusedOperand(operation, operands) ?? (isEarly ? 0 : undefined);
    if (at === undefined) return super.copyOperation(operation);
    operands[at] = this.builder.emit('load', operands[at].type, [this.#hold(operands[at])]);
    return this.builder.emit(op, operation.type, operands, operation.attribute);
  }

  #hold(value: Value): Value {
    return this.builder.emit('variable', pointer('function', naturalLayout(value.type)), [value]);
  }
}
