/**
 * HLSL's types and their values.
 *
 * HLSL indexes and builds a matrix by rows, where the IR does so by columns. So each matrix is held transposed:
 * `mat2x3` is `float2x3`, `m[i]` is still column `i`, and `mul` takes its operands the other way round.
 */
import type { Layout } from '../../ir/layout.ts';
import type { ArrayType, Handle, ScalarName, ScalarType, StructType, Type } from '../../ir/types.ts';
import { partCount, typeName, unsignedOfSize } from '../../ir/types.ts';
import type { Literal } from '../../ir/values.ts';
import { Composite } from '../../ir/values.ts';
import type { Image } from '../images.ts';
import { channelOf, imageOf } from '../images.ts';
import { CDialect } from '../text/c-dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, list, member, unary } from '../text/expression.ts';
import { braced } from '../text/statements.ts';
import { isReserved } from './keywords.ts';

// prettier-ignore
const SCALAR_NAMES: Readonly<Partial<Record<ScalarName, string>>> = {
  bool: 'bool', i32: 'int', u32: 'uint', f32: 'float', f64: 'double',
  f16: 'float16_t', i16: 'int16_t', u16: 'uint16_t', i64: 'int64_t', u64: 'uint64_t',
};

// prettier-ignore
const SUFFIXES: Readonly<Partial<Record<ScalarName, string>>> = {
  i32: '', u32: 'u', f32: 'f', f16: 'h', f64: 'L', i64: 'll', u64: 'ull',
};

// prettier-ignore
const REINTERPRETERS: Readonly<Partial<Record<ScalarName, string>>> = {
  i32: 'asint', u32: 'asuint', f32: 'asfloat', i16: 'asint16', u16: 'asuint16', f16: 'asfloat16',
};

const LONGEST_LIST_OF_ZEROS = 8;

/** Such a texture's element is a scalar, as atomics need. */
export const hasOneWord = (image: Image): boolean => 'format' in image && image.format.startsWith('r32');

const innermost = (type: Type): Type => (type.kind === 'array' ? innermost(type.element) : type);

export abstract class HlslTypes extends CDialect {
  /** Each after those that it holds. */
  readonly structs: string[] = [];
  readonly #declared = new Set<StructType>();
  readonly #wrappers = new Map<string, StructType>();

  constructor() {
    super({ isReserved });
  }

  type(type: Type): string {
    switch (type.kind) {
      case 'scalar': {
        const name = SCALAR_NAMES[type.name];
        if (!name) throw this.unsupported('HLSL has no 8-bit integers');
        return name;
      }
      case 'vector':
        return `${this.type(type.element)}${type.count}`;
      case 'matrix':
        return `${this.type(type.element.element)}${type.count}x${type.element.count}`;
      case 'struct':
        return this.#struct(type);
      case 'handle':
        return this.#handle(type.handle);
      case 'void':
        return 'void';
      default:
        throw this.unsupported(`HLSL has no values of the type '${typeName(type)}'`);
    }
  }

  /** For what has a layout: there each of the IR's columns takes a register. */
  field(name: string, type: Type): string {
    return `${innermost(type).kind === 'matrix' ? 'row_major ' : ''}${this.declarator(name, type)}`;
  }

  #struct(type: StructType): string {
    const name = this.names.of(type);
    if (this.#declared.has(type)) return name;
    this.#declared.add(type);
    const members = type.members.map((each, index) => `${this.field(this.names.member(type, index), each.type)};`);
    this.structs.push(braced(`struct ${name}`, members, ';').join('\n'));
    return name;
  }

