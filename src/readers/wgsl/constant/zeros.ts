import { checkLimit } from '../../../base/limits.ts';
import type { Span } from '../../../base/source.ts';
import type { Value } from '../tree.ts';
import type { Type } from '../types.ts';
import { zeroScalar } from './numbers.ts';

/** One module's zero values. Each is made once, since a type can be exponentially larger than its text. */
export class ZeroValues {
  readonly #byName = new Map<string, Value>();
  #elements = 0;

  of(type: Type, span: Span): Value {
    if (type.kind === 'scalar') return zeroScalar(type);
    const zero = this.#byName.get(type.name) ?? this.#make(type, span);
    this.#byName.set(type.name, zero);
    return zero;
  }

  #make(type: Type, span: Span): Value {
    if (type.kind === 'struct') return type.members.map((member) => this.of(member.type, span));
    const { element, count } = type as Type & { element: Type; count: number };
    checkLimit('number of elements in a constructed array', count, span);
    checkLimit('number of elements in all zero values', (this.#elements += count), span);
    return new Array<Value>(count).fill(this.of(element, span));
  }
}
