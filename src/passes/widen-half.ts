/**
 * Rewrites a lowered kernel's 16-bit values, which no back end has, as 32-bit ones.
 *
 * An `f16` is held as the `f32` of the same value, or the NaN of the same bits, and is rounded after each op that
 * can be inexact. An `f32` has over twice the precision, so rounding twice gives what rounding once would.
 * A 16-bit integer, which only a bit cast makes, is held extended to 32 bits.
 */
import { errorAt } from '../base/diagnostics.ts';
import { decodeHalf, encodeHalf, roundToHalf } from '../builtins/half.ts';
import { ballot } from '../builtins/subgroups.ts';
import type { Fill } from '../ir/builder.ts';
import { Builder, callType } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Kernel } from '../ir/module.ts';
import { SUBGROUP_SIZE } from '../ir/module.ts';
import type { Operation, Region, Value } from '../ir/nodes.ts';
import { Func, isOp, Parameter } from '../ir/nodes.ts';
import type { SubgroupScan } from '../ir/ops/execution.ts';
import type { OpName } from '../ir/ops/index.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { f16, f32, i16, i32, isInteger, scalarOf, u16, u32 } from '../ir/types.ts';
import type { Constant } from '../ir/values.ts';
import { constant, constantFromBits, TRUE } from '../ir/values.ts';
import { functionsOf, someNode } from '../ir/walk.ts';

const HALF_BYTES = 2;

/** What gives the same on a 16-bit integer as on its extension. */
const INDIFFERENT_TO_WIDTH: readonly OpName[] = ['select', 'extract', 'subgroupShuffle', 'eq', 'ne'];

const isNarrow = (type: Type): type is ScalarType => type === f16 || type === u16 || type === i16;
const holdsNarrow = (value: Value) => isNarrow(value.type);

function widenType(type: Type): Type {
  if (!isNarrow(type)) return type;
  return type === f16 ? f32 : type === u16 ? u32 : i32;
}

export function widenHalf(kernel: Kernel): Kernel {
  const functions = functionsOf(kernel);
  if (!functions.some(hasNarrowValue)) return kernel;
  const copies = new Map<Func, Func>();
  for (const func of functions) copies.set(func, widenFunction(func, copies));
  const widened = [...copies.values()];
  return { ...kernel, entry: widened[widened.length - 1], callees: widened.slice(0, -1) };
}

function hasNarrowValue(func: Func): boolean {
  if (func.parameters.some(holdsNarrow) || func.resultTypes.some(isNarrow)) return true;
  return someNode(
    func.body,
    (node) => node.operands.some(holdsNarrow) || (node.kind === 'region' ? node.results : [node]).some(holdsNarrow),
  );
}

function widenFunction(func: Func, callees: ReadonlyMap<Func, Func>): Func {
  const parameters = func.parameters.map(({ type, name }) => new Parameter(widenType(type), name));
  const copy = new Func(func.name, parameters, func.resultTypes.map(widenType));
  copy.span = func.span;
  const widener = new Widener(new Builder(copy.body), callees);
  widener.bind(func.parameters, parameters);
  widener.copyBlock(func.body);
  return copy;
}

function widenConstant({ type, bits, value }: Constant): Constant {
  if (!Number.isNaN(value)) return constant(scalarOf(widenType(type)), value);
  const half = Number(bits);
  return constantFromBits(f32, (((half & 0x8000) << 16) | 0x7f800000 | ((half & 0x3ff) << 13)) >>> 0);
}

class Widener extends Copier {
  readonly #callees: ReadonlyMap<Func, Func>;
  /** The bits that a value was made from, so that a plain copy converts nothing. */
  readonly #encodings = new Map<Value, Value>();

  constructor(builder: Builder, callees: ReadonlyMap<Func, Func>) {
    super(builder);
    this.#callees = callees;
  }

  override value(old: Value): Value {
    return old.kind === 'constant' && isNarrow(old.type) ? widenConstant(old) : super.value(old);
  }

  protected override copyRegion(region: Region): Value[] {
    const operands = this.valuesOf(region.operands);
    const types = region.results.map((result) => widenType(result.type));
    const [first, second] = region.bodies.map(
      (body): Fill =>
        (copy) =>
          this.copyBody(region, body, copy),
    );
    if (region.form === 'if') return this.builder.if(operands[0], types, first, second);
    return region.form === 'loop' ? this.builder.loop(operands, types, first) : this.builder.block(types, first);
  }

  protected override copyOperation(operation: Operation): Value {
    if (isOp(operation, 'call')) {
      const callee = this.#callees.get(operation.attribute) ?? operation.attribute;
      return this.builder.emit('call', callType(callee), this.valuesOf(operation.operands), callee);
    }
    if (!holdsNarrow(operation) && !operation.operands.some(holdsNarrow)) return super.copyOperation(operation);
    return this.#widenOperation(operation, this.valuesOf(operation.operands));
  }

