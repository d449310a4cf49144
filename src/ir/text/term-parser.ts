import { wrap } from '../bits.ts';
import type { Layout } from '../layout.ts';
import { naturalLayout, scalarLayout } from '../layout.ts';
import type { StageVariable } from '../module.ts';
import type { Func } from '../nodes.ts';
import type { Handle, ScalarType, StructType, TextureDimension, Type } from '../types.ts';
import { array, matrix, memoryType, pointer, SCALARS, vector, voidType } from '../types.ts';
import type { Cell, Constant, Literal, Memory, Override, Variable } from '../values.ts';
import { Composite, constant, constantFromBits, FALSE, TRUE } from '../values.ts';
import { SHORT_SUFFIXES } from './spelling.ts';
import type { Tokens } from './tokens.ts';

const scalarSpelt = (text: string) =>
  Object.values(SCALARS).find(({ name }) => name === text || SHORT_SUFFIXES[name] === text);

/** Reads what declarations and instructions are made of: types, literals, attributes and declared names. */
export class TermParser {
  readonly tokens: Tokens;
  readonly structs = new Map<string, StructType>();
  readonly layouts = new Map<string, Layout>();
  readonly globals = new Map<string, Memory | Cell | Override | Variable>();
  readonly stageVariables = new Map<string, StageVariable>();
  readonly functions = new Map<string, Func>();

  constructor(tokens: Tokens) {
    this.tokens = tokens;
  }

  /** Reads the name of one of `known`. */
  reference<Thing>(sigil: '%' | '@' | '^' | '$', known: ReadonlyMap<string, Thing>): Thing {
    const name = this.tokens.name(sigil);
    return known.get(name) ?? this.tokens.fail(`${sigil}${name} is not defined`);
  }

  override(): Override {
    const value = this.reference('@', this.globals);
    return value.kind === 'override' ? value : this.tokens.fail('expected an override');
  }

  type(): Type {
    const { tokens } = this;
    const word = tokens.take();
    const named = this.structs.get(word) ?? Object.values(SCALARS).find(({ name }) => name === word);
    if (named) return named;
    if (word === 'void' || word === 'memory') return word === 'void' ? voidType : memoryType;
    if (word === 'array') return this.#angled(() => this.#array());
    if (word === 'ptr') return this.#angled(() => this.#pointer());
    const [, count, columns, rows] = /^(?:vec(\d+)|mat(\d)x(\d))$/.exec(word) ?? [];
    if (count) return vector(this.#angledScalar(), Number(count));
    if (columns) return matrix(this.#angledScalar(), Number(columns), Number(rows));
    return { kind: 'handle', handle: this.#handle(word) };
  }

  layout(): Layout {
    if (this.tokens.peek().startsWith('$')) return this.reference('$', this.layouts);
    return this.tokens.accept('atomic') ? scalarLayout(this.#angledScalar(), true) : naturalLayout(this.type());
  }

  literal(): Literal {
    const { tokens } = this;
    if (tokens.accept('true')) return TRUE;
    if (tokens.accept('false')) return FALSE;
    if (/^-?\d/.test(tokens.peek())) return this.#number();
    const type = this.type();
    if (type.kind !== 'scalar') {
      const parts = tokens.enclosed('()', () => this.literal());
      return new Composite(type, parts.length > 0 ? parts : undefined);
    }
    tokens.expect('(');
    const bits = BigInt(tokens.matching(/^0x[\da-f]+$/, 'bits in hexadecimal')[0]);
    tokens.expect(')');
    return constantFromBits(type, wrap(type, bits));
  }

  /** The reverse of `spellData`. The verifier checks that an attribute has the shape that its op needs. */
  data(): unknown {
    const { tokens } = this;
    if (tokens.peek(1) === ')' || tokens.peek(2) === ':') return this.#item();
    tokens.expect('(');
    const item = this.#item();
    tokens.expect(')');
    return item;
  }

  #item(): unknown {
    const { tokens } = this;
    if (tokens.peek() === '[') return tokens.enclosed('[]', () => this.#item());
    if (tokens.peek() === '(') return Object.fromEntries(tokens.enclosed('()', () => this.#field()));
    const [text] = tokens.matching(/^(?:".*"|-?\d+|[a-z_]\w*)$/i, 'a word, a string or a whole number');
    return /^(?:["\d-]|true$|false$)/.test(text) ? JSON.parse(text) : text;
  }

  #field(): [string, unknown] {
    const key = this.tokens.take();
    this.tokens.expect(':');
    return [key, this.#item()];
  }

  #number(): Constant {
    const [, digits, suffix] = this.tokens.matching(/^(-?\d+(?:\.\d+)?(?:e[+-]\d+)?)(.*)$/, 'a number');
    const type = scalarSpelt(suffix) ?? this.tokens.fail('a constant needs the suffix of its type, as in 1u or 1f');
    if (type.family === 'float') return constant(type, Number(digits));
    const fits = /^-?\d+$/.test(digits) && `${wrap(type, BigInt(digits))}` === digits;
    return fits ? constant(type, BigInt(digits)) : this.tokens.fail(`${type.name} cannot hold ${digits}`);
  }

  #angled<Inside>(inside: () => Inside): Inside {
    this.tokens.expect('<');
    const result = inside();
    this.tokens.expect('>');
    return result;
  }

  #angledScalar(): ScalarType {
    const type = this.#angled(() => this.type());
    return type.kind === 'scalar' ? type : this.tokens.fail('expected a scalar type');
  }

  #array(): Type {
    const element = this.type();
    if (!this.tokens.accept(',')) return array(element, undefined);
    return array(element, this.tokens.peek().startsWith('@') ? this.override() : this.tokens.integer());
  }

  #pointer(): Type {
    const space = this.tokens.expect('function', 'private', 'workgroup', 'uniform', 'storage');
    this.tokens.expect(',');
    return pointer(space, this.layout());
  }

  #handle(word: string): Handle {
    const { tokens } = this;
    if (word === 'sampler' || word === 'sampler_comparison') return { kind: 'sampler', comparison: word !== 'sampler' };
    if (word === 'texture_external') return { kind: 'external-texture' };
    const [, combined, use, multisampled, shape] =
      /^texture_(combined_)?(storage_|depth_)?(multisampled_)?((?:[12]d|cube)(?:_array)?|3d|rect|buffer)$/.exec(word) ??
      tokens.fail('expected a type');
    const dimension = shape.replace('_', '-') as TextureDimension;
    if (use !== 'storage_') {
      const sampleType = use ? 'depth' : this.#angled(() => tokens.expect('f32', 'i32', 'u32'));
      return {
        kind: 'texture',
        dimension,
        sampleType,
        multisampled: Boolean(multisampled),
        ...(combined && { combined: true }),
      };
    }
    return this.#angled((): Handle => {
      const format = tokens.take();
      tokens.expect(',');
      const access = tokens.expect('read', 'write', 'read_write');
      return { kind: 'storage-texture', dimension, format, access, ...(multisampled && { multisampled: true }) };
    });
  }
}
