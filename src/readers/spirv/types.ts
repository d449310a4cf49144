/** A module's types. */
import { checkLimit } from '../../base/limits.ts';
import { UniqueNames } from '../../base/unique-names.ts';
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Handle, HandleType, ScalarName, ScalarType, StructType, Type, VoidType } from '../../ir/types.ts';
import { array, bool, isFloat, matrix, SCALARS, u32, u64, vector, voidType } from '../../ir/types.ts';
import type { Annotations } from './annotations.ts';
import type { Instruction } from './binary.ts';
import { cLayoutFrom } from './c-layouts.ts';
import { imageHandle, kernelImageHandle } from './image-types.ts';

/** A type of things that lie in memory. Several may share one IR type, and differ in their decorations. */
export interface DataType {
  readonly kind: 'data';
  readonly id: number;
  readonly type: Type;
  /** The members of a struct, or the one element of anything else that has parts. */
  readonly parts: readonly DataType[];
  /** False if there is a runtime array in it. */
  readonly sized: boolean;
  readonly depth: number;
  /** How many types a walk through it meets. */
  readonly weight: number;
  /** Equal for types that differ only in layout. */
  readonly shape: number;
  /** As a kernel lays it out. A shader's buffers go by their decorations instead. */
  readonly layout: Layout;
}

/** Where a physical pointer points. The pointer itself is data: an integer. */
export interface Target {
  readonly storage: string;
  readonly pointee: DataType;
}

/** What a value, a parameter or a pointer's target may be. */
export type PlainType = DataType | { readonly kind: 'handle'; readonly type: HandleType };

export type SpirvType =
  | PlainType
  | { readonly kind: 'void'; readonly type: VoidType }
  | { readonly kind: 'pointer'; readonly storage: string; readonly pointee: PlainType }
  | { readonly kind: 'function'; readonly result: SpirvType; readonly parameters: readonly SpirvType[] };

const ADDRESS_TYPES: Readonly<Record<string, ScalarType | undefined>> = { Physical32: u32, Physical64: u64 };
const KERNEL_VECTOR_LENGTHS = [8, 16];

export function integerType(signed: boolean, bits: number): ScalarType {
  return SCALARS[`${signed ? 'i' : 'u'}${bits}` as ScalarName];
}

export class Types {
  /** The integer that a pointer is, in a module whose pointers are physical. */
  address: ScalarType | undefined;
  /** The declaration of each physical pointer type, by its id and by those of the values that have it. */
  readonly #pointers = new Map<number, Instruction>();
  readonly #samplers = new Set<number>();
  readonly #types = new Map<number, SpirvType>();
  readonly #shapes = new Map<string, { shape: number; type: Type }>();
  readonly #annotations: Annotations;
  readonly #lengthAt: (instruction: Instruction, index: number) => number;

  constructor(annotations: Annotations, lengthAt: (instruction: Instruction, index: number) => number) {
    this.#annotations = annotations;
    this.#lengthAt = lengthAt;
  }

  /** Sees every instruction of the module in order, to learn how it addresses and what its pointers point to. */
  observe(instruction: Instruction): void {
    const { name } = instruction;
    if (name === 'MemoryModel') this.address = ADDRESS_TYPES[instruction.enumerant('AddressingModel', 0)];
    if (!this.address || instruction.length < 2) return;
    const first = instruction.word(0);
    if (name === 'TypePointer') this.#pointers.set(first, instruction);
    else if (name === 'TypeForwardPointer') this.#types.set(first, this.#address(instruction));
    else if (this.#types.has(first) && !name.startsWith('Type')) {
      const declaration = this.#pointers.get(first);
      if (declaration) this.#pointers.set(instruction.word(1), declaration);
    }
  }

  addressType(instruction: Instruction): ScalarType {
    return this.address ?? instruction.fail('this needs physical pointers');
  }

  /** Is the id that of a physical pointer, or of the type of one? */
  isPointer(id: number): boolean {
    return this.#pointers.has(id);
  }

  pointsToImage(id: number): boolean {
    const declaration = this.#pointers.get(id);
    return !!declaration && this.#types.get(declaration.word(2))?.kind === 'handle';
  }

