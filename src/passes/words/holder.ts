import { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { Parameter } from '../../ir/nodes.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { f16, f32, i32, u32 } from '../../ir/types.ts';
import type { Constant } from '../../ir/values.ts';
import { constant, constantFromBits } from '../../ir/values.ts';

export const isOddSized = (type: Type): type is ScalarType => type.kind === 'scalar' && type.bits !== 32;

/**
 * A narrow integer is held extended by its sign, an `f16` as the `f32` of the same value or the NaN of the same bits,
 * and a 64-bit value as its low and high words.
 */
export function wordTypes(type: Type): Type[] {
  if (!isOddSized(type)) return [type];
  if (type.bits === 64) return [u32, u32];
  return [type === f16 ? f32 : type.family === 'signed' ? i32 : u32];
}

/** A builder in which a scalar of another size than 32 bits is only a name for the words that hold it. */
export class Holder extends Builder {
  readonly #words = new Map<Value, readonly Value[]>();

  wordsOf(value: Value): readonly Value[] {
    if (!isOddSized(value.type)) return [value];
    const words = value.kind === 'constant' ? wordsOfConstant(value) : this.#words.get(value);
    if (!words) throw new Error(`a ${value.type.name} is used where it is not defined`);
    return words;
  }

  held(type: Type, ...words: Value[]): Value {
    if (!isOddSized(type)) return words[0];
    const value = new Parameter(type);
    this.#words.set(value, words);
    return value;
  }
}

function wordsOfConstant({ type, bits, value }: Constant): Constant[] {
  if (typeof bits === 'bigint') return [constant(u32, bits), constant(u32, bits >> 32n)];
  if (!Number.isNaN(value)) return [constant(wordTypes(type)[0] as ScalarType, value)];
  return [constantFromBits(f32, (((bits & 0x8000) << 16) | 0x7f800000 | ((bits & 0x3ff) << 13)) >>> 0)];
}
