import type { Annotations } from '../annotations.ts';
import type { Instruction } from '../binary.ts';
import type { FunctionSource } from '../call-graph.ts';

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
