import { decodeHalf, encodeHalf } from '../../builtins/half.ts';
import { scanLaneByLane } from '../../builtins/subgroups.ts';
import type { Value } from '../../ir/nodes.ts';
import type { SubgroupScan } from '../../ir/ops/execution.ts';
import type { Attribute, OpName } from '../../ir/ops/index.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { f16, f32, f64, scalarOf, u32, voidType } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import { updateLong } from './atomics.ts';
import { convert } from './conversions.ts';
import { computeWithDoubles } from './doubles.ts';
import { computeWithHalves } from './halves.ts';
import { Holder, isOddSized } from './holder.ts';
import { computeWithLongs } from './longs.ts';
import { computeWithShorts, lowBitsOf, wrapToShort } from './shorts.ts';

/** Takes instructions on scalars of any size, and emits ones on words. So one size may be written in terms of another. */
export class WordBuilder extends Holder {
  /** The bits that a narrow value was made from, so that a plain copy converts nothing. */
  readonly #encodings = new Map<Value, Value>();

  override emit(op: OpName, type: Type, operands: Value[], attribute?: Attribute): Value {
    const oddType = [...operands.map((operand) => operand.type), type].find(isOddSized);
    if (!oddType) return super.emit(op, type, operands, attribute);
    const [first, second, third] = operands;
    switch (op) {
      case 'read':
      case 'readUniformly':
        return this.#read(op, oddType, operands);
      case 'write':
        return this.#write(operands);
      case 'update':
        return updateLong(this, oddType, operands, attribute as AtomicOperation);
      case 'bitcast':
        return this.#decode(scalarOf(type), this.#encode(first));
      case 'convert':
      case 'convertInRange':
        return convert(this, first, scalarOf(type));
      case 'select': {
        const others = this.wordsOf(third);
        return this.held(type, ...this.wordsOf(second).map((word, index) => this.select(first, word, others[index])));
      }
      case 'subgroupShuffle':
        return this.held(type, ...this.wordsOf(first).map((word) => this.emit(op, word.type, [word, second])));
      case 'quadShuffle':
        return this.held(type, ...this.wordsOf(first).map((word) => this.emit(op, word.type, [word], attribute)));
      case 'subgroupScan':
        return this.#scan(first, attribute as SubgroupScan);
      default:
        return arithmeticOf(oddType)(this, op, type, operands);
    }
  }

  #scan(value: Value, scan: SubgroupScan): Value {
    const neverRounds = value.type === f16 && (scan.op === 'min' || scan.op === 'max');
    if (!neverRounds) return scanLaneByLane(this, value, scan);
    return this.held(f16, this.emit('subgroupScan', f32, [...this.wordsOf(value)], scan));
  }

  #read(op: OpName, type: ScalarType, [memory, offset, valid]: readonly Value[]): Value {
    const offsets = type.bits === 64 ? [offset, this.#nextWord(offset)] : [offset];
    const bits = offsets.map((at) => this.emit(op, u32, [memory, at, valid], narrowBytes(type)));
    return this.#decode(type, bits);
  }

  #write([memory, offset, valid, value]: readonly Value[]): Value {
    const [low, high] = this.#encode(value) as [Value, Value?];
    const write = this.emit('write', voidType, [memory, offset, valid, low], narrowBytes(scalarOf(value.type)));
    if (high) this.write(memory, this.#nextWord(offset), high, valid);
    return write;
  }

  /** A constant stays one, so that its variable can be promoted. */
  #nextWord(offset: Value): Value {
    return offset.kind === 'constant' ? constant(u32, offset.value + 4) : this.add(offset, 4);
  }

  /** From `u32` values whose unused bits are zero. */
  #decode(type: ScalarType, bits: readonly Value[]): Value {
    if (type.bits === 64 || type.family === 'unsigned') return this.held(type, ...bits);
    const value = type === f16 ? this.held(type, decodeHalf(this, bits[0])) : wrapToShort(this, bits[0], type);
    this.#encodings.set(value, bits[0]);
    return value;
  }

  #encode(value: Value): readonly Value[] {
    const type = scalarOf(value.type);
    const words = this.wordsOf(value);
    if (type.bits === 64 || type.family === 'unsigned') return words;
    return [
      this.#encodings.get(value) ?? (type === f16 ? encodeHalf(this, words[0]) : lowBitsOf(this, words[0], type)),
    ];
  }
}

function narrowBytes({ bits }: ScalarType): 1 | 2 | undefined {
  return bits === 8 ? 1 : bits === 16 ? 2 : undefined;
}

function arithmeticOf(type: ScalarType): typeof computeWithLongs {
  if (type.bits === 64) return type === f64 ? computeWithDoubles : computeWithLongs;
  return type === f16 ? computeWithHalves : computeWithShorts;
}
