/** Turns an access's offsets into pointers. There is no sandbox, so no pointer of an invalid lane may be followed. */
import type { Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import { f32, scalarOf } from '../../ir/types.ts';
import type { Access } from '../machine.ts';
import { isInScratch, laneMask, splitOffset, tabulate } from '../machine.ts';
import type { Frame } from './frame.ts';
import { ARGUMENT_BLOCK, SCRATCH } from './frame.ts';
import type { Element, Shape, Term } from './terms.ts';
import { literal, zeros } from './terms.ts';

/** Offsets are below 2 GiB, so what is left of one after taking away less than this is still a signed word. */
const GREATEST_DISPLACEMENT = 2 ** 30;

const NARROW: Partial<Record<number, Element>> = { 1: 'i8', 2: 'i16' };

/** One field of every lane, as memory holds it. */
export function storedShape({ type, fieldBytes }: Access): Shape {
  return { element: NARROW[fieldBytes] ?? (scalarOf(type) === f32 ? 'float' : 'i32'), lanes: lengthOf(type) };
}

/** Whether the CPU has a masked load and store of neighbouring scalars of this size. */
export function hasMaskedAccess({ style }: Frame, { fieldBytes }: Access): boolean {
  return style.maskRegisters || (style.maskedLoads && fieldBytes === 4);
}

/** Does the access under its condition, if that is one for all lanes, and otherwise gives zeros. */
export function whenValid(
  frame: Frame,
  { valid }: Access,
  results: readonly Shape[],
  access: () => readonly Term[],
): readonly Term[] {
  if (valid?.type.kind !== 'scalar') return access();
  return frame.code.either(frame.term(valid), results, access, () => results.map(zeros));
}

/** For a scalar offset. Its constant term is added last, so that it becomes part of the instruction. */
export function firstPointer(frame: Frame, access: Access): Term {
  const { memory, offset } = access;
  const { code } = frame;
  const [variable, constant] = splitOffset(offset, GREATEST_DISPLACEMENT);
  // The whole offset of a valid first lane is not negative, and extending with zeros costs no instruction.
  const extension = constant === 0 && !laneMask(access) ? 'zext' : 'sext';
  const widen = (value: Value, how: 'zext' | 'sext' = 'zext') => code.cast(how, frame.term(value), 'i64');
  const bytes =
    access.isIndexed && isOp(variable, 'shl')
      ? code.binary('shl', widen(variable.operands[0]), widen(variable.operands[1]))
      : widen(variable, extension);
  return code.displace(code.displace(frame.startOf(memory), bytes), constant);
}

/** A vector of pointers, for a gather or a scatter. */
export function lanePointers(frame: Frame, access: Access): Term {
  return frame.code.displace(frame.startOf(access.memory), laneOffsets(frame, access));
}

/** A pointer for each lane. Those that are not valid get the memory's start. */
export function readablePointers(frame: Frame, access: Access): Term[] {
  const { code } = frame;
  const mask = laneMask(access);
  const lanes = lengthOf(access.type);
  if (!mask && access.offset.type.kind === 'scalar') {
    const first = firstPointer(frame, access);
    return tabulate(lanes, (lane) => code.displace(first, lane * access.stride));
  }
  const start = mask ? readableStart(frame, access) : frame.startOf(access.memory);
  const offsets = frame.cleared(laneOffsets(frame, access), mask);
  return tabulate(lanes, (lane) => code.displace(start, code.cast('zext', code.extract(offsets, lane), 'i64')));
}

/** Lanes that are not valid get the start of the scratch, where a store does no harm. That needs no branches. */
export function writablePointers(frame: Frame, access: Access): Term[] {
  const { code } = frame;
  const mask = laneMask(access);
  if (!mask) return readablePointers(frame, access);
  const lanes = lengthOf(access.type);
  if (isInScratch(access.memory)) {
    const offsets = code.binary('add', laneOffsets(frame, access), frame.offsetOf(access.memory));
    const safe = frame.cleared(offsets, mask);
    return tabulate(lanes, (lane) => code.displace(SCRATCH, code.cast('zext', code.extract(safe, lane), 'i64')));
  }
  const pointers = code.select(frame.condition(mask), lanePointers(frame, access), code.splat(SCRATCH, lanes));
  return tabulate(lanes, (lane) => code.extract(pointers, lane));
}

/** No lane is valid in a memory that is too short for one, and then any bytes will do. */
function readableStart(frame: Frame, { memory, fields, fieldBytes }: Access): Term {
  const { code } = frame;
  const start = frame.startOf(memory);
  if (memory.size >= fields * fieldBytes) return start;
  return code.select(code.compare('icmp uge', frame.byteLength(memory), fields * fieldBytes), start, ARGUMENT_BLOCK);
}

function laneOffsets(frame: Frame, { offset, type, stride }: Access): Term {
  const { code } = frame;
  if (offset.type.kind === 'vector') return frame.term(offset);
  const steps = literal(
    'i32',
    tabulate(lengthOf(type), (lane) => Math.imul(lane, stride)),
  );
  return code.binary('add', code.splat(frame.term(offset), steps.lanes), steps);
}