  /** Is the id that of a kernel's type for samplers? */
  isSampler(id: number): boolean {
    return this.#samplers.has(id);
  }

  /** For the id of a physical pointer, or of the type of one. */
  targetOf(instruction: Instruction, id: number): Target {
    const declaration = this.#pointers.get(id) ?? instruction.fail(`%${id} is not a pointer`);
    const pointee = this.at(declaration, 2, 'data');
    valueType(pointee, instruction);
    return { storage: declaration.enumerant('StorageClass', 1), pointee };
  }

  has(id: number): boolean {
    return this.#types.has(id);
  }

  /** The type that a word of the instruction names, which must be of one of the kinds. */
  at<Kind extends SpirvType['kind']>(
    instruction: Instruction,
    index: number,
    ...kinds: Kind[]
  ): Extract<SpirvType, { kind: Kind }> {
    const id = instruction.word(index);
    const type = this.#types.get(id) ?? instruction.fail(`%${id} is not a type`);
    if (!(kinds as string[]).includes(type.kind)) instruction.fail(`%${id}, a ${type.kind} type, cannot stand here`);
    return type as Extract<SpirvType, { kind: Kind }>;
  }

  /** The type of a value that is data. */
  valueAt(instruction: Instruction, index: number): Type {
    return valueType(this.at(instruction, index, 'data'), instruction);
  }

  declare(instruction: Instruction): void {
    this.#types.set(instruction.word(0), this.#read(instruction));
  }

  #read(instruction: Instruction): SpirvType {
    switch (instruction.name) {
      case 'TypeVoid':
        return { kind: 'void', type: voidType };
      case 'TypeBool':
        return this.#data(instruction, bool, [], 'bool');
      case 'TypeInt':
      case 'TypeFloat':
        return this.#number(instruction);
      case 'TypeVector':
      case 'TypeMatrix':
        return this.#vectorOrMatrix(instruction);
      case 'TypeArray':
      case 'TypeRuntimeArray':
        return this.#array(instruction);
      case 'TypeStruct':
        return this.#struct(instruction);
      case 'TypeOpaque':
        return this.#data(instruction, { kind: 'struct', name: instruction.string(1), members: [] }, [], 'opaque');
      case 'TypeEvent':
        return this.#address(instruction);
      case 'TypePointer':
        if (this.address) return this.#address(instruction);
        return {
          kind: 'pointer',
          storage: instruction.enumerant('StorageClass', 1),
          pointee: this.at(instruction, 2, 'data', 'handle'),
        };
      case 'TypeFunction':
        return {
          kind: 'function',
          result: this.at(instruction, 1, 'void', 'data'),
          parameters: instruction
            .wordsFrom(2)
            .map((_, at) => this.at(instruction, at + 2, 'data', 'handle', 'pointer')),
        };
      default:
        if (this.address && instruction.name === 'TypeSampler') return this.#kernelSampler(instruction);
        return { kind: 'handle', type: { kind: 'handle', handle: this.#handle(instruction) } };
    }
  }

  #address(instruction: Instruction): DataType {
    const type = this.addressType(instruction);
    return this.#data(instruction, type, [], type.name);
  }

