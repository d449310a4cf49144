import { readBits } from '../../../ir/bits.ts';
import type { Layout } from '../../../ir/layout.ts';
import { partLayout } from '../../../ir/layout.ts';
import type { Operation, Value } from '../../../ir/nodes.ts';
import { partCount } from '../../../ir/types.ts';
import type { Literal } from '../../../ir/values.ts';
import { Composite, constantFromBits } from '../../../ir/values.ts';

/** The bytes of a uniform buffer, of which only some may have been given. */
export interface GivenUniform {
  readonly view: DataView;
  readonly has: (offset: number, size: number) => boolean;
}

interface Place {
  readonly uniform: GivenUniform;
  readonly offset: number;
  readonly layout: Layout;
}

/** Follows pointers into the given uniforms, and the parts of values that were loaded from them. */
export class GivenValues {
  readonly #places = new Map<Value, Place>();

  constructor(given: ReadonlyMap<Value, GivenUniform>) {
    for (const [variable, uniform] of given)
      if (variable.type.kind === 'pointer')
        this.#places.set(variable, { uniform, offset: 0, layout: variable.type.layout });
  }

  /** What the instruction gives, if all of that was given. It must be shown each instruction in turn. */
  follow(operation: Operation): Literal | undefined {
    const { op, operands } = operation;
    if (op !== 'access' && op !== 'extract' && op !== 'load') return undefined;
    const whole = this.#places.get(operands[0]);
    const place = whole && op !== 'load' ? partOf(whole, operands[1]) : whole;
    if (!place) return undefined;
    this.#places.set(operation, place);
    return op === 'access' ? undefined : literalAt(place.uniform, place.offset, place.layout);
  }
}

function partOf({ uniform, offset, layout }: Place, index: Value): Place | undefined {
  if (index.kind !== 'constant' || index.value < 0 || index.value >= partCount(layout.type)) return undefined;
  const part = partLayout(layout, index.value);
  return { uniform, offset: offset + part.offset, layout: part.layout };
}

function literalAt(uniform: GivenUniform, offset: number, layout: Layout): Literal | undefined {
  if (layout.kind === 'scalar') {
    if (!uniform.has(offset, layout.size)) return undefined;
    return constantFromBits(layout.type, readBits(uniform.view, offset, layout.type));
  }
  const parts: Literal[] = [];
  for (let index = 0; index < partCount(layout.type); index++) {
    const part = partLayout(layout, index);
    const literal = literalAt(uniform, offset + part.offset, part.layout);
    if (!literal) return undefined;
    parts.push(literal);
  }
  return new Composite(layout.type, parts);
}
