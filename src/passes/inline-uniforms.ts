import { bitsRead, uniformKey, uniformSourceOf } from '../analysis/dispatch-facts.ts';
import type { InlinedUniforms } from '../analysis/uniforms.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Kernel } from '../ir/module.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { scalarOf } from '../ir/types.ts';
import { constantFromBits } from '../ir/values.ts';
import { functionsOf } from '../ir/walk.ts';
import { rebuild } from './rebuild.ts';

/** Makes constants of the given uniforms, bit for bit, and folds what follows from them. */
export function inlineUniforms(kernel: Kernel, uniforms: InlinedUniforms): void {
  const words = new Map(uniforms.map(({ source, value }) => [uniformKey(source), value]));
  for (const func of functionsOf(kernel)) rebuild(func, (builder) => new UniformInliner(builder, words));
}

class UniformInliner extends Copier {
  private readonly words: ReadonlyMap<string, number>;

  constructor(builder: Builder, words: ReadonlyMap<string, number>) {
    super(builder);
    this.words = words;
  }

  /** It looks at the copy, so that a read whose index has just become a constant is inlined too. */
  protected override copyOperation(operation: Operation): Value {
    const copy = super.copyOperation(operation);
    const source = uniformSourceOf(copy);
    const word = source && this.words.get(uniformKey(source));
    if (word === undefined || copy.kind !== 'operation') return copy;
    const offset = copy.operands.at(1);
    return constantFromBits(scalarOf(copy.type), bitsRead(copy, offset?.kind === 'constant' ? offset.value : 0, word));
  }
}
