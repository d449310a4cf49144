/** `write`, `writeRecord` and zero-fills. */
import { roundUp } from '../../ir/layout.ts';
import type { Value } from '../../ir/nodes.ts';
import { f32 } from '../../ir/types.ts';
import type { Memory } from '../../ir/values.ts';
import { MEMORY_ALIGNMENT } from '../abi.ts';
import type { Access } from '../machine.ts';
import { isDense, isInScratch, laneMask, tabulate } from '../machine.ts';
import { firstAddress, overlappingAddress, whenValid, writableAddresses } from './addresses.ts';
import type { Address, Assembler, Input } from './assembler.ts';
import { displaced } from './assembler.ts';
import { PART_BYTES, PART_LANES } from './data.ts';
import type { Frame } from './frame.ts';
import { partCountOf } from './frame.ts';
import type { Instruction } from './instructions.ts';
import { F32, I32, STORE_LANE, V128 } from './instructions.ts';
import { across, shuffleWords, transpose } from './lanes.ts';
import { blend } from './masks.ts';

const SCALAR_STORE: Record<number, Instruction> = { 1: I32.store8, 2: I32.store16, 4: I32.store };

/** Up to this size a zero-fill is a run of stores. */
const LONGEST_UNROLLED_FILL = 256;

export function write(frame: Frame, access: Access): void {
  const mask = laneMask(access);
  if (!mask)
    return whenValid(frame, access, () => (access.type.kind === 'scalar' ? writeFields : writeLanes)(frame, access));
  if (!isDense(access) || access.fields > 1) return writeLanes(frame, access);
  if (isInScratch(access.memory) && access.fieldBytes === 4) return writeBlended(frame, access, mask);
  frame.code.if(
    across(frame, 'all', mask),
    () => writeLanes(frame, { ...access, valid: undefined }),
    () => writeLanes(frame, access),
  );
}

function writeFields(frame: Frame, access: Access): void {
  const address = firstAddress(frame, access);
  const store = access.type === f32 ? F32.store : SCALAR_STORE[access.fieldBytes];
  access.values.forEach((value, field) =>
    frame.code.store(store, displaced(address, field * 4), [frame.scalar(value)]),
  );
}

/** No other thread sees this memory, so the lanes that are off may be stored again as they were. */
function writeBlended(frame: Frame, access: Access, mask: Value): void {
  const { code } = frame;
  const first = overlappingAddress(frame, access);
  const masks = frame.parts(mask);
  frame.parts(access.values[0]).forEach((lanes, part) => {
    const address = displaced(first, part * PART_BYTES);
    code.store(V128.store, address, [blend(frame, masks[part], lanes, code.load(V128.load, address))]);
  });
}

function writeLanes(frame: Frame, access: Access): void {
  const { code } = frame;
  const addressesOf = writableAddresses(frame, access);
  const values = access.values.map((value) => frame.parts(value));
  const isPacked = isDense(access) && !laneMask(access);
  for (let part = 0; part < partCountOf(access.type); part++) {
    const addresses = addressesOf(part);
    const fields = values.map((parts) => parts[part]);
    if (fields.length === 2) storePairs(code, addresses, fields, isPacked);
    else if (fields.length > 2) storeRecords(code, addresses, fields);
    else if (isPacked) storeNarrowed(code, addresses[0], fields[0], access.fieldBytes);
    else scatter(code, addresses, fields[0], access.fieldBytes);
  }
}

function scatter(code: Assembler, addresses: readonly Address[], lanes: Input, laneBytes: number): void {
  addresses.forEach((address, lane) => code.store(STORE_LANE[laneBytes], address, [lanes], (lane * 4) / laneBytes));
}

function storeNarrowed(code: Assembler, address: Address, lanes: Input, laneBytes: number): void {
  if (laneBytes === 4) return code.store(V128.store, address, [lanes]);
  const lowBytes = tabulate(PART_BYTES, (byte) => (Math.floor(byte / laneBytes) % PART_LANES) * 4 + (byte % laneBytes));
  code.store(STORE_LANE[laneBytes * PART_LANES], address, [code.shuffle(lanes, lanes, lowBytes)], 0);
}

function storePairs(code: Assembler, addresses: readonly Address[], [a, b]: readonly Input[], isPacked: boolean): void {
  for (const lane of [0, 2]) {
    const pairs = shuffleWords(code, a, b, [lane, lane + 4, lane + 1, lane + 5]);
    if (isPacked) code.store(V128.store, addresses[lane], [pairs]);
    else for (const half of [0, 1]) code.store(STORE_LANE[8], addresses[lane + half], [pairs], half);
  }
}

function storeRecords(code: Assembler, addresses: readonly Address[], fields: readonly Input[]): void {
  const [a, b, c, d = c] = fields;
  transpose(code, [a, b, c, d]).forEach((record, lane) => {
    if (fields.length === 4) return code.store(V128.store, addresses[lane], [record]);
    code.store(STORE_LANE[8], addresses[lane], [record], 0);
    code.store(STORE_LANE[4], displaced(addresses[lane], 8), [c], lane);
  });
}

/** A loop, because `memory.fill` is a call, and a call makes the engine spill every register. */
export function fillWithZeros(frame: Frame, memory: Memory): void {
  const { code } = frame;
  const start = frame.startOf(memory);
  const clear = (address: Address, bytes: number) => {
    for (let at = 0; at < bytes; at += PART_BYTES) code.store(V128.store, displaced(address, at), [frame.filled(0)]);
  };
  if (memory.size <= LONGEST_UNROLLED_FILL) return clear(start, memory.size);
  const end = code.apply(I32.add, start.base, roundUp(memory.size, MEMORY_ALIGNMENT));
  const cursor = code.apply(I32.add, start.base, 0);
  code.loop((again) => {
    clear({ base: cursor, offset: start.offset }, MEMORY_ALIGNMENT);
    code.assign([cursor], [code.apply(I32.add, cursor, MEMORY_ALIGNMENT)]);
    code.branch(again, code.apply(I32.ne, cursor, end));
  });
}
