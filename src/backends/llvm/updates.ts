/** `update`: atomics on memory that threads share, and plain loads and stores on the rest. */
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import { i32, scalarOf } from '../../ir/types.ts';
import type { Access } from '../machine.ts';
import { isInScratch, laneMask, tabulate } from '../machine.ts';
import { firstPointer, lanePointers, whenValid, writablePointers } from './addresses.ts';
import { joinWords } from './doubles.ts';
import type { Frame } from './frame.ts';
import type { Shape, Term } from './terms.ts';
import { madeOf, operandList, POINTER, WORD, zeros } from './terms.ts';
import type { Writer } from './writer.ts';

const LONG: Shape = { element: 'i64', lanes: 1 };

/** Updates one lane's word or pair of words, and gives what it held. */
type UpdateLane = (pointer: Term, operands: readonly Term[]) => readonly Term[];

export function update(frame: Frame, access: Access, operation: AtomicOperation): readonly Term[] {
  const { code } = frame;
  const { fields } = access;
  const shape = frame.shapeOf(access.type);
  const isPlain = isInScratch(access.memory) && fields === 1;
  const isSigned = scalarOf(access.type) === i32;
  const values = access.values.map((value) => frame.term(value));
  const updateLane: UpdateLane = (pointer, operands) =>
    fields === 2
      ? updatePair(code, operation, pointer, operands)
      : [(isPlain ? updatePlainly : updateAtomically)(code, operation, isSigned, pointer, operands)];
  return whenValid(frame, access, new Array<Shape>(fields).fill(shape), () => {
    if (shape.lanes === 1) return updateLane(firstPointer(frame, access), values);
    if (!isPlain) return updateInLoop(frame, access, values, updateLane);
    const old = writablePointers(frame, access).flatMap((pointer, lane) =>
      updateLane(
        pointer,
        values.map((value) => code.extract(value, lane)),
      ),
    );
    return [frame.cleared(code.construct(old), laneMask(access))];
  });
}

/** An atomic is slow and may be a loop itself, so there is one copy of it. A lane that is off has a null pointer. */
function updateInLoop(frame: Frame, access: Access, values: readonly Term[], updateLane: UpdateLane): Term[] {
  const { code } = frame;
  const pointers = frame.cleared(lanePointers(frame, access), laneMask(access));
  const words = madeOf('i32', pointers);
  const rowOf = (lanes: Term) => {
    const row = code.allocate(lanes);
    code.store(lanes, row);
    return row;
  };
  const pointerRow = rowOf(pointers);
  const resultRows = tabulate(access.fields, () => rowOf(zeros(words)));
  const valueRows = values.map(rowOf);
  const [header, end] = [code.newJoin([WORD]), code.newJoin()];
  code.jump(header, [zeros(WORD)]);
  const [offset] = code.enter(header);
  const pointer = code.load(POINTER, code.displace(pointerRow, code.binary('shl', offset, 1)));
  const takeTurn = () => {
    const operands = valueRows.map((row) => code.load(WORD, code.displace(row, offset)));
    updateLane(pointer, operands).forEach((old, field) => code.store(old, code.displace(resultRows[field], offset)));
    return [];
  };
  code.either(code.compare('icmp ne', pointer, 0), [], takeTurn, () => []);
  const next = code.binary('add', offset, 4);
  code.branch(
    code.compare('icmp ne', next, words.lanes * 4),
    () => code.jump(header, [next]),
    () => code.jump(end),
  );
  code.enter(end);
  return resultRows.map((row) => code.load(words, row));
}

function updatePair(code: Writer, operation: AtomicOperation, pointer: Term, words: readonly Term[]): Term[] {
  const operands = tabulate(words.length / 2, (at) => joinWords(code, words[2 * at], words[2 * at + 1]));
  const old = updateAtomically(code, operation, false, pointer, operands, LONG);
  return [old, code.binary('lshr', old, 32)].map((bits) => code.cast('trunc', bits, 'i32'));
}

function updatePlainly(
  code: Writer,
  operation: AtomicOperation,
  isSigned: boolean,
  pointer: Term,
  operands: readonly Term[],
): Term {
  const old = code.load(WORD, pointer);
  if (operation !== 'load') code.store(newValue(code, operation, isSigned, old, operands), pointer);
  return old;
}

function newValue(
  code: Writer,
  operation: AtomicOperation,
  isSigned: boolean,
  old: Term,
  [value, replacement]: readonly Term[],
): Term {
  switch (operation) {
    case 'store':
    case 'exchange':
      return value;
    case 'compareExchange':
      return code.select(code.compare('icmp eq', old, value), replacement, old);
    case 'min':
    case 'max':
      return code.intrinsic(`${isSigned ? 's' : 'u'}${operation}`, WORD, [old, value]);
    default:
      return code.binary(operation, old, value);
  }
}

const ordering = ({ element }: Shape) => `monotonic, align ${element === 'i64' ? 8 : 4}`;

export function loadAtomically(code: Writer, pointer: Term, shape = WORD): Term {
  return code.value(shape, `load atomic ${shape.element}, ${pointer.typed} ${ordering(shape)}`);
}

/** WGSL's atomics are relaxed, which LLVM calls monotonic. */
function updateAtomically(
  code: Writer,
  operation: AtomicOperation,
  isSigned: boolean,
  pointer: Term,
  operands: readonly Term[],
  shape = WORD,
): Term {
  const modify = (name: string) =>
    code.value(shape, `atomicrmw ${name} ${operandList([pointer, ...operands])} ${ordering(shape)}`);
  switch (operation) {
    case 'load':
      return loadAtomically(code, pointer, shape);
    case 'store':
      code.line(`store atomic ${operands[0].typed}, ${pointer.typed} ${ordering(shape)}`);
      return zeros(shape);
    case 'compareExchange': {
      const outcome = code.newName();
      code.line(`${outcome} = cmpxchg ${operandList([pointer, ...operands])} monotonic ${ordering(shape)}`);
      return code.value(shape, `extractvalue { ${shape.element}, i1 } ${outcome}, 0`);
    }
    case 'exchange':
      return modify('xchg');
    case 'min':
    case 'max':
      return modify(isSigned ? operation : `u${operation}`);
    default:
      return modify(operation);
  }
}
