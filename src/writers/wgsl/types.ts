/** WGSL's names for types, and the declarations of the structs that have been named. */
import type { Layout, StructLayout } from '../../ir/layout.ts';
import type { Handle, ScalarType, StructType, Type } from '../../ir/types.ts';
import { bool, typeName } from '../../ir/types.ts';
import { declaredSize } from '../../passes/legalise/layout-rules.ts';
import { isTexelFormat, isTextureName } from '../../readers/wgsl/check/texture-types.ts';
import type { Dialect } from '../text/dialect.ts';
import { braced } from '../text/statements.ts';

const SUFFIXES: Readonly<Record<string, string | undefined>> = { i32: 'i', u32: 'u', f32: 'f', f16: 'h' };

export class Types {
  /** For the structs that enter or leave a stage: the attributes of each member. */
  readonly stageAttributes = new Map<StructType, readonly string[]>();
  readonly #dialect: Dialect;
  readonly #extensions: Set<string>;
  readonly #structs = new Map<StructType, StructLayout | undefined>();

  constructor(dialect: Dialect, extensions: Set<string>) {
    this.#dialect = dialect;
    this.#extensions = extensions;
  }

  name(type: Type): string {
    switch (type.kind) {
      case 'scalar':
        return this.#scalar(type);
      case 'vector':
        return `vec${type.count}${this.#suffix(type.element)}`;
      case 'matrix':
        return `mat${type.count}x${type.element.count}${this.#suffix(type.element.element)}`;
      case 'array':
        return this.#array(this.name(type.element), type.count);
      case 'struct':
        if (!this.#structs.has(type)) this.#structs.set(type, undefined);
        type.members.forEach((member) => this.#structs.has(member.type as StructType) || this.name(member.type));
        return this.#dialect.names.of(type);
      case 'pointer':
        return `ptr<${type.space}, ${this.name(type.layout.type)}>`;
      case 'handle':
        if (type.lengths) throw this.#dialect.unsupported('WGSL has no arrays of textures or samplers');
        return this.#handle(type.handle);
      default:
        throw new Error(`${type.kind} is never written`);
    }
  }

  /** For memory that invocations share, which may have atomics and padding. */
  stored(layout: Layout): string {
    if (layout.kind === 'scalar' && layout.atomic) return `atomic<${this.name(layout.type)}>`;
    if (layout.kind === 'sequence' && layout.type.kind === 'array')
      return this.#array(this.stored(layout.element), layout.type.count);
    if (layout.kind === 'struct' && !this.#structs.get(layout.type)) {
      for (const member of layout.members) this.stored(member.layout);
      this.#structs.set(layout.type, layout);
    }
    return this.name(layout.type);
  }

  declarations(): string[] {
    return [...this.#structs].map(([type, layout]) => {
      const members = type.members.map((member, index) => {
        const size = layout && declaredSize(layout, index);
        const attributes =
          (this.stageAttributes.get(type)?.[index] ?? '') + (size === undefined ? '' : `@size(${size}) `);
        const spelt = layout ? this.stored(layout.members[index].layout) : this.name(member.type);
        return `${attributes}${this.#dialect.names.member(type, index)}: ${spelt},`;
      });
      if (members.length === 0) throw this.#dialect.unsupported(`WGSL has no empty struct such as '${type.name}'`);
      return braced(`struct ${this.name(type)}`, members).join('\n');
    });
  }

  #scalar(type: ScalarType): string {
    if (type !== bool && !SUFFIXES[type.name]) throw this.#dialect.unsupported(`WGSL has no ${type.name}`);
    if (type.name === 'f16') this.#extensions.add('f16');
    return type.name;
  }

  #suffix(type: ScalarType): string {
    return SUFFIXES[this.#scalar(type)] ?? '<bool>';
  }

  #array(element: string, count: Extract<Type, { kind: 'array' }>['count']): string {
    if (count === undefined) return `array<${element}>`;
    const length = typeof count === 'number' ? `${count}` : this.#dialect.leaf(count).text;
    return `array<${element}, ${length.includes('>') ? `(${length})` : length}>`;
  }

  #handle(handle: Handle): string {
    const name = typeName({ kind: 'handle', handle });
    const [generator] = name.split('<');
    if (handle.kind !== 'sampler' && !isTextureName(generator))
      throw this.#dialect.unsupported(`WGSL has no ${generator}`);
    if (handle.kind === 'storage-texture' && !isTexelFormat(handle.format))
      throw this.#dialect.unsupported('WGSL needs the texel format of a storage texture');
    return name;
  }
}
