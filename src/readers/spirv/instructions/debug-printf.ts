/** NonSemantic.DebugPrintf, which is GLSL's `debugPrintfEXT`. Each call prints a line. */
import type { Value } from '../../../ir/nodes.ts';
import { BOOL, isOf } from '../../../ir/ops/definition.ts';
import type { Conversion } from '../../../ir/print-format.ts';
import { parseFormat, printsFloat, toByteText } from '../../../ir/print-format.ts';
import { bool, scalarOf, typeName, u32 } from '../../../ir/types.ts';
import type { Instruction } from '../binary.ts';
import type { Globals } from '../definitions.ts';
import type { Emitter } from './emitter.ts';
import { argumentAt, checkArgument } from './printf.ts';

const DEBUG_PRINTF = 1;

export function isDebugPrintf({ instructionSets, isKernel }: Globals, instruction: Instruction): boolean {
  if (isKernel || instructionSets.get(instruction.word(2)) !== 'NonSemantic.DebugPrintf') return false;
  return instruction.word(3) === DEBUG_PRINTF;
}

function readArgument(emitter: Emitter, conversion: Conversion, operand: number): Value {
  const { specifier, bits } = conversion;
  if ('sp'.includes(specifier)) emitter.fail(`a shader has nothing that %${specifier} can print`);
  const given = argumentAt(emitter, conversion, operand);
  const value = isOf(given.type, BOOL) ? emitter.convert(given, u32) : given;
  checkArgument(emitter, conversion, operand, value);
  if (!printsFloat(conversion) && scalarOf(value.type).bits > bits)
    emitter.fail(`conversion ${operand} of printf needs %l${specifier} to print ${typeName(value.type)}`);
  return value;
}

/** The emitter stands at the format. */
export function readDebugPrintf(emitter: Emitter): void {
  const text = emitter.globals.strings.get(emitter.word(0))?.string(1) ?? emitter.fail('the format must be a string');
  // Some versions of glslang overwrite the bytes that follow one outside ASCII, and conversions with them.
  if (text.includes('\ufffd')) emitter.fail('the format is not UTF-8; with this version of glslang, keep it to ASCII');
  const format = toByteText(text);
  const values = parseFormat(format, (problem) => emitter.fail(`in printf's format, ${problem}`))
    .filter((piece) => typeof piece !== 'string')
    .map((conversion, index) => readArgument(emitter, conversion, index + 1));
  emitter.globals.prints = true;
  const message = { format: format.endsWith('\n') ? format : `${format}\n`, strings: [], separator: ', ' };
  emitter.emit('print', bool, values, message);
}
