/** GLSL's types and literals, and the extensions and structs that they have needed so far. */
import type { Stage } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { ArrayType, ScalarName, ScalarType, StructType, Type } from '../../ir/types.ts';
import { f16, isInteger, partCount, scalarOf, typeName, unsignedOfSize, withScalar } from '../../ir/types.ts';
import type { Constant } from '../../ir/values.ts';
import { constant, zero } from '../../ir/values.ts';
import { CDialect } from '../text/c-dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, signed } from '../text/expression.ts';
import { braced } from '../text/statements.ts';
import { isReserved } from './reserved.ts';
import { extendedKindOf, handleName, numericName } from './types.ts';

const SUFFIXES: Readonly<Partial<Record<ScalarName, string>>> = {
  i32: '',
  u32: 'u',
  i64: 'l',
  u64: 'ul',
  f16: 'hf',
  f32: '',
  f64: 'lf',
};

/** The zero of a longer array comes from a loop, so that the text does not grow with a type's size. */
const LONGEST_LIST_OF_ZEROS = 8;

export abstract class GlslContext extends CDialect {
  readonly extensions = new Set<string>();
  /** The declaration of each, after those that it needs. */
  readonly structs = new Map<StructType, string>();
  /** How code refers to each of the module's variables. */
  readonly places = new Map<Value, string>();
  /** A library of functions has none. */
  readonly stage: Stage | undefined;
  readonly #beforeResigning = new WeakMap<Expression, Expression>();

  constructor(stage: Stage | undefined) {
    super({ isReserved });
    this.stage = stage;
  }

  type(type: Type): string {
    switch (type.kind) {
      case 'void':
        return 'void';
      case 'scalar':
      case 'vector':
      case 'matrix':
        this.require(scalarOf(type));
        return numericName(type);
      case 'array':
        return this.declarator('', type).replace(' ', '');
      case 'struct':
        return this.#struct(type);
      case 'handle':
        return handleName(type.handle);
      default:
        throw this.unsupported(`GLSL has no values of the type '${typeName(type)}'`);
    }
  }

  override leaf(value: Value): Expression {
    const place = this.places.get(value);
    return place === undefined ? super.leaf(value) : atom(place);
  }

  /** Enables the extension that a scalar needs, if it needs one. */
  require(scalar: ScalarType): void {
    const kind = extendedKindOf(scalar);
    if (kind) this.extensions.add(`GL_EXT_shader_explicit_arithmetic_types_${kind}`);
  }

  /** A scalar or a vector, with each component converted. */
  cast(value: Value, expression: Expression, to: ScalarType): Expression {
    if (scalarOf(value.type) === to) return expression;
    const isExact =
      value.kind === 'constant' && Number.isInteger(value.value) && value.value >= 0 && value.value < 2 ** 11;
    if (isExact) return this.leaf(constant(to, value.value));
    const [from, type] = [scalarOf(value.type), withScalar(value.type, to)];
    const keepsBits = isInteger(from) && isInteger(to) && from.bits === to.bits;
    return keepsBits ? this.#resigned(expression, type) : this.construct(type, [expression]);
  }

  /** The same bits as another type with scalars of the same size. */
  bitcast(expression: Expression, from: ScalarType, to: Type): Expression {
    const scalar = scalarOf(to);
    if (from === scalar) return expression;
    if (from.family !== 'float' && scalar.family !== 'float') return this.#resigned(expression, to);
    const [source, target] = [from, scalar].map((each) => this.type(each).replace('_t', ''));
    return call(`${source}BitsTo${target[0].toUpperCase()}${target.slice(1)}`, [expression]);
  }

  /** glslang rounds a 16-bit literal towards zero, so the shortest digits would not do. */
  protected override scalar(value: Constant): Expression {
    const needsAllDigits = value.type === f16 && Number.isFinite(value.value) && !Number.isInteger(value.value);
    return needsAllDigits ? signed(this.number(f16, `${value.value}`)) : super.scalar(value);
  }

  protected number(type: ScalarType, digits: string): string {
    const [name, suffix] = [this.type(type), SUFFIXES[type.name]];
    return suffix === undefined ? `${name}(${digits})` : digits + suffix;
  }

  protected fromBits(type: ScalarType, bits: Expression): Expression {
    return this.bitcast(bits, unsignedOfSize(type), type);
  }

  protected override zero(type: Type): Expression {
    if (type.kind === 'matrix') return this.construct(type, [this.leaf(zero(scalarOf(type)))]);
    return type.kind === 'array' && partCount(type) > LONGEST_LIST_OF_ZEROS ? this.#zeros(type) : super.zero(type);
  }

  /** glslang takes no call for a constant: neither `#zeros` nor the one that makes an infinity. */
  protected override table(name: string, type: Type, value: Expression): string {
    return /\(\)|BitsTo/.test(value.text)
      ? `${this.declarator(name, type)} = ${value.text};`
      : super.table(name, type, value);
  }

  /** Two changes of sign undo each other. */
  #resigned(expression: Expression, to: Type): Expression {
    const resigned = this.#beforeResigning.get(expression) ?? this.construct(to, [expression]);
    if (!this.#beforeResigning.has(expression)) this.#beforeResigning.set(resigned, expression);
    return resigned;
  }

  #zeros(type: ArrayType): Expression {
    const spelt = this.type(type);
    const name = this.helper(`zeros ${spelt}`, `zeros_${spelt.replace(/\]$/, '')}`, (name) => {
      const element = this.leaf(zero(type.element)).text;
      const [all, index] = this.names.scoped(() => ['zeros', 'i'].map((hint) => this.names.local(hint)));
      const loop = braced(`for (int ${index} = 0; ${index} < ${partCount(type)}; ${index}++)`, [
        `${all}[${index}] = ${element};`,
      ]);
      return braced(`${spelt} ${name}()`, [`${this.declarator(all, type)};`, ...loop, `return ${all};`]).join('\n');
    });
    return call(name, []);
  }

  #struct(type: StructType): string {
    const name = this.names.of(type);
    if (this.structs.has(type)) return name;
    if (type.members.length === 0) throw this.unsupported('GLSL has no empty structs');
    const members = type.members.map(
      (member, index) => `${this.declarator(this.names.member(type, index), member.type)};`,
    );
    this.structs.set(type, braced(`struct ${name}`, members, ';').join('\n'));
    return name;
  }
}
