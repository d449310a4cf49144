/** Turns an access's offsets into addresses that cannot trap, whichever lanes are valid. */
import { lengthOf } from '../../ir/ops/definition.ts';
import { HEAP_MARGIN } from '../abi.ts';
import type { Access } from '../machine.ts';
import { laneMask, splitOffset, tabulate } from '../machine.ts';
import type { Address, Input } from './assembler.ts';
import { displaced } from './assembler.ts';
import { PART_LANES } from './data.ts';
import type { Frame } from './frame.ts';
import { partCountOf } from './frame.ts';
import type { ValueType } from './instructions.ts';
import { I32, I32X4 } from './instructions.ts';
import { and, blend } from './masks.ts';

/** How far before or after a memory an address may lie. What is loaded there must still end within the margin. */
const REACH = HEAP_MARGIN / 2;

/** Runs `write` under the access's condition, if that is one for all lanes. */
export function whenValid(frame: Frame, { valid }: Access, write: () => void): void {
  if (valid?.type.kind === 'scalar') frame.code.if(frame.scalar(valid), write);
  else write();
}

/** As {@link whenValid}, for an access that gives values of these types, which are zero otherwise. */
export function zeroUnlessValid(
  frame: Frame,
  { valid }: Access,
  types: readonly ValueType[],
  read: () => readonly Input[],
): readonly Input[] {
  if (valid?.type.kind !== 'scalar') return read();
  const { code } = frame;
  const results = types.map((type) => code.local(type));
  const zeros = () => types.map((type) => frame.zero(type));
  code.if(
    frame.scalar(valid),
    () => code.assign(results, read()),
    () => code.assign(results, zeros()),
  );
  return results;
}

/**
 * The address of a valid first lane. Part of a constant term goes into the instruction, so that neighbouring accesses
 * share the rest. It is less than the margin, so the rest cannot be an address below zero, which would trap.
 */
export function firstAddress(frame: Frame, { memory, offset }: Access): Address {
  const { code } = frame;
  const start = frame.startOf(memory);
  if (offset.kind === 'constant' && offset.value < 2 ** 31) return displaced(start, offset.value);
  const [variable, constant] = splitOffset(offset, Infinity);
  const folded = constant % REACH;
  const base = code.apply(I32.add, start.base, frame.scalar(variable));
  return {
    base: constant === folded ? base : code.apply(I32.add, base, constant - folded),
    offset: start.offset + folded,
  };
}

/** The first lane's address if the lanes overlap the memory, and otherwise, when none is valid, the memory's start. */
export function overlappingAddress(frame: Frame, access: Access): Address {
  const { code } = frame;
  const start = frame.startOf(access.memory);
  const span = spanOf(access);
  const offset = frame.scalar(access.offset);
  const limit = code.apply(I32.add, frame.byteLength(access.memory), span);
  const overlaps = code.apply(I32.ltU, code.apply(I32.add, offset, span), limit);
  return { base: code.apply(I32.add, start.base, code.apply(I32.select, offset, 0, overlaps)), offset: start.offset };
}

/** Gives the addresses of the four lanes of a part. */
export type PartAddresses = (part: number) => Address[];

/** Lanes that are not valid get some address in the heap. */
export function readableAddresses(frame: Frame, access: Access): PartAddresses {
  const { code } = frame;
  const mask = laneMask(access);
  if (isCompact(access)) {
    const first = mask ? overlappingAddress(frame, access) : firstAddress(frame, access);
    return (part) => tabulate(PART_LANES, (lane) => displaced(first, (part * PART_LANES + lane) * access.stride));
  }
  const start = frame.startOf(access.memory);
  const [offset, folded] = splitOffset(access.offset, REACH);
  const offsets = laneOffsets(frame, { ...access, offset });
  const base = code.apply(I32X4.splat, start.base);
  const masks = mask && frame.parts(mask);
  return (part) => {
    const safe = masks ? and(frame, offsets[part], masks[part]) : offsets[part];
    return extractAddresses(frame, code.apply(I32X4.add, safe, base), start.offset + folded);
  };
}

/** Lanes that are not valid get the start of the scratch, where a store does no harm. That needs no branches. */
export function writableAddresses(frame: Frame, access: Access): PartAddresses {
  const mask = laneMask(access);
  if (!mask) return readableAddresses(frame, access);
  const addresses = laneAddresses(frame, access);
  const masks = frame.parts(mask);
  const sink = frame.code.apply(I32X4.splat, frame.scratch);
  return (part) => extractAddresses(frame, blend(frame, masks[part], addresses[part], sink), 0);
}

/** Every lane's whole address, as a vector. */
export function laneAddresses(frame: Frame, access: Access): Input[] {
  const { code } = frame;
  const start = frame.startOf(access.memory);
  const base = code.apply(I32X4.splat, code.apply(I32.add, start.base, start.offset));
  return laneOffsets(frame, access).map((offsets) => code.apply(I32X4.add, offsets, base));
}

function laneOffsets(frame: Frame, { offset, type, stride }: Access): readonly Input[] {
  if (offset.type.kind === 'vector') return frame.parts(offset);
  const first = frame.broadcast(offset);
  return tabulate(partCountOf(type), (part) => {
    const steps = tabulate(PART_LANES, (lane) => Math.imul(part * PART_LANES + lane, stride));
    return frame.code.apply(I32X4.add, first, frame.vectorConstant(steps));
  });
}

function extractAddresses({ code }: Frame, addresses: Input, offset: number): Address[] {
  return tabulate(PART_LANES, (lane) => ({ base: code.lane(I32X4.extractLane, addresses, lane), offset }));
}

function spanOf({ type, stride }: Access): number {
  return lengthOf(type) * stride;
}

/** Can all lanes be reached from the first lane's address? */
function isCompact(access: Access): boolean {
  if (access.offset.type.kind !== 'scalar' || access.stride < 0) return false;
  return !laneMask(access) || spanOf(access) <= REACH;
}
