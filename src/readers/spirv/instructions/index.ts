/** Reads the instructions within a block. */
import { asOneBuiltin } from '../../../ir/checks.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { Type } from '../../../ir/types.ts';
import { voidType } from '../../../ir/types.ts';
import type { Instruction } from '../binary.ts';
import type { Definition } from '../definitions.ts';
import { isValue } from '../definitions.ts';
import type { Enumerant } from '../grammar.ts';
import { enumerant } from '../grammar.ts';
import { valueType } from '../types.ts';
import { arithmeticReaders } from './arithmetic.ts';
import { atomicEffects, atomicReaders } from './atomics.ts';
import { call } from './calls.ts';
import { compositeReaders } from './composites.ts';
import { conversionReaders } from './conversions.ts';
import { isDebugPrintf, readDebugPrintf } from './debug-printf.ts';
import type { EffectReaders, Emitter, ValueReader, ValueReaders } from './emitter.ts';
import { fragmentEffects, fragmentReaders } from './fragments.ts';
import { glslReaders } from './glsl.ts';
import { imageEffects, imageReaders, texelPointer } from './images.ts';
import { kernelEffects, kernelReaders } from './kernel.ts';
import { matrixReaders } from './matrices.ts';
import { accessChain, localVariable, memoryEffects, memoryReaders } from './memory.ts';
import { kernelImageEffects, kernelImageReaders, sampledImage } from './opencl/images.ts';
import { openClReaders } from './opencl/index.ts';
import { kernelVariable, pointerArithmeticReaders, pointerEffects, pointerReaders } from './pointers.ts';
import { subgroupReaders } from './subgroups.ts';

/** The words before an instruction's operands: the type and the id of its result, and what selects the operation. */
const RESULT_WORDS = 2;
const SPECIALISED_WORDS = 3;
const EXTENDED_WORDS = 4;

interface Tables {
  /** Those that `OpSpecConstantOp` may hold. */
  readonly pure: ValueReaders;
  readonly values: ValueReaders;
  readonly effects: EffectReaders;
  /** Instructions whose result may be a logical pointer. */
  readonly references: Readonly<Record<string, ((emitter: Emitter) => Definition) | undefined>>;
  readonly extended: ValueReaders;
}

function shaderTables(): Tables {
  const pure = { ...arithmeticReaders(), ...conversionReaders(), ...compositeReaders() };
  return {
    pure,
    values: {
      ...pure,
      ...matrixReaders(),
      ...memoryReaders(),
      ...atomicReaders(),
      ...subgroupReaders(),
      ...imageReaders(),
      ...fragmentReaders(),
      FunctionCall: call,
    },
    effects: { ...memoryEffects(), ...atomicEffects(), ...imageEffects(), ...fragmentEffects() },
    references: {
      Variable: localVariable,
      AccessChain: accessChain,
      InBoundsAccessChain: accessChain,
      ImageTexelPointer: texelPointer,
      CopyObject: (emitter) => emitter.definition(0),
    },
    extended: glslReaders(),
  };
}

function kernelTables(): Tables {
  const pure = { ...arithmeticReaders(), ...conversionReaders(), ...compositeReaders(), ...pointerArithmeticReaders() };
  return {
    pure,
    values: {
      ...pure,
      ...pointerReaders(),
      ...atomicReaders(),
      ...kernelReaders(),
      ...kernelImageReaders(),
    },
    effects: { ...pointerEffects(), ...atomicEffects(), ...kernelEffects(), ...kernelImageEffects() },
    references: { Variable: kernelVariable, SampledImage: sampledImage },
    extended: openClReaders(),
  };
}

let forShaders: Tables | undefined;
let forKernels: Tables | undefined;

/** Made on first use, so that a program that reads no SPIR-V does not pay for them. */
function readers({ globals }: Emitter): Tables {
  return globals.isKernel ? (forKernels ??= kernelTables()) : (forShaders ??= shaderTables());
}