  #kernelSampler(instruction: Instruction): DataType {
    this.#samplers.add(instruction.word(0));
    return this.#data(instruction, u32, [], u32.name);
  }

  #handle(instruction: Instruction): Handle {
    if (this.address && instruction.name === 'TypeImage') return kernelImageHandle(instruction);
    if (instruction.name === 'TypeSampler') return { kind: 'sampler', comparison: false };
    if (instruction.name === 'TypeImage') return imageHandle(instruction, this.valueAt(instruction, 1));
    if (instruction.name !== 'TypeSampledImage') instruction.refuse('this type');
    const { handle, lengths } = this.at(instruction, 1, 'handle').type;
    if (handle.kind !== 'texture' || lengths) instruction.fail('only an image for sampling can have a sampler');
    return { ...handle, combined: true };
  }

  #number(instruction: Instruction): DataType {
    const letter = instruction.name === 'TypeFloat' ? 'f' : instruction.word(2) ? 'i' : 'u';
    const type = SCALARS[`${letter}${instruction.word(1)}` as ScalarName] as ScalarType | undefined;
    if (!type) instruction.refuse(`a number of ${instruction.word(1)} bits`);
    return this.#data(instruction, type, [], type.name);
  }

  #vectorOrMatrix(instruction: Instruction): DataType {
    const part = this.at(instruction, 1, 'data');
    const [{ type }, count] = [part, instruction.word(2)];
    const isWide = this.address !== undefined && KERNEL_VECTOR_LENGTHS.includes(count);
    if ((count < 2 || count > 4) && !isWide) instruction.fail(`there must be 2 to 4 parts, not ${count}`);
    if (instruction.name === 'TypeVector') {
      if (type.kind !== 'scalar') instruction.fail('a vector is made of scalars');
      return this.#data(instruction, vector(type, count), [part], `vector ${count}`);
    }
    if (type.kind !== 'vector' || !isFloat(type.element)) instruction.fail('a matrix is made of vectors of floats');
    return this.#data(instruction, matrix(type.element, count, type.count), [part], `matrix ${count}`);
  }

  #array(instruction: Instruction): PlainType {
    const element = this.at(instruction, 1, 'data', 'handle');
    const count = instruction.name === 'TypeArray' ? this.#lengthAt(instruction, 2) : undefined;
    if (element.kind === 'data')
      return this.#data(instruction, array(element.type, count), [element], `array ${count}`);
    if (count === undefined) instruction.refuse('the capability RuntimeDescriptorArray');
    const lengths = [count, ...(element.type.lengths ?? [])];
    checkLimit('depth of nested SPIR-V types', lengths.length, instruction);
    return { kind: 'handle', type: { ...element.type, lengths } };
  }

  #struct(instruction: Instruction): DataType {
    const id = instruction.word(0);
    const parts = instruction.wordsFrom(1).map((_, index) => this.at(instruction, index + 1, 'data'));
    if (parts.slice(0, -1).some((part) => !part.sized)) instruction.fail('a runtime array must be the last member');
    const names = new UniqueNames();
    const members = parts.map(({ type }, index) => ({
      name: names.take(this.#annotations.of(id, index).name ?? `member${index}`),
      type,
    }));
    const type: StructType = { kind: 'struct', name: this.#annotations.of(id).name ?? 'struct', members };
    return this.#data(instruction, type, parts, JSON.stringify([type.name, members.map(({ name }) => name)]));
  }

  /** `label` tells the type from any other that has the same parts. */
  #data(instruction: Instruction, made: Type, parts: readonly DataType[], label: string): DataType {
    const key = `${label}:${parts.map((part) => part.shape).join()}`;
    const known = this.#shapes.get(key) ?? { shape: this.#shapes.size, type: made };
    this.#shapes.set(key, known);
    const { type } = known;
    const id = instruction.word(0);
    const partLayouts = parts.map((part) => part.layout);
    const layout = this.address
      ? cLayoutFrom(type, partLayouts, this.#annotations.of(id).has('CPacked'))
      : naturalLayout(type);
    const { size } = layout;
    // Nothing else limits the length of an array of empty structs.
    const repeats = type.kind === 'array' && size === 0 ? Number(type.count ?? Infinity) : 1;
    const depth = 1 + parts.reduce((most, part) => Math.max(most, part.depth), 0);
    const weight = 1 + repeats * parts.reduce((sum, part) => sum + part.weight, 0);
    checkLimit('depth of nested SPIR-V types', depth, instruction);
    checkLimit('number of members in a whole SPIR-V type', weight, instruction);
    checkLimit('size of a SPIR-V type in bytes', size, instruction);
    const sized = instruction.name !== 'TypeRuntimeArray' && parts.every((part) => part.sized);
    return { kind: 'data', id, ...known, parts, sized, depth, weight, layout };
  }
}

export function valueType(type: SpirvType, instruction: Instruction): Type {
  if (type.kind === 'pointer' || type.kind === 'function') instruction.fail(`a ${type.kind} type cannot stand here`);
  if (type.kind === 'data' && !type.sized) instruction.fail('a runtime array can lie only in a storage buffer');
  return type.type;
}
