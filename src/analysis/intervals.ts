/** Ranges of any scalar of up to 32 bits, which are exact where the operands are. */
import { integerLimits } from '../ir/bits.ts';
import type { Operation } from '../ir/nodes.ts';
import type { OpName } from '../ir/ops/index.ts';
import { OPS } from '../ir/ops/index.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { bool, isFloat } from '../ir/types.ts';
import type { Range, RangeOf } from './ranges.ts';
import { isPoint, isWord, point, rangeOfOperation, wrappedInto } from './ranges.ts';

const UNBOUNDED: Range = { least: -Infinity, greatest: Infinity };
const EITHER: Range = { least: 0, greatest: 1 };

export function hasRanges(type: Type): type is ScalarType {
  return type.kind === 'scalar' && type.bits <= 32;
}

/** Everything that the type can hold. A range bounds `Bits`, so a float's is one of encodings. */
export function anyOf(type: Type): Range {
  if (!hasRanges(type)) return UNBOUNDED;
  if (type === bool) return EITHER;
  const [least, greatest] = integerLimits(type);
  return { least, greatest };
}

/** What a range of whole numbers wraps to in `type`. */
export function wrapped(type: Type, range: Range): Range {
  return wrappedInto(anyOf(type), range);
}

/** For an instruction that depends on nothing but its operands. */
export function rangeOfResult(operation: Operation, rangeOf: RangeOf): Range {
  const { op, type, operands } = operation;
  const { evaluate } = OPS[op];
  if (evaluate) {
    const from = operands[0].type;
    if (!hasRanges(from) || !hasRanges(type)) return anyOf(type);
    const ranges = operands.map(rangeOf);
    const [a, b = a, c = a] = ranges;
    if (ranges.every(isPoint)) return point(Number(evaluate(from, type)(a.least, b.least, c.least)));
    if (op === 'select' && isPoint(a)) return a.least ? b : c;
    if (type === bool && !isFloat(from)) return truth(op, a, b);
  }
  return (isWord(type) && rangeOfOperation(operation, rangeOf)) || anyOf(type);
}

function truth(op: OpName, a: Range, b: Range): Range {
  const decided = (always: boolean, never: boolean) => ({ least: always ? 1 : 0, greatest: never ? 0 : 1 });
  const apart = a.greatest < b.least || b.greatest < a.least;
  switch (op) {
    case 'and':
      return decided(false, a.greatest === 0 || b.greatest === 0);
    case 'or':
      return decided(a.least === 1 || b.least === 1, false);
    case 'eq':
      return decided(false, apart);
    case 'ne':
      return decided(apart, false);
    case 'lt':
      return decided(a.greatest < b.least, a.least >= b.greatest);
    case 'le':
      return decided(a.greatest <= b.least, a.least > b.greatest);
    case 'gt':
      return truth('lt', b, a);
    case 'ge':
      return truth('le', b, a);
    default:
      return EITHER;
  }
}
