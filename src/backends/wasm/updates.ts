/** `update`: atomics on memory that threads share, and plain loads and stores on the rest. */
import { lengthOf } from '../../ir/ops/definition.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { ScalarType } from '../../ir/types.ts';
import { scalarOf } from '../../ir/types.ts';
import type { Access } from '../machine.ts';
import { isInScratch, laneMask, splatted, tabulate, VECTOR_BYTES } from '../machine.ts';
import { firstAddress, laneAddresses, writableAddresses, zeroUnlessValid } from './addresses.ts';
import type { Address, Assembler, Input } from './assembler.ts';
import { PART_BYTES } from './data.ts';
import type { Frame } from './frame.ts';
import { localTypes, partCountOf } from './frame.ts';
import { ATOMIC, ATOMIC_I64, I32, I32X4, I64, TYPE, V128 } from './instructions.ts';
import type { Local } from './locals.ts';
import { and } from './masks.ts';
import { integerExtreme } from './scalars.ts';

/** Updates one lane's word or pair of words, and gives what it held. */
type UpdateLane = (address: Address, operands: readonly Input[]) => readonly Input[];

export function update(frame: Frame, access: Access, operation: AtomicOperation): readonly Input[] {
  const { code } = frame;
  const { type, memory, values, fields } = access;
  const isPlain = isInScratch(memory) && fields === 1;
  const updateLane: UpdateLane = (address, operands) =>
    fields === 2
      ? updatePair(code, operation, address, operands)
      : [(isPlain ? updatePlainly : updateAtomically)(code, operation, scalarOf(type), address, operands)];
  return zeroUnlessValid(frame, access, tabulate(fields, () => localTypes(type)).flat(), () => {
    if (type.kind === 'scalar')
      return updateLane(
        firstAddress(frame, access),
        values.map((value) => frame.scalar(value)),
      );
    const old = (isPlain ? updateUnrolled : updateInLoop)(frame, access, updateLane);
    const mask = laneMask(access);
    const masks = mask && frame.parts(mask);
    return masks ? old.map((lanes, part) => and(frame, lanes, masks[part % masks.length])) : old;
  });
}

function updateUnrolled(frame: Frame, access: Access, updateLane: UpdateLane): Local[] {
  const { code } = frame;
  const addresses = writableAddresses(frame, access);
  const values = access.values.map((value) => ({ common: splatted(value), parts: frame.parts(value) }));
  return tabulate(partCountOf(access.type), (part) =>
    addresses(part).reduce((old, address, lane) => {
      const operands = values.map(({ common, parts }) =>
        common ? frame.scalar(common) : code.lane(I32X4.extractLane, parts[part], lane),
      );
      return code.lane(I32X4.replaceLane, old, lane, updateLane(address, operands)[0]);
    }, frame.filled(0)),
  );
}

/**
 * An atomic is slow and may be a loop itself, so there is one copy of it. The lanes' addresses and operands wait in
 * the scratch, where the address of a lane that is off is zero, and the old values replace the first rows.
 */
function updateInLoop(frame: Frame, access: Access, updateLane: UpdateLane): Local[] {
  const { code, scratch } = frame;
  const mask = laneMask(access);
  const masks = mask && frame.parts(mask);
  const addresses = laneAddresses(frame, access).map((lanes, part) => (masks ? and(frame, lanes, masks[part]) : lanes));
  const partAt = (row: number, part: number) => ({ base: scratch, offset: row * VECTOR_BYTES + part * PART_BYTES });
  [addresses, ...access.values.map((value) => frame.parts(value))].forEach((parts, row) => {
    parts.forEach((lanes, part) => code.store(V128.store, partAt(row, part), [lanes]));
  });
  const end = code.apply(I32.add, scratch, lengthOf(access.type) * 4);
  const cursor = code.apply(I32.add, scratch, 0);
  code.loop((again) => {
    const slot = (row: number) => ({ base: cursor, offset: row * VECTOR_BYTES });
    const base = code.load(I32.load, slot(0));
    code.if(base, () => {
      const operands = access.values.map((_, index) => code.load(I32.load, slot(index + 1)));
      updateLane({ base, offset: 0 }, operands).forEach((old, row) => code.store(I32.store, slot(row), [old]));
    });
    code.assign([cursor], [code.apply(I32.add, cursor, 4)]);
    code.branch(again, code.apply(I32.ne, cursor, end));
  });
  return tabulate(access.fields, (row) => addresses.map((_, part) => code.load(V128.load, partAt(row, part)))).flat();
}

function updatePair(code: Assembler, operation: AtomicOperation, address: Address, words: readonly Input[]): Input[] {
  const instruction = ATOMIC_I64[operation];
  if (!instruction) throw new Error(`a pair of words has no atomic ${operation}`);
  const operands = tabulate(words.length / 2, (at) =>
    code.apply(I64.or, code.apply(I64.extendU, words[2 * at]), code.apply(I64.toUpperHalf, words[2 * at + 1])),
  );
  const old = code.load(instruction, address, operands);
  return [code.apply(I64.wrap, old), code.apply(I64.upperHalf, old)];
}

function updatePlainly(
  code: Assembler,
  operation: AtomicOperation,
  type: ScalarType,
  address: Address,
  operands: readonly Input[],
): Input {
  const old = operation === 'store' ? 0 : code.load(I32.load, address);
  if (operation !== 'load') code.store(I32.store, address, [newValue(code, operation, type, old, operands)]);
  return old;
}

function newValue(
  code: Assembler,
  operation: Exclude<AtomicOperation, 'load'>,
  type: ScalarType,
  old: Input,
  [value, replacement]: readonly Input[],
): Input {
  switch (operation) {
    case 'store':
    case 'exchange':
      return value;
    case 'compareExchange':
      return code.apply(I32.select, replacement, old, code.apply(I32.eq, old, value));
    case 'min':
    case 'max':
      return integerExtreme(code, operation, type, old, value);
    default:
      return code.apply(I32[operation], old, value);
  }
}

function updateAtomically(
  code: Assembler,
  operation: AtomicOperation,
  type: ScalarType,
  address: Address,
  operands: readonly Input[],
): Input {
  if (operation === 'store') {
    code.store(ATOMIC.store, address, operands);
    return 0;
  }
  if (operation !== 'min' && operation !== 'max') return code.load(ATOMIC[operation], address, operands);
  const old = code.local(TYPE.i32);
  code.loop((again) => {
    code.assign([old], [code.load(ATOMIC.load, address)]);
    const extreme = integerExtreme(code, operation, type, old, operands[0]);
    code.if(code.apply(I32.ne, extreme, old), () => {
      code.branch(again, code.apply(I32.ne, code.load(ATOMIC.compareExchange, address, [old, extreme]), old));
    });
  });
  return old;
}
