/** An address as the steps that led to it, and from those its offset, its bounds check and its bits. */
import { both } from '../../../builtins/expansion.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import type { ScalarAccess } from '../../../ir/ops/addresses.ts';
import { WILD_STEP } from '../../../ir/ops/addresses.ts';
import { i32, isInteger, scalarOf, u32, u64 } from '../../../ir/types.ts';
import type { Constant, Memory } from '../../../ir/values.ts';
import { constant, FALSE, TRUE } from '../../../ir/values.ts';
import { memoryOf } from '../../../ir/walk.ts';
import { byteLengthOf, fitsInside } from '../../byte-lengths.ts';

/** Past this many steps an address is worked out, so that a long chain of them costs linear time. */
const LONGEST_PATH = 12;
/** No scalar needs more. */
export const GREATEST_ALIGNMENT = 8;

interface Step {
  readonly index: Value;
  readonly stride: number;
}

export interface Path {
  readonly root: Value;
  readonly steps: readonly Step[];
  /** The sum of the steps that are constant. */
  readonly displacement: number;
}

/** Where a path's root lies in a memory. */
export interface Origin {
  readonly memory: Memory;
  readonly offset: Value;
  /** Whether it is in that memory at all. */
  readonly valid: Value;
  /** What the offset is known to be a multiple of. */
  readonly alignment: number;
}

interface Location {
  readonly offset: Value;
  readonly valid: Value;
}

export function alignmentOf(bytes: number): number {
  const low = (bytes % GREATEST_ALIGNMENT) | GREATEST_ALIGNMENT;
  return low & -low;
}

function countOf({ type, bits, value }: Constant): number {
  return type === u64 ? Number(BigInt.asIntN(64, BigInt(bits))) : value;
}

export function pathOf(address: Value, longest = LONGEST_PATH): Path {
  const steps: Step[] = [];
  let [root, displacement] = [address, 0];
  for (let length = 0; length < longest && isOp(root, 'advance'); length++) {
    const [index, stride] = [root.operands[1], root.attribute];
    const bytes = index.kind === 'constant' ? countOf(index) * stride : Infinity;
    if (Math.abs(bytes) < WILD_STEP) displacement += bytes;
    else if (stride > 0) steps.unshift({ index, stride });
    root = root.operands[0];
  }
  return { root, steps, displacement };
}

/** The variable that a path starts from, if it is plainly one. */
export const memoryAtRoot = ({ root }: Path) => (isOp(root, 'addressOf') ? memoryOf(root) : undefined);

export const highWordOf = (builder: Builder, value: Value) => builder.convert(builder.shr(value, 32), u32);

/** An index that was only widened is taken as it was before, which is how C's `int` indices stay 32 bits. */
export function narrowed(builder: Builder, index: Value): Value {
  let inner = index;
  while (isOp(inner, 'bitcast') && scalarOf(inner.type).bits === 64 && isInteger(inner.operands[0].type))
    [inner] = inner.operands;
  if (isOp(inner, 'convert') && scalarOf(inner.type).bits === 64 && isInteger(inner.operands[0].type))
    [inner] = inner.operands;
  const { bits, family } = scalarOf(inner.type);
  return bits === 64 ? builder.bitcast(inner, u64) : builder.convert(inner, family === 'signed' ? i32 : u32);
}

/** A step's bytes, and whether it is less than wild. */
function measure(builder: Builder, { index, stride }: Step): Location {
  const count = narrowed(builder, index);
  const word = count.type === u64 ? builder.convert(count, i32) : count;
  const limit = Math.ceil(WILD_STEP / stride);
  const checks: Value[] = [];
  if (count.type === u64)
    checks.push(builder.compare('eq', highWordOf(builder, count), builder.bitcast(builder.shr(word, 31), u32)));
  if (word.type === u32) checks.push(builder.compare('lt', word, limit));
  else if (stride > 1) checks.push(builder.compare('lt', word, limit), builder.compare('gt', word, -limit));
  const valid = checks.reduce((all, check) => both(builder, all, check), TRUE);
  return { offset: builder.mul(builder.bitcast(word, u32), stride), valid };
}

function plus(builder: Builder, a: Value, b: Value | number): Value {
  if (typeof b === 'number') return a.kind === 'constant' ? constant(u32, a.value + b) : b ? builder.add(a, b) : a;
  return a.kind === 'constant' ? plus(builder, b, a.value) : builder.add(a, b);
}

function follow(builder: Builder, start: Location, { steps, displacement }: Path): Location {
  let { offset, valid } = start;
  for (const step of steps) {
    const measured = measure(builder, step);
    [offset, valid] = [plus(builder, offset, measured.offset), both(builder, valid, measured.valid)];
  }
  return { offset: plus(builder, offset, displacement), valid: Math.abs(displacement) < WILD_STEP ? valid : FALSE };
}

/** The bits of the address at the end of a path. After a wild step they belong to no memory. */
export function addressAfter(builder: Builder, path: Path): Value {
  const { root } = path;
  const { offset, valid } = follow(builder, { offset: builder.convert(root, u32), valid: TRUE }, path);
  if (root.type === u32) return builder.select(valid, offset, 0);
  const tag = builder.select(valid, highWordOf(builder, root), -1);
  return builder.or(builder.shl(builder.convert(tag, u64), 32), builder.convert(offset, u64));
}

/** The usual case, `memory[index].member`, has the same one check as in a language without pointers. */
function locateElement(
  builder: Builder,
  memory: Memory,
  { index, stride }: Step,
  start: number,
  end: number,
): Location {
  const wide = narrowed(builder, index);
  const word = builder.convert(wide, u32);
  // An element of a buffer's own type is there whole or not at all, so all its members share one check.
  const spare = stride === memory.size ? 0 : stride - end;
  const count = builder.div(plus(builder, byteLengthOf(builder, memory), spare), stride);
  const fits = wide.type === u64 ? builder.compare('eq', highWordOf(builder, wide), 0) : TRUE;
  return {
    offset: plus(builder, builder.mul(word, stride), start),
    valid: both(builder, fits, builder.compare('lt', word, count)),
  };
}

function locateWhole(builder: Builder, origin: Origin, path: Path, extent: number): Location {
  const { memory } = origin;
  const { steps, displacement } = path;
  const start = origin.offset.kind === 'constant' && origin.valid === TRUE ? origin.offset.value + displacement : -1;
  if (steps.length === 1 && start >= 0 && start + extent <= steps[0].stride)
    return locateElement(builder, memory, steps[0], start, start + extent);
  const { offset, valid } = follow(builder, origin, path);
  const alwaysFits = offset.kind === 'constant' && offset.value + extent <= memory.size;
  return { offset, valid: alwaysFits ? valid : both(builder, valid, fitsInside(builder, memory, offset, extent)) };
}

/** Where a scalar of `bytes` bytes lies, and whether it is aligned and inside the origin's memory. */
export function locate(builder: Builder, origin: Origin, path: Path, access: ScalarAccess, bytes: number): Location {
  const extent = origin.memory.isRagged ? access.displacement + bytes : access.extent;
  const whole = locateWhole(builder, origin, path, extent);
  const offset = plus(builder, whole.offset, access.displacement);
  const sizes = [origin.alignment, path.displacement + access.displacement, ...path.steps.map(({ stride }) => stride)];
  if (sizes.every((size) => size % bytes === 0)) return { offset, valid: whole.valid };
  return { offset, valid: both(builder, whole.valid, builder.compare('eq', builder.and(offset, bytes - 1), 0)) };
}
