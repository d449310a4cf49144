/** The ids of literals and overrides. */
import type { Type } from '../../ir/types.ts';
import { bool, scalarOf, u32 } from '../../ir/types.ts';
import type { Constant, Literal, Override } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import type { Assembly } from './assembly.ts';
import type { Types } from './types.ts';

/** A number narrower than a word is extended by its sign, as `bits` already is. */
export function wordsOf(bits: Constant['bits'], width: number): number[] {
  if (width < 64) return [Number(bits)];
  return [BigInt(bits), BigInt(bits) >> 32n].map((word) => Number(BigInt.asIntN(32, word)));
}

export class Constants {
  readonly #assembly: Assembly;
  readonly #types: Types;
  readonly #known = new Map<Literal | Override, number>();
  readonly #composites = new Map<string, number>();

  constructor(assembly: Assembly, types: Types) {
    this.#assembly = assembly;
    this.#types = types;
  }

  of(value: Literal | Override): number {
    let id = this.#known.get(value);
    if (id !== undefined) return id;
    if (value.kind === 'override') throw new Error(`the override '${value.name}' is not declared`);
    if (value.kind === 'constant') id = this.scalar('Constant', value);
    else
      id = this.composite(
        value.type,
        value.parts?.map((part) => this.of(part)),
      );
    this.#known.set(value, id);
    return id;
  }

  define(override: Override, id: number): void {
    this.#known.set(override, id);
  }

  word(value: number): number {
    return this.of(constant(u32, value));
  }

  /** A scalar, or a vector with the value in every component. */
  filled(type: Type, value: number): number {
    const id = this.of(constant(scalarOf(type), value));
    return type.kind === 'vector' ? this.composite(type, new Array<number>(type.count).fill(id)) : id;
  }

  zero(type: Type): number {
    return type.kind === 'scalar' ? this.filled(type, 0) : this.composite(type, undefined);
  }

  /** Without parts it is all zero. */
  composite(type: Type, parts: readonly number[] | undefined): number {
    const typeId = this.#types.of(type);
    const key = `${typeId} ${parts?.join() ?? ''}`;
    let id = this.#composites.get(key);
    if (id !== undefined) return id;
    id = this.#assembly.declare(parts ? 'ConstantComposite' : 'ConstantNull', typeId, parts ?? []);
    this.#composites.set(key, id);
    return id;
  }

  /** Declares a new one. */
  scalar(op: 'Constant' | 'SpecConstant', { type, bits }: Constant): number {
    const typeId = this.#types.of(type);
    if (type === bool) return this.#assembly.declare(op + (bits ? 'True' : 'False'), typeId, []);
    return this.#assembly.declare(op, typeId, wordsOf(bits, type.bits));
  }
}
