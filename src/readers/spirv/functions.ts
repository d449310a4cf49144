/** Reads functions. */
import { naturalLayout } from '../../ir/layout.ts';
import type { Value } from '../../ir/nodes.ts';
import { Func, Parameter } from '../../ir/nodes.ts';
import type { AddressSpace, Type } from '../../ir/types.ts';
import { pointer, voidType } from '../../ir/types.ts';
import type { Instruction } from './binary.ts';
import type { SpirvBlock } from './blocks.ts';
import { readBlocks } from './blocks.ts';
import type { FunctionSource } from './call-graph.ts';
import { writtenRoots } from './call-graph.ts';
import { structurise } from './control/index.ts';
import type { Globals } from './definitions.ts';
import { Scope } from './definitions.ts';
import { privateCopy } from './instructions/addresses.ts';
import { temporary } from './instructions/composites.ts';
import { Emitter } from './instructions/emitter.ts';
import { readInstruction } from './instructions/index.ts';
import { valueType } from './types.ts';

/** What an entry point does before its function's first instruction, and wherever that returns. */
export interface Frame {
  enter(emitter: Emitter): void;
  leave(emitter: Emitter): void;
}

const PARAMETER_SPACES: Readonly<Record<string, AddressSpace | undefined>> = {
  Function: 'function',
  Private: 'private',
  Workgroup: 'workgroup',
};

/**
 * glslang passes every argument through a variable. A pointer to one that the function never writes becomes a plain
 * value, as in the source: unless it is marked `Aliased`, nothing else may write to it during the call either.
 */
function parameterType(globals: Globals, instruction: Instruction, written: ReadonlySet<number>): Type {
  const declared = globals.types.at(instruction, 0, 'data', 'handle', 'pointer');
  if (declared.kind !== 'pointer') return valueType(declared, instruction);
  const { storage, pointee } = declared;
  if (pointee.kind === 'handle') return pointee.type;
  const space = PARAMETER_SPACES[storage] ?? instruction.refuse(`a parameter that points into ${storage}`);
  const [id, type] = [instruction.word(1), valueType(pointee, instruction)];
  const isInput = space === 'function' && !written.has(id) && !globals.annotations.of(id).has('Aliased');
  return isInput ? type : pointer(space, naturalLayout(type));
}

function declareFunction(globals: Globals, source: FunctionSource, name: string): Func {
  const { header } = source;
  const { annotations, functions, types } = globals;
  const signature = types.at(header, 3, 'function');
  const matches = (instruction: Instruction, index: number) =>
    types.at(instruction, 0, 'data', 'handle', 'pointer') === signature.parameters[index];
  const result = types.at(header, 0, 'void', 'data');
  if (
    result !== signature.result ||
    source.parameters.length !== signature.parameters.length ||
    !source.parameters.every(matches)
  )
    header.fail("the parameters and the result are not those of the function's type");
  const takesPointer = (callee: number, index: number) =>
    functions.get(callee)?.parameters.at(index)?.type.kind === 'pointer';
  const written = source.parameters.length > 0 ? writtenRoots(source, takesPointer) : new Set<number>();
  const parameters = source.parameters.map(
    (instruction) =>
      new Parameter(parameterType(globals, instruction, written), annotations.of(instruction.word(1)).name),
  );
  const func = new Func(name, parameters, result.type === voidType ? [] : [valueType(result, header)]);
  // llvm-spirv gives a line only to the instructions within.
  func.span = header.span ?? (globals.isKernel ? source.body.find(({ span }) => span)?.span : undefined);
  return func;
}

/** A kernel's function gets a struct by value as a pointer to the caller's, and makes its own copy to write to. */
function received(emitter: Emitter, instruction: Instruction, parameter: Parameter): Value {
  const { annotations, types } = emitter.globals;
  const id = instruction.word(1);
  if (!annotations.of(id).has('ByVal') || annotations.of(id).has('NonWritable')) return parameter;
  return privateCopy(emitter, parameter, types.targetOf(instruction, id).pointee.layout, parameter.name);
}

function defineParameter(emitter: Emitter, instruction: Instruction, parameter: Parameter): void {
  emitter.standAt(instruction, 0);
  const declared = emitter.globals.types.at(instruction, 0, 'data', 'handle', 'pointer');
  const becameValue =
    declared.kind === 'pointer' && parameter.type === declared.pointee.type && parameter.type.kind !== 'handle';
  const value = becameValue ? temporary(emitter, parameter.type, parameter) : received(emitter, instruction, parameter);
  if (value.kind === 'operation') value.name = parameter.name;
  emitter.scope.define(instruction, instruction.word(1), value);
}

function finishBlock(emitter: Emitter, { last, selectorType }: SpirvBlock, func: Func, frame: Frame | undefined): void {
  emitter.standAt(last, 0);
  if (selectorType) emitter.typed(0, selectorType);
  if (last.name === 'Kill' || last.name === 'TerminateInvocation') emitter.perform('discard', [], 'terminate');
  if (last.name !== 'Return') return;
  if (func.resultTypes.length > 0) last.fail(`'${func.name}' must return a value`);
  frame?.leave(emitter);
}

export function readFunction(globals: Globals, source: FunctionSource, name: string, frame?: Frame): Func {
  const func = declareFunction(globals, source, name);
  const scope = new Scope(globals.scope);
  const emitter = new Emitter(func.body, globals, scope, source.header);
  source.parameters.forEach((instruction, index) => defineParameter(emitter, instruction, func.parameters[index]));
  frame?.enter(emitter);
  structurise(func, emitter, readBlocks(globals, source), {
    emit(block, phis) {
      block.phiInstructions.forEach((instruction, index) =>
        scope.define(instruction, instruction.word(1), phis[index]),
      );
      for (const instruction of block.instructions) readInstruction(emitter, instruction);
      finishBlock(emitter, block, func, frame);
    },
    valueOf: (id, { last }) => scope.data(last, id),
    fail: (message, { last }, span, code) => last.fail(message, code, span),
  });
  return func;
}
