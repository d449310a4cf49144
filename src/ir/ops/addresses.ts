/**
 * Ops on physical pointers, as C has them.
 *
 * An address is a plain integer, so it may be stored, chosen and compared like any other. In 64 bits the high word is
 * a tag that names its memory, and the low word is the byte offset plus 2^31, so that addresses just before a memory
 * still compare as less. In 32 bits the memories lie one after another. Either way an access reaches only a memory
 * that its address may have come from: anywhere else, or misaligned, a load gives zero and a store or an atomic is
 * dropped. Each step is checked on its own, and the offsets of steps that pass add up modulo 2^32.
 *
 * The accesses keep these forms on scalars until the last step of lowering, which finds their memories.
 */
import type { Layout } from '../layout.ts';
import type { Type } from '../types.ts';
import { isInteger, u32, u64, voidType } from '../types.ts';
import type { Variable } from '../values.ts';
import type { OpDefinition } from './definition.ts';
import { HIGH, row } from './definition.ts';

export interface AddressedAccess {
  /** What lies at the address. */
  readonly layout: Layout;
  /** What the address is promised to be a multiple of. A scalar that needs more is moved in pieces. */
  readonly alignment: number;
}

/**
 * One scalar of an `AddressedAccess`. It is made only if all `extent` bytes from the address on are in the memory. In a
 * ragged memory, its own bytes are enough.
 */
export interface ScalarAccess {
  readonly displacement: number;
  readonly extent: number;
}

/** The low word of the address of a memory's first byte. */
const OFFSET_BIAS = 2 ** 31;
/** Far from the numbers that programs use, so that few constants look like addresses. */
const FIRST_TAG = 0x7a5c0000;
/** A step of this many bytes or more, either way, gives an address that reaches nothing ever again. */
export const WILD_STEP = 2 ** 31;
/** In 32 bits, the room before each memory. */
const GAP = 2 ** 16;

export function firstAddress(type: Type): bigint {
  return type === u64 ? (BigInt(FIRST_TAG) << 32n) + BigInt(OFFSET_BIAS) : BigInt(GAP);
}

/** Where the memory after one of `size` bytes starts. */
export function nextAddress(type: Type, address: bigint, size: number): bigint {
  return address + (type === u64 ? 1n << 32n : BigInt(GAP * (Math.ceil(size / GAP) + 1)));
}

/** An address this far before a memory still belongs to it. */
export function slackOf(type: Type): bigint {
  return nextAddress(type, 0n, 0) / 2n;
}

/** The one of these variables, which have addresses in rising order, that an address belongs to. */
export function variableAt(variables: readonly Variable[], type: Type, address: bigint): Variable | undefined {
  const near = address + slackOf(type);
  const startOf = (variable: Variable) => BigInt(variable.address?.bits ?? 0);
  let [low, high] = [0, variables.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (startOf(variables[middle]) <= near) low = middle + 1;
    else high = middle;
  }
  const found = low > 0 ? variables[low - 1] : undefined;
  return found?.type.kind === 'pointer' && near < nextAddress(type, startOf(found), found.type.layout.size)
    ? found
    : undefined;
}

const isAddress = (type: Type | undefined) => type === u64 || type === u32;

export const ADDRESS_OPS = {
  /** The address of a whole variable. A second operand, a `bool` override, makes it the null pointer if true. */
  addressOf: row(HIGH, 'none', ([variable], result) => variable?.kind === 'pointer' && isAddress(result)),
  /** `(address, index)`, with the bytes of one step as the attribute. An index as wide as an address is signed. */
  advance: row(
    HIGH,
    'none',
    (operands, result) =>
      operands.length === 2 && operands[0] === result && isAddress(result) && isInteger(operands[1]),
  ),
  loadAt: row(HIGH, 'read', (operands) => operands.length === 1 && isAddress(operands[0])),
  /** `(address, value)`. */
  storeAt: row(
    HIGH,
    'write',
    (operands, result) => operands.length === 2 && isAddress(operands[0]) && result === voidType,
  ),
  /** `(address, ...values)`, as `atomic`. */
  atomicAt: row(HIGH, 'write', ([address, ...values]) => isAddress(address) && values.every(isInteger)),
  /** `(to, from, bytes)`, with the alignment of both as the attribute. */
  copyAt: row(
    HIGH,
    'write',
    ([to, from, bytes], result) => isAddress(to) && from === to && isInteger(bytes ?? voidType) && result === voidType,
  ),
} satisfies Record<string, OpDefinition>;
