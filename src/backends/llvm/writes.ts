/** `write`, `writeRecord` and zero-fills. */
import type { Value } from '../../ir/nodes.ts';
import type { Memory } from '../../ir/values.ts';
import type { Access } from '../machine.ts';
import { isDense, isInScratch, laneMask, tabulate } from '../machine.ts';
import { firstPointer, hasMaskedAccess, lanePointers, storedShape, whenValid, writablePointers } from './addresses.ts';
import type { Frame } from './frame.ts';
import { across, slice, transpose } from './lanes.ts';
import type { Term } from './terms.ts';
import { filled, literal, madeOf, WORD } from './terms.ts';

export function write(frame: Frame, access: Access): void {
  const { element, lanes } = storedShape(access);
  whenValid(frame, access, [], () => {
    const fields = access.values.map((value) => frame.code.cast('trunc', frame.term(value), element));
    const mask = laneMask(access);
    if (lanes === 1) writeScalars(frame, access, fields);
    else if (fields.length > 1) writeRecords(frame, access, fields);
    else if (!isDense(access)) scatter(frame, access, fields[0]);
    else if (mask) writeMasked(frame, access, fields[0], mask);
    else frame.code.store(fields[0], firstPointer(frame, access));
    return [];
  });
}

function writeScalars(frame: Frame, access: Access, fields: readonly Term[]): void {
  const first = firstPointer(frame, access);
  fields.forEach((scalar, field) => frame.code.store(scalar, frame.code.displace(first, field * 4)));
}

/** Without mask registers a masked store is slow or missing, so it serves only where some lane is off. */
function writeMasked(frame: Frame, access: Access, lanes: Term, mask: Value): void {
  const { code, style } = frame;
  if (!style.maskRegisters && isInScratch(access.memory)) return writeBlended(frame, access, lanes, mask);
  const first = firstPointer(frame, access);
  const storeAll = () => {
    code.store(lanes, first);
    return [];
  };
  const storeSome = () => {
    const operands = [lanes, first, filled(WORD, access.fieldBytes), frame.condition(mask)];
    if (hasMaskedAccess(frame, access)) code.voidIntrinsic('masked.store', operands, [lanes, first]);
    else scatter(frame, access, lanes);
    return [];
  };
  if (style.maskRegisters) storeSome();
  else code.either(across(frame, 'all', mask), [], storeAll, storeSome);
}

/** No other thread sees this memory, so the lanes that are off may be stored again as they were. */
function writeBlended(frame: Frame, { memory, offset, stride }: Access, lanes: Term, mask: Value): void {
  const { code } = frame;
  const span = lanes.lanes * stride;
  const overlaps = code.compare('icmp ult', code.binary('add', frame.term(offset), span), memory.size + span);
  const first = code.displace(frame.startOf(memory), code.select(overlaps, frame.term(offset), 0));
  code.store(code.select(frame.condition(mask), lanes, code.load(lanes, first)), first);
}

function scatter(frame: Frame, access: Access, lanes: Term): void {
  const { code } = frame;
  if (!frame.style.maskRegisters || access.fieldBytes < 4) {
    return writablePointers(frame, access).forEach((pointer, lane) => code.store(code.extract(lanes, lane), pointer));
  }
  const mask = laneMask(access);
  const pointers = lanePointers(frame, access);
  const condition = mask ? frame.condition(mask) : filled(madeOf('i1', lanes), -1);
  code.voidIntrinsic('masked.scatter', [lanes, pointers, filled(WORD, 4), condition], [lanes, pointers]);
}

function writeRecords(frame: Frame, access: Access, fields: readonly Term[]): void {
  const { code } = frame;
  const [a, b, c = a, d = b] = fields;
  if (fields.length === 2 && isDense(access) && !laneMask(access)) {
    const pairs = code.shuffle(
      a,
      b,
      tabulate(2 * a.lanes, (word) => (word >> 1) + (word % 2) * a.lanes),
    );
    return code.store(pairs, firstPointer(frame, access));
  }
  const rows = transpose(code, [a, b, c, d]);
  writablePointers(frame, access).forEach((pointer, lane) => {
    code.store(slice(code, rows[lane % 4], lane - (lane % 4), fields.length), pointer);
  });
}

export function fillWithZeros(frame: Frame, memory: Memory): void {
  const [start, size] = [frame.startOf(memory), literal('i64', [memory.size])];
  frame.code.voidIntrinsic('memset', [start, literal('i8', [0]), size, literal('i1', [0])], [start, size]);
}
