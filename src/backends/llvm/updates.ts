/** `update`: atomics on memory that threads share, and plain loads and stores on the rest. */
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import { i32, scalarOf } from '../../ir/types.ts';
import type { Access } from '../machine.ts';
import { isInScratch, laneMask } from '../machine.ts';
import { firstPointer, lanePointers, whenValid, writablePointers } from './addresses.ts';
import type { Frame } from './frame.ts';
import type { Term } from './terms.ts';
import { madeOf, operandList, POINTER, WORD, zeros } from './terms.ts';
import type { Writer } from './writer.ts';

/** Updates one word, and gives its old value. */
type UpdateWord = (pointer: Term, operands: readonly Term[]) => Term;

export function update(frame: Frame, access: Access, operation: AtomicOperation): readonly Term[] {
  const { code } = frame;
  const shape = frame.shapeOf(access.type);
  const isOwned = isInScratch(access.memory);
  const isSigned = scalarOf(access.type) === i32;
  const values = access.values.map((value) => frame.term(value));
  const updateWord: UpdateWord = (pointer, operands) =>
    (isOwned ? updatePlainly : updateAtomically)(code, operation, isSigned, pointer, operands);
  return whenValid(frame, access, [shape], () => {
    if (shape.lanes === 1) return [updateWord(firstPointer(frame, access), values)];
    if (!isOwned) return [updateInLoop(frame, access, values, updateWord)];
    const old = writablePointers(frame, access).map((pointer, lane) =>
      updateWord(
        pointer,
        values.map((value) => code.extract(value, lane)),
      ),
    );
    return [frame.cleared(code.construct(old), laneMask(access))];
  });
}

/** An atomic is slow and may be a loop itself, so there is one copy of it. A lane that is off has a null pointer. */
function updateInLoop(frame: Frame, access: Access, values: readonly Term[], updateWord: UpdateWord): Term {
  const { code } = frame;
  const pointers = frame.cleared(lanePointers(frame, access), laneMask(access));
  const words = madeOf('i32', pointers);
  const [pointerRow, resultRow, ...valueRows] = [pointers, zeros(words), ...values].map((lanes) => {
    const row = code.allocate(lanes);
    code.store(lanes, row);
    return row;
  });
  const [header, end] = [code.newJoin([WORD]), code.newJoin()];
  code.jump(header, [zeros(WORD)]);
  const [offset] = code.enter(header);
  const pointer = code.load(POINTER, code.displace(pointerRow, code.binary('shl', offset, 1)));
  const updateLane = () => {
    const operands = valueRows.map((row) => code.load(WORD, code.displace(row, offset)));
    code.store(updateWord(pointer, operands), code.displace(resultRow, offset));
    return [];
  };
  code.either(code.compare('icmp ne', pointer, 0), [], updateLane, () => []);
  const next = code.binary('add', offset, 4);
  code.branch(
    code.compare('icmp ne', next, words.lanes * 4),
    () => code.jump(header, [next]),
    () => code.jump(end),
  );
  code.enter(end);
  return code.load(words, resultRow);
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

export function loadAtomically(code: Writer, pointer: Term): Term {
  return code.value(WORD, `load atomic i32, ${pointer.typed} monotonic, align 4`);
}

/** WGSL's atomics are relaxed, which LLVM calls monotonic. */
function updateAtomically(
  code: Writer,
  operation: AtomicOperation,
  isSigned: boolean,
  pointer: Term,
  operands: readonly Term[],
): Term {
  const modify = (name: string) =>
    code.value(WORD, `atomicrmw ${name} ${operandList([pointer, ...operands])} monotonic, align 4`);
  switch (operation) {
    case 'load':
      return loadAtomically(code, pointer);
    case 'store':
      code.line(`store atomic ${operands[0].typed}, ${pointer.typed} monotonic, align 4`);
      return zeros(WORD);
    case 'compareExchange': {
      const outcome = code.newName();
      code.line(`${outcome} = cmpxchg ${operandList([pointer, ...operands])} monotonic monotonic, align 4`);
      return code.value(WORD, `extractvalue { i32, i1 } ${outcome}, 0`);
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
