/** Guards the integer arithmetic that the IR defines for all operands and a target does not. */
import { lastBelow, zeroIfNaN } from '../../builtins/conversion.ts';
import { GREATEST_HALF } from '../../builtins/half.ts';
import { integerLimits } from '../../ir/bits.ts';
import { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { Func, Parameter } from '../../ir/nodes.ts';
import { FLOAT, INTEGER, isOf } from '../../ir/ops/definition.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { f16, f32, scalarOf } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { constantComponents, isEvidentlyBelow } from './evident-values.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { functionsReaching } from './reach.ts';
import { typeSuffix } from './type-suffix.ts';

/** What the target leaves undefined. */
interface UndefinedArithmetic {
  /** Dividing by zero, or the least integer by -1. */
  readonly division?: boolean;
  /** Shifting by the width or more. */
  readonly shifts?: boolean;
  /** Converting a float that the integer cannot hold. */
  readonly conversions?: boolean;
  /** The remainder of negative numbers. */
  readonly signedRemainder?: boolean;
}

export function defineArithmetic(module: Module, gaps: UndefinedArithmetic): Module {
  if (functionsReaching(module, (operation) => needsGuard(operation, gaps)).size === 0) return module;
  const helpers = new Map<string, Func>();
  const copy = rewriteBodies(module, (builder, modules) => new Guarder(builder, modules, gaps, helpers));
  return { ...copy, functions: [...helpers.values(), ...copy.functions] };
}

const isSigned = (type: Type) => scalarOf(type).family === 'signed';

function needsGuard({ op, type, operands: [first, second] }: Operation, gaps: UndefinedArithmetic): boolean {
  if (!isOf(type, INTEGER)) return false;
  if (op === 'shl' || op === 'shr') return !!gaps.shifts && !isEvidentlyBelow(second, scalarOf(type).bits);
  if (op === 'convert' || op === 'convertClamped') return !!gaps.conversions && isOf(first.type, FLOAT);
  if (op === 'rem' && gaps.signedRemainder && isSigned(type)) return true;
  if (op !== 'div' && op !== 'rem') return false;
  return !!gaps.division && !constantComponents(second)?.every((divisor) => divisor !== 0 && divisor !== -1);
}

class Guarder extends FunctionCopier {
  readonly #gaps: UndefinedArithmetic;
  readonly #helpers: Map<string, Func>;

  constructor(builder: Builder, modules: ModuleCopier, gaps: UndefinedArithmetic, helpers: Map<string, Func>) {
    super(builder, modules);
    this.#gaps = gaps;
    this.#helpers = helpers;
  }

  protected override copyOperation(operation: Operation): Value {
    if (!needsGuard(operation, this.#gaps)) return super.copyOperation(operation);
    const { builder } = this;
    const { op, type } = operation;
    const [first, second] = this.valuesOf(operation.operands);
    if (op === 'shl' || op === 'shr') {
      const { bits } = scalarOf(type);
      return builder[op](first, second.kind === 'constant' ? second.value % bits : builder.and(second, bits - 1));
    }
    if (op === 'div' || op === 'rem') {
      if (!isSigned(type)) return builder.apply(op, first, builder.apply('max', second, 1));
      return this.#call(`${op}_${typeSuffix(type)}`, operation, (inner, [a, b]) => this.#divide(inner, op, a, b));
    }
    const name = `${typeSuffix(first.type)}_to_${typeSuffix(type)}${op === 'convert' ? '_saturated' : ''}`;
    return this.#call(name, operation, (inner, [x]) => toInteger(inner, x, scalarOf(type), op === 'convert'));
  }

  #call(name: string, { type, operands }: Operation, fill: (builder: Builder, parameters: Value[]) => Value): Value {
    let helper = this.#helpers.get(name);
    if (!helper) {
      const parameters = operands.map((operand, at) => new Parameter(operand.type, 'xy'[at]));
      this.#helpers.set(name, (helper = new Func(name, parameters, [type])));
      const builder = new Builder(helper.body);
      builder.span = helper.span = this.builder.span;
      builder.return([fill(builder, parameters)]);
    }
    return this.builder.call(helper, this.valuesOf(operands))[0];
  }

  /** Dividing by one instead gives the dividend, and no remainder. */
  #divide(builder: Builder, op: 'div' | 'rem', a: Value, b: Value): Value {
    const isZero = builder.compare('eq', b, 0);
    const isLeast = builder.compare('eq', a, integerLimits(scalarOf(a.type))[0]);
    const isUndefined = builder.or(isZero, builder.and(isLeast, builder.compare('eq', b, -1)));
    const divisor = builder.select(isUndefined, builder.operand(b.type, 1), b);
    if (divisor.kind === 'operation') divisor.name = 'divisor';
    if (op === 'div' || !this.#gaps.signedRemainder) return builder.apply(op, a, divisor);
    return builder.sub(a, builder.mul(builder.div(a, divisor), divisor));
  }
}

/** Stops at the last floats that the integer holds, or if it `saturates`, goes on to the integer's own limits. */
function toInteger(builder: Builder, x: Value, to: ScalarType, saturates: boolean): Value {
  const from = scalarOf(x.type);
  const [least, greatest] = integerLimits(to);
  const most = from === f16 ? GREATEST_HALF : Infinity;
  const precision = from === f16 ? 11 : from === f32 ? 24 : 53;
  const [low, high] = [Math.max(least, -most), Math.min(lastBelow(greatest, precision), most)];
  let result = builder.convert(builder.apply('clamp', zeroIfNaN(builder, x), low, high), to);
  if (saturates && high < greatest) {
    const limit = constant(to, (1n << BigInt(to.family === 'signed' ? to.bits - 1 : to.bits)) - 1n);
    const filled = x.type.kind === 'vector' ? builder.splat(limit, x.type.count) : limit;
    result = builder.select(builder.compare('gt', x, high), filled, result);
  }
  if (!saturates || low === least) return result;
  return builder.select(builder.compare('lt', x, low), builder.operand(result.type, least), result);
}
