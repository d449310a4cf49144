/** A module's functions before they are read: their order, and which of their parameters they write. */
import { inDependencyOrder } from '../../base/dependency-order.ts';
import type { Instruction } from './binary.ts';

export interface FunctionSource {
  readonly id: number;
  readonly header: Instruction;
  readonly parameters: readonly Instruction[];
  /** From the first label to `OpFunctionEnd`. */
  readonly body: readonly Instruction[];
}

/** `instructions` start at the first `OpFunction`. */
export function splitFunctions(instructions: readonly Instruction[]): Map<number, FunctionSource> {
  const functions = new Map<number, FunctionSource>();
  let open: { id: number; header: Instruction; parameters: Instruction[]; body: Instruction[] } | undefined;
  for (const instruction of instructions) {
    const { name } = instruction;
    if ((name === 'Function') !== !open)
      instruction.fail(open ? 'the function before this one has no end' : 'this must stand in or before the functions');
    if (!open) open = { id: instruction.word(1), header: instruction, parameters: [], body: [] };
    else (name === 'FunctionParameter' && open.body.length === 0 ? open.parameters : open.body).push(instruction);
    if (name !== 'FunctionEnd') continue;
    if (functions.has(open.id)) open.header.fail(`%${open.id} is defined twice`);
    functions.set(open.id, open);
    open = undefined;
  }
  if (open) instructions[instructions.length - 1].fail('the module ends inside a function');
  return functions;
}

export function calleesFirst(
  functions: ReadonlyMap<number, FunctionSource>,
  nameOf: (id: number) => string,
): FunctionSource[] {
  return inDependencyOrder<FunctionSource, Instruction>(functions.values(), {
    usesIn: ({ body }) => body.filter(({ name }) => name === 'FunctionCall'),
    targetOf: (call) => functions.get(call.word(2)) ?? call.fail(`%${call.word(2)} is not a function`),
    refuseCycle: (call, [callee]) =>
      call.fail(`a function cannot call itself, directly or through others, as '${nameOf(callee.id)}' does`),
  });
}

/** The ids of the pointers that an instruction may write through. */
function writtenBy(instruction: Instruction, takesPointer: (callee: number, index: number) => boolean): number[] {
  const { name } = instruction;
  if (name === 'Store' || name === 'CopyMemory') return [instruction.word(0)];
  if (name === 'ExtInst') return instruction.wordsFrom(4);
  if (name !== 'FunctionCall') return [];
  return instruction.wordsFrom(3).filter((_, index) => takesPointer(instruction.word(2), index));
}

/** The ids of the variables and parameters that a function may write to. */
export function writtenRoots(
  { body }: FunctionSource,
  takesPointer: (callee: number, index: number) => boolean,
): Set<number> {
  const bases = new Map<number, number>();
  for (const instruction of body) {
    const { name } = instruction;
    if (name === 'CopyObject' || name.endsWith('AccessChain')) bases.set(instruction.word(1), instruction.word(2));
  }
  const written = new Set(body.flatMap((instruction) => writtenBy(instruction, takesPointer)));
  // The loop also visits what it adds.
  for (const id of written) written.add(bases.get(id) ?? id);
  return written;
}
