/** A kernel's function, before it is read. */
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
