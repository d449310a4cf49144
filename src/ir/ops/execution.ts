/** Ops that concern the invocation itself: calls, its place in the dispatch, and its neighbours. */
import type { Bits } from '../bits.ts';
import { encode } from '../bits.ts';
import type { Level } from '../nodes.ts';
import type { Handle, ScalarType, Type } from '../types.ts';
import { bool, f32, isInteger, u32, vector, voidType } from '../types.ts';
import type { OpDefinition } from './definition.ts';
import { alike, ANY, EVERY_LEVEL, exactly, FLOAT, HIGH, isOf, LOW, NUMBER, row } from './definition.ts';

export type Axis = 0 | 1 | 2;

export interface InvocationId {
  /** `index` is the local invocation index, and has the axis 0. */
  readonly of: 'global' | 'local' | 'workgroup' | 'index';
  readonly axis: Axis;
  /** What the id is known to be less than. */
  readonly below?: number;
}

export type SharedMemory = 'workgroup' | 'storage' | 'texture';

export interface SubgroupScan {
  readonly op: 'add' | 'mul' | 'min' | 'max' | 'and' | 'or' | 'xor';
  /** Whether an invocation's result covers all running invocations, those up to itself, or those before it. */
  readonly covers: 'all' | 'inclusive' | 'exclusive';
}

/** What a scan starts from. */
export function identityOf(op: SubgroupScan['op'], type: ScalarType): Bits {
  if (op !== 'min' && op !== 'max') return encode(type, op === 'mul' ? 1 : op === 'and' ? -1 : 0);
  if (type.family === 'float') return encode(type, op === 'min' ? Infinity : -Infinity);
  const least = type.family === 'signed' ? 1n << BigInt(type.bits - 1) : 0n;
  return encode(type, op === 'min' ? least - 1n : least);
}

export interface TextureCall {
  /** WGSL's name for the builtin, such as `textureSampleLevel`, or one in its style for what only SPIR-V has. */
  readonly builtin: string;
  /** WGSL's name for each operand, such as `t`, `s`, `coords` and `level`. */
  readonly roles: readonly string[];
}

const BEFORE_LANES: readonly Level[] = ['high', 'lowered'];
const nothing = exactly([], voidType);

const handleOf = (type: Type) => (type.kind === 'handle' ? type.handle : undefined);
const isHandle = (type: Type, kind: Handle['kind'] | undefined) => type.kind === 'handle' && type.handle.kind === kind;

function isView(texture: Type, view: Type): boolean {
  const [from, to] = [handleOf(texture), handleOf(view)];
  return !!from && 'dimension' in from && to?.kind === from.kind && to.dimension === from.dimension;
}

export const EXECUTION_OPS = {
  /**
   * The attribute is the function, and the verifier checks the types against it. With several results, the type is
   * a struct of them.
   */
  call: row(EVERY_LEVEL, 'write', (operands) => !operands.includes(voidType)),

  /** The attribute is the stage variable. */
  input: row(HIGH, 'none', (operands) => operands.length === 0),
  output: row(HIGH, 'write', (operands, result) => operands.length === 1 && result === voidType),
  /** `input` at the centroid, or at the sample or the offset that is the operand. */
  interpolate: row(HIGH, 'read', (operands) => operands.every((type) => type === u32 || type === vector(f32, 2))),
  /** The invocation goes on as a helper, unless the attribute is `terminate`. A `return` follows that kind. */
  discard: row(HIGH, 'write', nothing),
  /** The attribute is WGSL's name for it, such as `dpdxFine`. */
  derivative: row(HIGH, 'read', alike(1, FLOAT)),
  texture: row(HIGH, 'write', (operands) => operands.some((type) => type.kind === 'handle')),
  /** `(handles, index)`: an element of an array of handles. */
  pickHandle: row(HIGH, 'none', ([all, index], result) => isInteger(index) && isHandle(result, handleOf(all)?.kind)),
  /** `(texture, sampler)`: a texture that brings that sampler. */
  combineHandles: row(
    HIGH,
    'none',
    ([texture, sampler], result) =>
      isHandle(texture, 'texture') && isHandle(sampler, 'sampler') && isView(texture, result),
  ),
  /** The same texture without its sampler, or with other rights of access. */
  viewHandle: row(HIGH, 'none', ([texture], result) => isView(texture, result)),

  /** Prints its operands by the `Message` that is the attribute, and gives whether there was room for them. */
  print: row(HIGH, 'write', (operands, result) => result === bool && operands.every((type) => isOf(type, ANY))),

  /** Only in a kernel's entry function. */
  id: row(['lowered'], 'none', exactly([], u32)),
  /** The dispatch's workgroups along the axis that is the attribute. */
  workgroupCount: row(LOW, 'none', exactly([], u32)),
  /** Waits for the workgroup. The attribute is the memory that it orders, though on a CPU it orders all. */
  barrier: row(BEFORE_LANES, 'write', nothing),
  /** Orders the invocation's accesses to the memory that is the attribute, for all who share it. It does not wait. */
  fence: row(HIGH, 'write', nothing),
  /** Only under the sanitiser, which it asks to make the `Check` that is the attribute. It changes nothing. */
  check: row(['lowered'], 'write', (_, result) => result === voidType),
  /** Stops the whole kernel if its dispatch has been cancelled. */
  poll: row(LOW, 'write', nothing),
  /**
   * A guess that the code after it relies on. It stands only where nothing has been done that cannot be done again:
   * if it fails for any invocation, its whole vector starts again in code that makes no guesses.
   */
  assume: row(['lowered'], 'write', exactly([bool], voidType)),
  /** In code that guesses: the operand's value in the first lane of the vector, whether or not that lane is running. */
  firstLane: row(['lowered'], 'none', alike(1, NUMBER)),
  /** In code that guesses: true only if the operand is true in every lane of the vector, and then nearly always. */
  inEveryLane: row(['lowered'], 'none', exactly([bool], bool)),

  /**
   * In a kernel that runs in lockstep: the operand's value in another invocation of the same four. The attribute says
   * which, for each of them. What an invocation that is not running gives is left open.
   */
  quadShuffle: row(['lowered'], 'none', alike(1, NUMBER)),
  /** In a kernel that runs in lockstep: whether the operand is true in any running invocation of the workgroup. */
  inAnyLane: row(['lowered'], 'read', exactly([bool], bool)),

  /** A bit for each running invocation of the subgroup whose operand is true. WGSL's result is this and three zeros. */
  subgroupBallot: row(BEFORE_LANES, 'read', exactly([bool], u32)),
  /** `(value, lane)`: the value of that invocation of the subgroup, modulo its size. Zero if it is not running. */
  subgroupShuffle: row(
    BEFORE_LANES,
    'read',
    ([value, lane], result) => value === result && isOf(result, NUMBER) && lane === u32,
  ),
  /**
   * Combines the values of the subgroup's invocations in order, starting from the op's identity. The identity of a
   * float `add` is +0, and of `min` and `max` an infinity.
   */
  subgroupScan: row(BEFORE_LANES, 'read', alike(1, NUMBER)),
  /** WGSL's other subgroup and quad builtins, named by the attribute, which lowering writes in terms of those three. */
  subgroup: row(
    HIGH,
    'read',
    (operands, result) =>
      operands.length <= 2 && (result === bool || result === vector(u32, 4) || result === operands[0]),
  ),
} satisfies Record<string, OpDefinition>;
