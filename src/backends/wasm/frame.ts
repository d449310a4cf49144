import type { Value } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32 } from '../../ir/types.ts';
import type { Composite, Constant, Memory } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { ARGUMENTS, BINDING } from '../abi.ts';
import { bindingField, isInScratch, supportedScalar, tabulate } from '../machine.ts';
import type { Address, Input } from './assembler.ts';
import { Assembler } from './assembler.ts';
import type { DataLayout } from './data.ts';
import { PART_BYTES, PART_LANES } from './data.ts';
import type { ValueType } from './instructions.ts';
import { F32X4, I32, I32X4, TYPE, V128 } from './instructions.ts';
import type { Local } from './locals.ts';

/** Constants that are kept for a whole function slow its register allocation, so later ones load where they are used. */
const MOST_KEPT_CONSTANTS = 128;

export function partCountOf(type: Type): number {
  return type.kind === 'vector' ? type.count / PART_LANES : 1;
}

/** A scalar takes one local, and a vector one for every four lanes. */
export function localTypes(type: Type): ValueType[] {
  const scalar = supportedScalar(type);
  if (type.kind === 'scalar') return [scalar === f32 ? TYPE.f32 : TYPE.i32];
  return new Array<ValueType>(partCountOf(type)).fill(TYPE.v128);
}

/** A `bool` is 0 or 1 as a scalar, but all zeros or all ones in a lane. */
function laneBits({ type, bits }: Constant): number {
  return type === bool ? -Number(bits) | 0 : Number(bits) | 0;
}

/** Where one function's values are. Its first two parameters are the addresses of the arguments and of the scratch. */
export class Frame {
  readonly code: Assembler;
  readonly relaxedSimd: boolean;
  /** Scalars that are also at hand in every lane of a vector. */
  readonly broadcasts = new Map<Input, Local>();
  /** The operand of each `v128.not`, which its users can often take instead. */
  readonly complements = new Map<Input, Input>();
  /** The whole result of each `double`. */
  readonly doubles = new Map<Value, readonly Local[]>();
  private readonly data: DataLayout;
  private readonly values = new Map<Value, readonly Input[]>();
  private readonly argumentWords = new Map<number, Local>();
  private readonly constants = new Map<string, Local>();

  constructor(parameterTypes: readonly ValueType[], data: DataLayout, relaxedSimd: boolean) {
    this.code = new Assembler(parameterTypes);
    this.data = data;
    this.relaxedSimd = relaxedSimd;
  }

  get arguments(): Local {
    return this.code.parameters[0];
  }

  get scratch(): Local {
    return this.code.parameters[1];
  }

  /** For a struct or an array, the parts of its members follow each other. */
  define(value: Value, parts: readonly Input[]): void {
    this.values.set(value, parts);
  }

  parts(value: Value): readonly Input[] {
    if (value.kind === 'constant') return [value];
    if (value.kind === 'composite') return this.compositeParts(value);
    const parts = this.values.get(value);
    if (!parts) throw new Error(`a ${value.kind} is used where it is not defined`);
    return parts;
  }

  scalar(value: Value): Input {
    return this.parts(value)[0];
  }

  locals(type: Type): Local[] {
    return localTypes(type).map((localType) => this.code.local(localType));
  }

  /** Four lanes of a scalar. */
  broadcast(value: Value): Local {
    if (value.kind === 'constant') return this.filled(laneBits(value));
    const { code } = this;
    const scalar = this.scalar(value);
    if (value.type === bool) return code.apply(I32X4.splat, code.apply(I32.sub, 0, scalar));
    return this.broadcasts.get(scalar) ?? code.apply(value.type === f32 ? F32X4.splat : I32X4.splat, scalar);
  }

  /** The scalar of which `lanes` is a broadcast. The engine drops the extraction if only the broadcast is used. */
  fromBroadcast(lanes: Local, type: Type): Local {
    const scalar = this.code.lane(type === f32 ? F32X4.extractLane : I32X4.extractLane, lanes, 0);
    this.broadcasts.set(scalar, lanes);
    return scalar;
  }

  zero(type: ValueType): Input {
    return type === TYPE.v128 ? this.filled(0) : type === TYPE.f32 ? constant(f32, 0) : 0;
  }

  filled(word: number): Local {
    return this.vectorConstant([word, word, word, word]);
  }

  /** V8 builds a `v128.const` from scalars wherever it is used, unless it is all zeros or all ones. */
  vectorConstant(words: readonly number[]): Local {
    const { code } = this;
    const key = words.join();
    let local = this.constants.get(key);
    if (local) return local;
    const [first] = words;
    const isTrivial = (first === 0 || first === -1) && words.every((word) => word === first);
    const make = () => (isTrivial ? this.repeatedByte(first & 0xff) : this.loadConstant(words));
    if (this.constants.size >= MOST_KEPT_CONSTANTS) return make();
    this.constants.set(key, (local = code.atEntry(make)));
    return local;
  }

  /** A word of the argument block that does not change during the call. */
  argument(offset: number): Local {
    let local = this.argumentWords.get(offset);
    if (!local) {
      local = this.code.atEntry(() => this.code.load(I32.load, { base: this.arguments, offset }));
      this.argumentWords.set(offset, local);
    }
    return local;
  }

  startOf(memory: Memory): Address {
    const offset = this.data.offsetOf(memory);
    if (isInScratch(memory)) return { base: this.scratch, offset };
    const field = memory.slot < 0 ? ARGUMENTS.constants : bindingField(memory, BINDING.address);
    return { base: this.argument(field), offset };
  }

  byteLength(memory: Memory): Input {
    return memory.slot < 0 ? memory.size : this.argument(bindingField(memory, BINDING.byteLength));
  }

  private compositeParts(vector: Composite): Local[] {
    supportedScalar(vector.type);
    const lane = (index: number) => (vector.parts ? laneBits(vector.parts[index] as Constant) : 0);
    return tabulate(partCountOf(vector.type), (part) =>
      this.vectorConstant(tabulate(PART_LANES, (index) => lane(part * PART_LANES + index))),
    );
  }

  private repeatedByte(byte: number): Local {
    this.code.raw(...V128.const.bytes, ...new Array<number>(PART_BYTES).fill(byte));
    return this.code.pop(TYPE.v128);
  }

  private loadConstant(words: readonly number[]): Local {
    return this.code.load(V128.load, { base: this.argument(ARGUMENTS.constants), offset: this.data.intern(words) });
  }
}
