/** The op `double`, on scalars and vectors alike. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import { f64 } from '../../ir/types.ts';
import { areOneDouble, tabulate } from '../machine.ts';
import type { Frame } from './frame.ts';
import { floatExtreme, plainPrimitive } from './primitives.ts';
import type { Term } from './terms.ts';
import type { Writer } from './writer.ts';

export function double(frame: Frame, operation: OperationOf<'double'>): Term {
  const { code } = frame;
  const { gives } = operation.attribute;
  const result = compute(frame, operation);
  if (gives === 'all') return result;
  frame.doubles.set(operation, result);
  const bits = code.cast('bitcast', result, 'i64');
  return code.cast('trunc', gives === 'low' ? bits : code.binary('lshr', bits, 32), 'i32');
}

function compute(frame: Frame, { operands, attribute: { op } }: OperationOf<'double'>): Term {
  const { code } = frame;
  if (operands.length === 1) return code.cast('fpext', frame.term(operands[0]), 'double');
  const terms = tabulate(operands.length / 2, (at) => doubleOf(frame, operands[2 * at], operands[2 * at + 1]));
  if (op === 'convert') return code.cast('fptrunc', terms[0], 'float');
  if (op === 'min' || op === 'max') return floatExtreme(code, op, terms[0], terms[1]);
  const result = plainPrimitive(frame, op, f64, terms);
  if (!result) throw new Error(`no LLVM IR for ${op} on f64`);
  return result;
}

function doubleOf(frame: Frame, low: Value, high: Value): Term {
  const { code } = frame;
  const known = areOneDouble(low, high) ? frame.doubles.get(low) : undefined;
  if (known) return known;
  return code.cast('bitcast', joinWords(code, frame.term(low), frame.term(high)), 'double');
}

export function joinWords(code: Writer, low: Term, high: Term): Term {
  const [lower, upper] = [low, high].map((word) => code.cast('zext', word, 'i64'));
  return code.binary('or', lower, code.binary('shl', upper, 32));
}