  #widenOperation(operation: Operation, operands: Value[]): Value {
    const { builder } = this;
    const { op, type } = operation;
    const types = operation.operands.map((operand) => operand.type);
    switch (op) {
      case 'read':
      case 'readUniformly':
        return this.#fromBits(builder.emit(op, u32, operands, HALF_BYTES), type);
      case 'write':
        return builder.emit(op, type, [...operands.slice(0, 3), this.#toBits(operands[3], types[3])], HALF_BYTES);
      case 'bitcast':
        return this.#fromBits(this.#toBits(operands[0], types[0]), type);
      case 'convert':
        return this.#convert(operands[0], scalarOf(type));
    }
    if ([type, ...types].some((each) => each === u16 || each === i16) && !INDIFFERENT_TO_WIDTH.includes(op)) {
      throw errorAt('unsupported', `${op} is not supported for 16-bit integers`, operation.span);
    }
    return widenArithmetic(builder, operation, operands);
  }

  /** `bits` is a `u32` whose upper half is zero. */
  #fromBits(bits: Value, type: Type): Value {
    const { builder } = this;
    if (type === u16) return bits;
    const value =
      type === f16 ? decodeHalf(builder, bits) : builder.shr(builder.shl(builder.bitcast(bits, i32), 16), 16);
    this.#encodings.set(value, bits);
    return value;
  }

  #toBits(value: Value, type: Type): Value {
    const { builder } = this;
    if (type === u16) return value;
    const known = this.#encodings.get(value);
    return known ?? (type === f16 ? encodeHalf(builder, value) : builder.and(builder.bitcast(value, u32), 0xffff));
  }

  #convert(value: Value, to: ScalarType): Value {
    const { builder } = this;
    if (!isNarrow(to)) return builder.convert(value, to);
    // An integer that an `f32` has to round is far too large for an `f16` either way.
    if (to === f16) return roundToHalf(builder, builder.convert(value, f32));
    if (!isInteger(value.type)) throw errorAt('unsupported', `only integers convert to ${to.name}`, builder.span);
    return this.#fromBits(builder.and(builder.convert(value, u32), 0xffff), to);
  }
}

function widenArithmetic(builder: Builder, operation: Operation, operands: Value[]): Value {
  const { op, type, attribute } = operation;
  if (op === 'fma') return roundToHalf(builder, multiplyAddToOdd(builder, operands[0], operands[1], operands[2]));
  if (isOp(operation, 'subgroupScan') && isInexact(operation.attribute.op)) {
    return roundingScan(builder, operands[0], operation.attribute);
  }
  const result = builder.emit(op, widenType(type), operands, attribute);
  return isInexact(op) ? roundToHalf(builder, result) : result;
}

function isInexact(op: OpName): boolean {
  return op === 'add' || op === 'sub' || op === 'mul' || op === 'div' || op === 'sqrt';
}

/**
 * `a × b + c`, where an inexact result is the neighbour whose last bit is one. It then cannot be mistaken for a tie
 * when it is rounded again. The product of two `f16` values is exact, and so is the sum's error as found here.
 */
function multiplyAddToOdd(builder: Builder, a: Value, b: Value, c: Value): Value {
  const product = builder.mul(a, b);
  const sum = builder.add(product, c);
  const partOfC = builder.sub(sum, product);
  const error = builder.add(builder.sub(product, builder.sub(sum, partOfC)), builder.sub(c, partOfC));
  const bits = builder.bitcast(sum, i32);
  const overshoot = builder.shr(builder.apply('xor', bits, builder.bitcast(error, i32)), 31);
  const odd = builder.bitcast(builder.or(builder.add(bits, overshoot), 1), f32);
  return builder.select(builder.compare('gt', builder.apply('abs', error), 0), odd, sum);
}

/** A scan has to round after every lane, so it is spelled out lane by lane. */
function roundingScan(builder: Builder, value: Value, { op, covers }: SubgroupScan): Value {
  const running = ballot(builder, TRUE);
  const coveredCount = builder.emit('subgroupScan', u32, [constant(u32, 1)], { op: 'add', covers });
  let total: Value = constant(f32, op === 'add' ? 0 : 1);
  for (let lane = 0; lane < SUBGROUP_SIZE; lane++) {
    const runs = builder.compare('ne', builder.and(running, 1 << lane), 0);
    const rank = builder.apply('countOneBits', builder.and(running, (1 << lane) - 1));
    const term = builder.emit('subgroupShuffle', f32, [value, constant(u32, lane)]);
    const next = roundToHalf(builder, builder.apply(op, total, term));
    total = builder.select(builder.and(runs, builder.compare('lt', rank, coveredCount)), next, total);
  }
  return total;
}