export function readInstruction(emitter: Emitter, instruction: Instruction): void {
  if (instruction.name === 'ExtInst' && isDebugPrintf(emitter.globals, instruction)) {
    emitter.standAt(instruction, EXTENDED_WORDS);
    readDebugPrintf(emitter);
    return emitter.scope.define(instruction, instruction.word(1));
  }
  const effect = readers(emitter).effects[instruction.name];
  emitter.standAt(instruction, effect ? 0 : RESULT_WORDS);
  if (effect) return effect(emitter);
  const reference = readers(emitter).references[instruction.name];
  const result = reference ? checkedReference(emitter, reference(emitter)) : readValue(emitter, instruction);
  const id = instruction.word(1);
  // clang names its temporaries, as `add` and `arrayidx`, which would only mislead.
  if (result.kind === 'operation' && !emitter.globals.isKernel) result.name ??= emitter.globals.annotations.of(id).name;
  emitter.scope.define(instruction, id, isValue(result) && result.type === voidType ? undefined : result);
}

/** The operation that an `OpSpecConstantOp` holds. */
export function readSpecialisedOperation(emitter: Emitter, type: Type): Value {
  const { instruction } = emitter;
  const { name, operandCount } = enumerant('Op', instruction.word(2));
  const operation = { name, operandCount: operandCount && operandCount - RESULT_WORDS };
  return checkedValue(emitter, selected(emitter, readers(emitter).pure, operation, SPECIALISED_WORDS), type);
}

function selected(
  emitter: Emitter,
  table: ValueReaders,
  { name, operandCount }: Enumerant,
  start: number,
): ValueReader {
  const { instruction } = emitter;
  instruction.expectLength(operandCount, start);
  emitter.standAt(instruction, start);
  return table[name] ?? instruction.refuse(`the operation ${name}`);
}

function extendedReader(emitter: Emitter, instruction: Instruction): ValueReader {
  if (!emitter.globals.instructionSets.has(instruction.word(2)))
    emitter.fail('the set of instructions is not imported');
  const operation = enumerant(emitter.globals.isKernel ? 'OpenCl' : 'Glsl', instruction.word(3));
  const read = selected(emitter, readers(emitter).extended, operation, EXTENDED_WORDS);
  // These take literals, and compute nothing.
  return /^(vload|vstore|printf|prefetch)/.test(operation.name) ? read : builtinReader(operation.name, read);
}

function builtinReader(name: string, read: ValueReader): ValueReader {
  return (emitter, type) => {
    const given = emitter.wordsFrom(0).map((id) => emitter.scope.find(emitter.instruction, id));
    const numbers = given.filter(isValue).filter((value) => value.type.kind !== 'pointer');
    return asOneBuiltin(name, numbers, () => read(emitter, type));
  };
}

function readValue(emitter: Emitter, instruction: Instruction): Value {
  const { name } = instruction;
  const reader = name === 'ExtInst' ? extendedReader(emitter, instruction) : readers(emitter).values[name];
  if (!reader) return instruction.refuse('within a block, this instruction');
  const declared = emitter.globals.types.at(instruction, 0, 'data', 'handle', 'void');
  return checkedValue(
    emitter,
    name === 'FMod' ? builtinReader(name, reader) : reader,
    valueType(declared, instruction),
  );
}

function checkedValue(emitter: Emitter, reader: ValueReader, type: Type): Value {
  const value = reader(emitter, type);
  emitter.expect(value.type, type);
  return value;
}

/** A pointer keeps the layout and the address space of its base, so only the type of its target is compared. */
function checkedReference(emitter: Emitter, result: Definition): Definition {
  const declared = emitter.globals.types.at(emitter.instruction, 0, 'pointer', 'data', 'handle');
  if (!isValue(result)) return result;
  const { type } = result;
  if (declared.kind !== 'pointer') emitter.expect(type, declared.type);
  else emitter.expect(type.kind === 'pointer' ? type.layout.type : type, declared.pointee.type);
  return result;
}
