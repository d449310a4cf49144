/** Ops on memory: through logical pointers at the high level, and by `(memory, byte offset)` below it. */
import type { Type } from '../types.ts';
import { bool, isInteger, memoryType, sameType, u32, voidType, withScalar } from '../types.ts';
import type { OpDefinition } from './definition.ts';
import { exactly, HIGH, INTEGER, isOf, LOW, NUMBER, row } from './definition.ts';

/** Each gives the old value, except `store`. `compareExchange` takes the expected value, then the new one. */
export type AtomicOperation =
  'load' | 'store' | 'add' | 'sub' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'exchange' | 'compareExchange';

export interface RecordShape {
  /** Machine level, with a scalar offset: the bytes from one lane's record to the next lane's. Otherwise 0. */
  readonly stride: number;
}

const pointsTo = (pointer: Type, type: Type) => pointer.kind === 'pointer' && sameType(pointer.layout.type, type);

/** Are these a memory, an offset and a validity that suit a value of this type? */
function addresses([memory, offset, valid]: readonly Type[], value: Type): boolean {
  const suits = (type: Type, scalar: typeof u32) => type === scalar || type === withScalar(value, scalar);
  return memory === memoryType && suits(offset, u32) && suits(valid, bool);
}

const isWords = (type: Type) => type === withScalar(type, u32);
const isRecordLength = (count: unknown) => count === 2 || count === 3 || count === 4;

export const MEMORY_OPS = {
  /** A function's variable. Each time this runs, it takes the operand's value, or zero if there is none. */
  variable: row(
    HIGH,
    'write',
    (operands, result) => result.kind === 'pointer' && operands.every((type) => pointsTo(result, type)),
  ),
  /** `(pointer, index)`: a pointer to a part. The index is a constant for a struct. */
  access: row(
    HIGH,
    'none',
    ([base, index], result) => base.kind === 'pointer' && isInteger(index) && result.kind === 'pointer',
  ),
  /** Through an index that is out of range, a load gives zero, and a store or an atomic is dropped. */
  load: row(HIGH, 'read', ([source], result) => pointsTo(source, result)),
  store: row(HIGH, 'write', ([target, value], result) => pointsTo(target, value) && result === voidType),
  /** `(pointer, ...values)`, with the operation as the attribute. */
  atomic: row(
    HIGH,
    'write',
    ([target, ...values]) => target.kind === 'pointer' && values.every((type) => pointsTo(target, type)),
  ),
  arrayLength: row(HIGH, 'none', ([source], result) => source.kind === 'pointer' && result === u32),
  /** A barrier, a load and a barrier. */
  workgroupUniformLoad: row(HIGH, 'write', ([source], result) => pointsTo(source, result)),

  /** The bytes that are bound to a uniform or storage memory. */
  byteLength: row(LOW, 'none', exactly([memoryType], u32)),
  /**
   * Starts a new life of a private or workgroup memory. The attribute says whether it is filled with zeros; if not,
   * every byte is written before it is read. A workgroup memory is declared at the very start of the kernel, which
   * counts once for the workgroup and needs no barrier. At the machine level only zero-fills remain.
   */
  declare: row(LOW, 'write', exactly([memoryType], voidType)),
  /**
   * `(memory, offset, valid)`. Where `valid` is false the result is zero, whatever the offset. Where it is true the
   * access lies inside the memory and is aligned to its scalar: this is the only bounds check.
   *
   * The attribute is the number of bytes, 1 or 2, where a `u32` is zero-extended from fewer than four. Memory holds
   * no `bool`. At the machine level the result may be a vector. Then a scalar offset is the first lane's, and the
   * lanes follow each other (modulo 2^32: the offset is signed if the first lanes are not valid), while a vector of
   * offsets gathers. `valid` is for all lanes, or for each.
   */
  read: row(
    LOW,
    'read',
    (operands, result) => operands.length === 3 && isOf(result, NUMBER) && addresses(operands, result),
  ),
  /** `(memory, offset, valid, value)`, as `read`. Lanes write in order, and no other byte of a binding is touched. */
  write: row(
    LOW,
    'write',
    (operands, result) =>
      operands.length === 4 && isOf(operands[3], NUMBER) && addresses(operands, operands[3]) && result === voidType,
  ),
  /** `read` of two to four neighbouring words for each lane, as an array of `u32` values for `extract`. */
  readRecord: row(
    LOW,
    'read',
    (operands, result) =>
      result.kind === 'array' &&
      isRecordLength(result.count) &&
      isWords(result.element) &&
      addresses(operands, result.element),
  ),
  /** `(memory, offset, valid, ...words)`: the `write` that matches `readRecord`. */
  writeRecord: row(
    LOW,
    'write',
    (operands) =>
      isRecordLength(operands.length - 3) && operands.slice(3).every(isWords) && addresses(operands, operands[3]),
  ),
  /**
   * `(memory, offset, valid, ...values)`: `atomic`, addressed as `read` is. With vectors the offset is a vector too,
   * and lanes take their turns in order. One thread owns a workgroup's memory, so it needs no lock.
   *
   * Once 64-bit values are held in words, each is two operands, low word first, and the result is an array of two for
   * `extract`. Such a pair has no `store`, `min` or `max`.
   */
  update: row(LOW, 'write', (operands, result) => {
    if (result.kind === 'array')
      return result.count === 2 && isWords(result.element) && addresses(operands, result.element);
    const type = operands[3] ?? result;
    return isOf(type, INTEGER) && addresses(operands, type) && (result === type || result === voidType);
  }),
  /** `read` of workgroup memory right after a barrier, with operands that are the same for the whole workgroup. */
  readUniformly: row(['lowered'], 'read', (operands, result) => isOf(result, NUMBER) && addresses(operands, result)),

  /** `(cell)`. */
  get: row(['machine'], 'read', (operands, result) => exactly([result], result)(operands, result)),
  /** `(cell, value)`. */
  set: row(['machine'], 'write', (operands, result) => exactly([operands[0], operands[0]], voidType)(operands, result)),
} satisfies Record<string, OpDefinition>;
