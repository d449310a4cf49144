import type { Builder, Operand } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { ScalarType } from '../../../ir/types.ts';
import { u32 } from '../../../ir/types.ts';

/** Words that lie inside their memory, so that reading them needs no check. */
export class WordRecord {
  readonly #builder: Builder;
  readonly #memory: Value;
  readonly #offset: Value;

  constructor(builder: Builder, memory: Value, offset: Operand) {
    this.#builder = builder;
    this.#memory = memory;
    this.#offset = builder.operand(u32, offset);
  }

  read(type: ScalarType, word: number): Value {
    return this.#builder.read(type, this.#memory, this.#builder.add(this.#offset, 4 * word));
  }
}
