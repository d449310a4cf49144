/** OpenCL's `printf`. Its strings are found now, so that a record holds only numbers. */
import type { Value } from '../../../ir/nodes.ts';
import { FLOAT, INTEGER, isOf, lengthOf } from '../../../ir/ops/definition.ts';
import type { Conversion } from '../../../ir/print-format.ts';
import { parseFormat, printsFloat } from '../../../ir/print-format.ts';
import { bool, partCount, typeName, u32, u8 } from '../../../ir/types.ts';
import type { Constant, Variable } from '../../../ir/values.ts';
import { constant, zero } from '../../../ir/values.ts';
import { addressAt } from './addresses.ts';
import type { Emitter, ValueReader } from './emitter.ts';

/** What `%s` prints for a pointer that is not to the start of a constant string. OpenCL leaves that undefined. */
const NOT_A_LITERAL = '(not a literal)';

/** The text from `start` bytes into a variable up to its first zero, if the variable is a string that long. */
function textIn(variable: Variable, start: number): string | undefined {
  if (variable.type.kind !== 'pointer' || variable.type.space !== 'private') return undefined;
  const initializer = variable.initializer ?? zero(variable.type.layout.type);
  if (initializer.kind !== 'composite') return undefined;
  const { type } = initializer;
  if (type.kind !== 'array' || type.element !== u8 || start < 0 || start >= partCount(type)) return undefined;
  let text = '';
  for (let at = start; at < partCount(type); at++) {
    const { value } = initializer.part(at) as Constant;
    if (value === 0) break;
    text += String.fromCharCode(value);
  }
  return text;
}

function literalAt({ globals }: Emitter, address: Value): string | undefined {
  if (address.kind !== 'constant') return undefined;
  for (const [start, variable] of globals.addressed) {
    const text = textIn(variable, Number(BigInt(address.bits) - BigInt(start.bits)));
    if (text !== undefined) return text;
  }
  return undefined;
}

/** Adds to `strings` what the pointer may point to, and gives the index of that which it does. */
function chooseString(emitter: Emitter, address: Value, strings: string[]): Value {
  const add = (text: string) => constant(u32, strings.push(text) - 1);
  const literal = literalAt(emitter, address);
  if (literal !== undefined) return add(literal);
  let chosen: Value = add(NOT_A_LITERAL);
  for (const [start, variable] of emitter.globals.addressed) {
    const text = textIn(variable, 0);
    if (text !== undefined) chosen = emitter.select(emitter.compare('eq', address, start), add(text), chosen);
  }
  return chosen;
}

export function argumentAt(emitter: Emitter, { specifier }: Conversion, operand: number): Value {
  if (operand >= emitter.operandCount) emitter.fail(`printf has no argument for conversion ${operand}, %${specifier}`);
  return emitter.value(operand);
}

export function checkArgument(emitter: Emitter, conversion: Conversion, operand: number, value: Value): void {
  const { specifier, count } = conversion;
  const fits = isOf(value.type, printsFloat(conversion) ? FLOAT : INTEGER) && lengthOf(value.type) === count;
  if (!fits || (specifier === 's' && value.type !== emitter.globals.types.address)) {
    const spelt = `%${count > 1 ? `v${count}` : ''}${specifier}`;
    emitter.fail(`conversion ${operand} of printf, ${spelt}, cannot print ${typeName(value.type)}`);
  }
}

function readArgument(emitter: Emitter, conversion: Conversion, operand: number, strings: string[]): Value {
  const value = argumentAt(emitter, conversion, operand);
  checkArgument(emitter, conversion, operand, value);
  return conversion.specifier === 's' ? chooseString(emitter, value, strings) : value;
}

export const readPrintf: ValueReader = (emitter, type) => {
  const format = literalAt(emitter, addressAt(emitter, 0)) ?? emitter.fail("printf's format must be a constant string");
  const pieces = parseFormat(format, (problem) => emitter.fail(`in printf's format, ${problem}`));
  const strings: string[] = [];
  const values = pieces
    .filter((piece) => typeof piece !== 'string')
    .map((conversion, index) => readArgument(emitter, conversion, index + 1, strings));
  emitter.globals.prints = true;
  const hadRoom = emitter.emit('print', bool, values, { format, strings });
  return emitter.select(hadRoom, constant(emitter.scalarIn(type, INTEGER), 0), -1);
};