  #handle(handle: Handle): string {
    if (handle.kind === 'sampler') return handle.comparison ? 'SamplerComparisonState' : 'SamplerState';
    const image = imageOf(handle);
    const [shape, layers] = image.dimension.split('-');
    const isStorage = image.kind === 'storage-texture';
    if (shape === 'rect') throw this.unsupported('HLSL has no rectangle textures');
    if (isStorage && (shape === 'cube' || image.multisampled))
      throw this.unsupported('HLSL has no storage textures that are cubes or multisampled');
    const base = shape === 'buffer' ? 'Buffer' : shape === 'cube' ? 'TextureCube' : `Texture${shape.toUpperCase()}`;
    const range = isStorage ? (/[us]norm/.exec(image.format)?.[0].concat(' ') ?? '') : '';
    const element = `${range}${this.type(channelOf(image))}${hasOneWord(image) ? '' : 4}`;
    return `${isStorage ? 'RW' : ''}${base}${image.multisampled ? 'MS' : ''}${layers ? 'Array' : ''}<${element}>`;
  }

  protected number(type: ScalarType, digits: string): string {
    const suffix = SUFFIXES[type.name];
    return suffix === undefined ? `${this.type(type)}(${digits})` : digits + suffix;
  }

  protected fromBits(type: ScalarType, bits: Expression): Expression {
    return this.reinterpret(bits, unsignedOfSize(type), type);
  }

  /** Between scalars or vectors of one size. `to` is the whole type, and `from` only its scalar. */
  reinterpret(value: Expression, from: ScalarType, to: Type): Expression {
    const scalar = to.kind === 'vector' ? to.element : (to as ScalarType);
    if (from === scalar) return value;
    const reinterpreter = REINTERPRETERS[scalar.name];
    if (from.family !== 'float' && scalar.family !== 'float') return call(this.type(to), [value]);
    if (reinterpreter) return call(reinterpreter, [value]);
    const isToDouble = scalar.family === 'float';
    const [header, body] = isToDouble
      ? ['double NAME(uint64_t bits)', ['return asdouble(uint(bits), uint(bits >> 32u));']]
      : [
          'uint64_t NAME(double x)',
          ['uint low, high;', 'asuint(x, low, high);', 'return (uint64_t(high) << 32u) | low;'],
        ];
    const helper = this.define(isToDouble ? 'double_of_bits' : 'bits_of_double', header, body);
    return call(this.type(to), [call(helper, [value])]);
  }

  /** The name of a function that is declared once for each header. In the header, `NAME(` stands for it. */
  define(hint: string, header: string, body: readonly string[]): string {
    return this.helper(`${hint} ${header}`, hint, (name) =>
      braced(header.replace(' NAME(', ` ${name}(`), body).join('\n'),
    );
  }

  /** Names for the variables of a helper, none of which hides the one global that it uses. */
  namesBeside(global: string, ...hints: string[]): string[] {
    return this.names.apart([global, ...hints]).slice(1);
  }

  protected override splat(type: Type, scalar: Expression): Expression {
    return unary(`(${this.type(type)})`, scalar);
  }

  /** glslang cannot cast zero to an array, but it can to a struct that holds one. */
  protected override zero(type: Type): Expression {
    return type.kind === 'array' ? member(this.zero(this.#wrapper(type)), 'items') : this.splat(type, atom('0'));
  }

  #wrapper(type: ArrayType): StructType {
    const key = this.declarator('', type);
    let wrapper = this.#wrappers.get(key);
    if (!wrapper)
      this.#wrappers.set(key, (wrapper = { kind: 'struct', name: 'Zeros', members: [{ name: 'items', type }] }));
    return wrapper;
  }

  /** An array is a list in braces, which only a declaration may have. A struct gets a function to make it. */
  override construct(type: Type, parts: readonly Expression[]): Expression {
    if (type.kind === 'array') return atom(`{ ${list(parts)} }`);
    if (type.kind !== 'struct') return super.construct(type, parts);
    const name = this.type(type);
    // A parameter may not hide a type that the function goes on to name.
    const names = type.members.map((_, index) => `in_${this.names.member(type, index)}`);
    const parameters = type.members.map((each, index) => this.declarator(names[index], each.type));
    const body = [`${name} made = { ${list(names)} };`, 'return made;'];
    return call(this.define(`make_${name}`, `${name} NAME(${list(parameters)})`, body), parts);
  }

  override composite(value: Composite): Expression {
    const { type, parts } = value;
    if (!parts || type.kind !== 'struct')
      return type.kind === 'array' && parts ? this.initialiser(value) : super.composite(value);
    return this.construct(
      type,
      parts.map((part) => this.leaf(part)),
    );
  }

  /** A literal as a declaration spells it, with no call and no table. */
  initialiser(value: Literal): Expression {
    if (value.kind === 'constant') return this.scalar(value);
    const { type, parts } = value;
    const isShort = type.kind === 'array' && type.element.kind === 'scalar' && partCount(type) <= LONGEST_LIST_OF_ZEROS;
    if ((type.kind !== 'array' && type.kind !== 'struct') || !(parts ?? isShort)) return super.composite(value);
    return atom(
      `{ ${list(Array.from({ length: partCount(type) }, (_, index) => this.initialiser(value.part(index))))} }`,
    );
  }

  override variable(name: string, layout: Layout, value: Expression | undefined): string {
    const isListed = !value && layout.type.kind === 'array';
    return super.variable(name, layout, isListed ? this.initialiser(new Composite(layout.type)) : value);
  }

  protected override table(name: string, type: Type, value: Expression): string {
    return `static ${super.table(name, type, value)}`;
  }
}
