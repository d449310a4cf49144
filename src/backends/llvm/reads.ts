/** `read` and `readRecord`. */
import type { Access } from '../machine.ts';
import { isDense, laneMask, tabulate } from '../machine.ts';
import { firstPointer, hasMaskedAccess, lanePointers, readablePointers, storedShape, whenValid } from './addresses.ts';
import type { Frame } from './frame.ts';
import { across, concatenate, slice, transpose } from './lanes.ts';
import type { Term } from './terms.ts';
import { filled, madeOf, WORD, zeros } from './terms.ts';

/** Gives a term for each field. */
export function read(frame: Frame, access: Access): readonly Term[] {
  const { code } = frame;
  const shape = frame.shapeOf(access.type);
  const shapes = tabulate(access.fields, () => shape);
  return whenValid(frame, access, shapes, () => {
    const fields = shape.lanes === 1 ? readScalars(frame, access) : readVectors(frame, access);
    return fields.map((field) => code.cast('zext', field, shape.element));
  });
}

function readScalars(frame: Frame, access: Access): Term[] {
  const first = firstPointer(frame, access);
  return tabulate(access.fields, (field) =>
    frame.code.load(storedShape(access), frame.code.displace(first, field * 4)),
  );
}

function readVectors(frame: Frame, access: Access): readonly Term[] {
  const { code } = frame;
  const mask = laneMask(access);
  const shape = storedShape(access);
  if (access.fields > 1) return readRecords(frame, access).map((field) => frame.cleared(field, mask));
  if (!isDense(access)) return [gather(frame, access)];
  const first = firstPointer(frame, access);
  if (!mask) return [code.load(shape, first)];
  if (hasMaskedAccess(frame, access)) {
    const operands = [first, filled(WORD, access.fieldBytes), frame.condition(mask), zeros(shape)];
    return [code.intrinsic('masked.load', shape, operands, [shape, first])];
  }
  return code.either(
    across(frame, 'all', mask),
    [shape],
    () => [code.load(shape, first)],
    () => [gather(frame, access)],
  );
}

function gather(frame: Frame, access: Access): Term {
  const { code } = frame;
  const mask = laneMask(access);
  const shape = storedShape(access);
  if (!frame.style.fastGathers || access.fieldBytes < 4) {
    const scalars = readablePointers(frame, access).map((pointer) => code.load({ ...shape, lanes: 1 }, pointer));
    return frame.cleared(code.construct(scalars), mask);
  }
  const pointers = lanePointers(frame, access);
  const lanes = mask ? frame.condition(mask) : filled(madeOf('i1', shape), -1);
  return code.intrinsic('masked.gather', shape, [pointers, filled(WORD, 4), lanes, zeros(shape)], [shape, pointers]);
}

function readRecords(frame: Frame, access: Access): Term[] {
  const { code } = frame;
  const { fields } = access;
  const { element, lanes } = storedShape(access);
  const isEvenlySpaced = access.offset.type.kind === 'scalar' && !laneMask(access);
  if (fields === 2 && isEvenlySpaced && isDense(access)) {
    const pairs = code.load({ element, lanes: 2 * lanes }, firstPointer(frame, access));
    return [0, 1].map((field) =>
      code.shuffle(
        pairs,
        pairs,
        tabulate(lanes, (lane) => 2 * lane + field),
      ),
    );
  }
  const records = readablePointers(frame, access).map((pointer, lane) => {
    // Four words are one load, and lie inside the memory if another lane's record ends no sooner.
    const hasRoom = isEvenlySpaced && lane < lanes - 1 && access.stride + fields * 4 >= 16;
    const record = code.load({ element, lanes: hasRoom ? 4 : fields }, pointer);
    return record.lanes === 4 ? record : slice(code, record, 0, 4);
  });
  const rows = tabulate(4, (row) =>
    concatenate(
      code,
      records.filter((_, lane) => lane % 4 === row),
    ),
  );
  return transpose(code, rows).slice(0, fields);
}
