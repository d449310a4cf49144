/** Primitives on scalars. */
import type { Operation } from '../../ir/nodes.ts';
import type { ScalarType } from '../../ir/types.ts';
import { bool, f32, i32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { supportedScalar } from '../machine.ts';
import type { Assembler, Input } from './assembler.ts';
import { scalarInstruction } from './direct.ts';
import type { Frame } from './frame.ts';
import { F32, F32X4, I32, I64 } from './instructions.ts';
import type { Local } from './locals.ts';
import { fusedForm } from './vectors.ts';

export function scalarPrimitive(frame: Frame, operation: Operation): Input {
  const { code } = frame;
  const { op, operands } = operation;
  const type = supportedScalar(operands[0].type);
  const result = supportedScalar(operation.type);
  const a = frame.scalar(operands[0]);
  const b = operands.length > 1 ? frame.scalar(operands[1]) : undefined;
  const direct = scalarInstruction(op, type);
  if (direct) return code.apply(direct, a, b);
  switch (op) {
    case 'div':
    case 'rem':
      return divide(frame, operation);
    case 'mulHigh': {
      const extend = type === i32 ? I64.extendS : I64.extendU;
      const [wideA, wideB] = operands.map((operand) => code.apply(extend, frame.scalar(operand)));
      return code.apply(I64.upperHalf, code.apply(I64.mul, wideA, wideB));
    }
    case 'divHigh': {
      const divisor = code.apply(I64.extendU, integerExtreme(code, 'max', type, frame.scalar(operands[1]), 1));
      return code.apply(I64.wrap, code.apply(I64.divU, code.apply(I64.toUpperHalf, a), divisor));
    }
    case 'fma': {
      const { instruction, terms } = fusedForm(operation);
      const [x, y, z] = terms.map((term) => frame.broadcast(term));
      return frame.fromBroadcast(code.apply(instruction, x, y, z), f32);
    }
    case 'neg':
      return code.apply(I32.sub, 0, a);
    case 'abs':
      return type === i32 ? integerExtreme(code, 'max', i32, a, code.apply(I32.sub, 0, a)) : a;
    case 'min':
    case 'max': {
      if (type !== f32) return integerExtreme(code, op, type, a, frame.scalar(operands[1]));
      // A float `select` is a branch, and `f32.min` has other rules for NaN and zero.
      const [x, y] = operands.map((operand) => frame.broadcast(operand));
      return frame.fromBroadcast(code.apply(op === 'min' ? F32X4.pmin : F32X4.pmax, x, y), f32);
    }
    case 'not':
      return type === bool ? code.apply(I32.eqz, a) : code.apply(I32.xor, a, -1);
    case 'select':
      return code.apply(
        result === f32 ? F32.select : I32.select,
        frame.scalar(operands[1]),
        frame.scalar(operands[2]),
        a,
      );
    case 'convert':
    case 'convertInRange':
      return convert(code, a, type, result);
    case 'bitcast':
      return reinterpret(frame, a, type, result);
    default:
      throw new Error(`no WebAssembly for ${op} on ${type.name}`);
  }
}

export function integerExtreme(code: Assembler, op: 'min' | 'max', type: ScalarType, a: Input, b: Input): Local {
  const less = code.apply(type === i32 ? I32.ltS : I32.ltU, a, b);
  return op === 'min' ? code.apply(I32.select, a, b, less) : code.apply(I32.select, b, a, less);
}

/** Where WebAssembly would trap, dividing by one instead gives the defined result. */
function divide(frame: Frame, { op, type, operands }: Operation): Local {
  const { code } = frame;
  const [a, b] = operands.map((operand) => frame.scalar(operand));
  const instruction = type === i32 ? (op === 'div' ? I32.divS : I32.remS) : op === 'div' ? I32.divU : I32.remU;
  if (operands[1].kind === 'constant' && operands[1].value > 0) return code.apply(instruction, a, b);
  let traps = code.apply(I32.eqz, b);
  if (instruction === I32.divS) {
    const overflows = code.apply(I32.and, code.apply(I32.eq, a, -(2 ** 31)), code.apply(I32.eq, b, -1));
    traps = code.apply(I32.or, traps, overflows);
  }
  return code.apply(instruction, a, code.apply(I32.select, 1, b, traps));
}

function convert(code: Assembler, value: Input, from: ScalarType, to: ScalarType): Input {
  if (to === bool) return code.apply(from === f32 ? F32.ne : I32.ne, value, constant(from, 0));
  if ((from === f32) === (to === f32)) return value;
  if (to === f32) return code.apply(from === i32 ? F32.convertS : F32.convertU, value);
  return code.apply(to === i32 ? I32.truncSatS : I32.truncSatU, value);
}

function reinterpret(frame: Frame, value: Input, from: ScalarType, to: ScalarType): Input {
  if ((from === f32) === (to === f32)) return value;
  const lanes = frame.broadcasts.get(value);
  if (lanes) return frame.fromBroadcast(lanes, to);
  return frame.code.apply(to === f32 ? F32.reinterpret : I32.reinterpret, value);
}
