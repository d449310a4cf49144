/** The ids of types. Only the types in buffers may carry a layout, so arrays and structs are declared anew for those. */
import type { Layout, MemberLayout } from '../../ir/layout.ts';
import type { ArrayType, Handle, HandleType, ScalarType, Type } from '../../ir/types.ts';
import { u32 } from '../../ir/types.ts';
import type { Literal, Override } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { isRowMajor } from '../../passes/legalise/layout-rules.ts';
import { numberOf } from '../../readers/spirv/grammar.ts';
import { channelOf, imageOf } from '../images.ts';
import type { Assembly } from './assembly.ts';
import { imageCapabilities, imageOperands } from './images.ts';

export type StorageClass =
  | 'UniformConstant'
  | 'Input'
  | 'Output'
  | 'Uniform'
  | 'StorageBuffer'
  | 'PushConstant'
  | 'Workgroup'
  | 'Private'
  | 'Function'
  | 'Image';

export class Types {
  readonly #assembly: Assembly;
  readonly #constantOf: (value: Literal | Override) => number;
  readonly #known = new Map<Type | Layout, number>();
  /** By their words, as equal types must have one id. */
  readonly #shared = new Map<string, number>();
  readonly #pointers = new Map<number, number>();

  constructor(assembly: Assembly, constantOf: (value: Literal | Override) => number) {
    this.#assembly = assembly;
    this.#constantOf = constantOf;
  }

  /** A pointer is to a function's variable, and a handle is a pointer to where it is bound. */
  of(type: Type): number {
    let id = this.#known.get(type);
    if (id === undefined) this.#known.set(type, (id = this.#declare(type)));
    return id;
  }

  pointer(storage: StorageClass, target: number): number {
    const storageNumber = numberOf('StorageClass', storage);
    const key = target * 16 + storageNumber;
    let id = this.#pointers.get(key);
    if (id === undefined)
      this.#pointers.set(key, (id = this.#assembly.declareType('TypePointer', [storageNumber, target])));
    return id;
  }

  func(result: number, parameters: readonly number[]): number {
    return this.#share('TypeFunction', [result, ...parameters]);
  }

  /** What an instruction with two results gives. */
  pair(first: Type, second: Type): number {
    return this.#share('TypeStruct', [this.of(first), this.of(second)]);
  }

  array(element: number, count: ArrayType['count'], stride?: number): number {
    const operands = count === undefined ? [element] : [element, this.#length(count)];
    return this.#share(count === undefined ? 'TypeRuntimeArray' : 'TypeArray', operands, stride);
  }

  image(handle: Handle): number {
    const image = imageOf(handle);
    for (const capability of imageCapabilities(image)) this.#assembly.require(capability);
    return this.#share('TypeImage', [this.of(channelOf(image)), ...imageOperands(image)]);
  }

  sampledImage(handle: Handle): number {
    return this.#share('TypeSampledImage', [this.image(handle)]);
  }

  /** What is bound. */
  handle({ handle, lengths = [] }: HandleType): number {
    const isCombined = handle.kind === 'texture' && handle.combined;
    const one =
      handle.kind === 'sampler'
        ? this.#share('TypeSampler', [])
        : isCombined
          ? this.sampledImage(handle)
          : this.image(handle);
    return lengths.reduceRight((element, length) => this.array(element, length), one);
  }

  /** A buffer's type. It is never that of a nested struct, and it wraps whatever is no struct. */
  block(layout: Layout, name: string): number {
    const members = layout.kind === 'struct' ? layout.members : [{ name, offset: 0, layout }];
    const id = this.#laidOutStruct(layout.kind === 'struct' ? layout.type.name : `${name}_block`, members);
    this.#assembly.decorate(id, 'Block');
    return id;
  }

  #laidOut(layout: Layout): number {
    let id = this.#known.get(layout);
    if (id !== undefined) return id;
    if (layout.kind === 'struct') id = this.#laidOutStruct(layout.type.name, layout.members);
    else if (layout.kind === 'scalar' || layout.type.kind !== 'array') id = this.of(layout.type);
    else id = this.array(this.#laidOut(layout.element), layout.type.count, layout.stride);
    this.#known.set(layout, id);
    return id;
  }

  #laidOutStruct(name: string, members: readonly MemberLayout[]): number {
    const types = members.map((member) => this.#laidOut(member.layout));
    const id = this.#struct(name, members, types);
    members.forEach(({ offset, layout }, index) => {
      this.#assembly.decorateMember(id, index, 'Offset', offset);
      this.#decorateMatrices(id, index, layout);
    });
    return id;
  }

  /** A member's decorations reach its matrices through any arrays. */
  #decorateMatrices(struct: number, index: number, layout: Layout): void {
    if (layout.kind !== 'sequence' || layout.element.kind !== 'sequence') return;
    if (layout.type.kind === 'array') return this.#decorateMatrices(struct, index, layout.element);
    const byRows = isRowMajor(layout);
    this.#assembly.decorateMember(struct, index, byRows ? 'RowMajor' : 'ColMajor');
    this.#assembly.decorateMember(struct, index, 'MatrixStride', byRows ? layout.element.stride : layout.stride);
  }

  #struct(name: string, members: readonly { readonly name: string }[], types: readonly number[]): number {
    const id = this.#assembly.declareType('TypeStruct', types);
    this.#assembly.name(id, name);
    members.forEach((member, index) => this.#assembly.nameMember(id, index, member.name));
    return id;
  }

  #declare(type: Type): number {
    switch (type.kind) {
      case 'scalar':
        return this.#scalar(type);
      case 'vector':
        return this.#assembly.declareType('TypeVector', [this.of(type.element), type.count]);
      case 'matrix':
        return this.#share('TypeMatrix', [this.of(type.element), type.count]);
      case 'array':
        return this.array(this.of(type.element), type.count);
      case 'struct':
        return this.#struct(
          type.name,
          type.members,
          type.members.map((member) => this.of(member.type)),
        );
      case 'pointer':
        return this.pointer('Function', this.of(type.layout.type));
      case 'handle':
        return this.pointer('UniformConstant', this.handle(type));
      default:
        return this.#assembly.declareType('TypeVoid', []);
    }
  }

  #scalar({ family, bits }: ScalarType): number {
    const assembly = this.#assembly;
    if (family === 'bool') return assembly.declareType('TypeBool', []);
    if (bits !== 32) assembly.require(`${family === 'float' ? 'Float' : 'Int'}${bits}`);
    if (family === 'float') return assembly.declareType('TypeFloat', [bits]);
    return assembly.declareType('TypeInt', [bits, Number(family === 'signed')]);
  }

  #length(count: number | Override): number {
    return this.#constantOf(typeof count === 'number' ? constant(u32, count) : count);
  }

  #share(op: string, operands: readonly number[], stride?: number): number {
    const key = `${op} ${operands.join()} ${stride ?? ''}`;
    let id = this.#shared.get(key);
    if (id !== undefined) return id;
    this.#shared.set(key, (id = this.#assembly.declareType(op, operands)));
    if (stride !== undefined) this.#assembly.decorate(id, 'ArrayStride', stride);
    return id;
  }
}
