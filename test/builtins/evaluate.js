/** Runs an expansion with the op table's own evaluations, so that a test needs no back end. */
import { expandBuiltin } from '../../src/builtins/index.ts';
import { decodeFloat, encode } from '../../src/ir/bits.ts';
import { Builder } from '../../src/ir/builder.ts';
import { Block, isOp, Parameter } from '../../src/ir/nodes.ts';
import { OPS } from '../../src/ir/ops/index.ts';
import { f32, scalarOf } from '../../src/ir/types.ts';

/** Fuses every product into the sum or difference that uses it, which is the most that a later pass may do. */
class FusingBuilder extends Builder {
  emit(op, type, operands, attribute) {
    if (type !== f32 || (op !== 'add' && op !== 'sub')) return super.emit(op, type, operands, attribute);
    const signed = (value) => (op === 'sub' ? this.apply('neg', value) : value);
    const [a, b] = operands;
    if (isOp(a, 'mul')) return this.apply('fma', ...a.operands, signed(b));
    if (isOp(b, 'mul')) return this.apply('fma', signed(b.operands[0]), b.operands[1], a);
    return super.emit(op, type, operands, attribute);
  }
}

export const MODES = ['unfused', 'fused'];

/** Turns the straight code that `build(builder, parameters)` emits into a function from bits to bits. */
export function compileBits(types, build, mode = 'unfused') {
  const block = new Block();
  const parameters = types.map((type) => new Parameter(type));
  const results = build(mode === 'fused' ? new FusingBuilder(block) : new Builder(block), parameters);
  const slots = new Map([...parameters, ...block.nodes].map((value, index) => [value, index]));
  const registers = Array(slots.size).fill(0);
  const slotOf = (value) => slots.get(value) ?? registers.push(value.bits) - 1;
  const steps = block.nodes.map(({ op, type, operands }) => {
    const operandTypes = operands.map((operand) => operand.type);
    if (!OPS[op].accepts(operandTypes, type)) throw new Error(`${op} has operands of the wrong types`);
    return { evaluate: OPS[op].evaluate(operandTypes[0], type), sources: operands.map(slotOf) };
  });
  const resultSlots = results.map(slotOf);
  return (...inputs) => {
    inputs.forEach((bits, index) => (registers[index] = bits));
    steps.forEach(({ evaluate, sources: [a, b, c] }, index) => {
      registers[inputs.length + index] = evaluate(registers[a], registers[b], registers[c]);
    });
    return resultSlots.map((slot) => registers[slot]);
  };
}

const scalarCount = (type) => (type.kind === 'scalar' ? 1 : type.count * scalarCount(type.element));

/**
 * A builtin as a JavaScript function, on a number for each scalar and a flat array for anything else.
 * A constant in place of an operand's type is handed to the expansion, and left out of the function's arguments.
 */
export function builtin(op, operands, type, mode) {
  const variable = operands.filter((operand) => operand.kind !== 'constant');
  const scalars = variable.flatMap((operand) => Array(scalarCount(operand)).fill(scalarOf(operand)));
  const operandTypes = operands.map((operand) => (operand.kind === 'constant' ? operand.type : operand));
  const result = scalarOf(type);
  const build = (builder, parameters) => {
    const rest = [...parameters];
    const lists = operands.map((each) => (each.kind === 'constant' ? [each] : rest.splice(0, scalarCount(each))));
    const values = expandBuiltin(builder, op, lists, operandTypes, type);
    if (values.some((value) => value.type !== result)) throw new Error(`${op} gives the wrong type`);
    return values;
  };
  const run = compileBits(scalars, build, mode);
  return (...values) => {
    const bits = run(...values.flat().map((value, index) => encode(scalars[index], value)));
    const numbers = result.family === 'float' ? bits.map((each) => decodeFloat(result, each)) : bits;
    return type.kind === 'scalar' ? numbers[0] : numbers;
  };
}

/** The spacing of floats with this many fraction bits and this least normal exponent, at `value`. */
export function ulp(value, fractionBits = 23, leastExponent = -126) {
  return 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), leastExponent) - fractionBits);
}

/** A fraction that is spread evenly over [0, 1) as the index counts up, and has no short period. */
export const scatter = (index) => (index * 0.6180339887498949) % 1;
