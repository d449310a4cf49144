/** A kernel's function, before it is read. */
import type { Annotations } from '../annotations.ts';
import type { Instruction } from '../binary.ts';
import type { FunctionSource } from '../call-graph.ts';

/** llvm-spirv makes an entry point a function that only hands its parameters on to the kernel proper. */
export function kernelSource(entryPoint: Instruction, sources: ReadonlyMap<number, FunctionSource>): FunctionSource {
  const source = sources.get(entryPoint.word(1)) ?? entryPoint.fail("the entry point's function is missing");
  const [, call, end] = source.body;
  if (source.body.length !== 4 || call.name !== 'FunctionCall' || end.name !== 'Return') return source;
  const callee = sources.get(call.word(2));
  const isSame = call.wordsFrom(3).join() === source.parameters.map((parameter) => parameter.word(1)).join();
  // Only the translator's own has no line.
  return callee && isSame && !call.span && callee.header.word(3) === source.header.word(3) ? callee : source;
}

/**
 * Marks each struct that a kernel takes by value and only reads. It needs no private copy, so what is read from it
 * stays uniform. Nothing else can change it meanwhile, since no argument of a kernel points into private memory.
 */
export function markUnwrittenStructs({ parameters, body }: FunctionSource, annotations: Annotations): void {
  for (const parameter of parameters) {
    const annotation = annotations.of(parameter.word(1));
    if (annotation.has('ByVal') && isOnlyRead(parameter.word(1), body)) annotation.decorations.set('NonWritable', 0);
  }
}

/** A literal that happens to equal an id counts as a use, which only costs the copy. */
function isOnlyRead(root: number, body: readonly Instruction[]): boolean {
  const pointers = new Set([root]);
  const derives = ({ name }: Instruction) => name === 'Bitcast' || name.endsWith('AccessChain');
  for (const step of body) if (derives(step) && pointers.has(step.word(2))) pointers.add(step.word(1));
  return body.every((instruction) => {
    if (instruction.name === 'Load') return true;
    if (instruction.name.startsWith('CopyMemory')) return !pointers.has(instruction.word(0));
    if (derives(instruction) && pointers.has(instruction.word(1))) return true;
    return !instruction.wordsFrom(0).some((id) => pointers.has(id));
  });
}
