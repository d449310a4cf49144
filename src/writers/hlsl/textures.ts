/** The texture builtins, as methods of HLSL's texture objects. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import { constantIn } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { AttributeOf } from '../../ir/ops/index.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, i32, scalarOf, withScalar } from '../../ir/types.ts';
import { atomicOf, channelOf, hasLevels, isLayered, sizeAxesOf } from '../images.ts';
import type { Form } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, member, subscript, swizzle } from '../text/expression.ts';
import { TextureOperands } from '../text/texture-operands.ts';
import { interlocked } from './atomics.ts';
import type { HlslTypes } from './types.ts';
import { hasOneWord } from './types.ts';

const SAMPLING_METHODS: Readonly<Record<string, string | undefined>> = {
  textureSample: 'Sample',
  textureSampleBias: 'SampleBias',
  textureSampleLevel: 'SampleLevel',
  textureSampleGrad: 'SampleGrad',
  textureSampleCompare: 'SampleCmp',
  textureSampleCompareLevel: 'SampleCmpLevelZero',
  textureGatherCompare: 'GatherCmp',
};

const GATHERS = ['GatherRed', 'GatherGreen', 'GatherBlue', 'GatherAlpha'];

export function formOfTexture({ builtin, roles }: AttributeOf<'texture'>): Form {
  if (builtin.startsWith('textureAtomic')) return 'alone';
  return builtin === 'textureQueryLevel' || roles.includes('offsets') ? 'repeats' : 'expression';
}

export class TextureCall extends TextureOperands {
  readonly #dialect: HlslTypes;

  constructor(dialect: HlslTypes, operation: OperationOf<'texture'>, args: readonly Expression[]) {
    super(operation, args);
    this.#dialect = dialect;
  }

  print(): Expression {
    switch (this.builtin) {
      case 'textureDimensions':
        return this.#measure('xyz'.slice(0, sizeAxesOf(this.image)));
      case 'textureNumLayers':
        return this.#measure('xyz'[sizeAxesOf(this.image)]);
      case 'textureNumLevels':
      case 'textureNumSamples':
        return this.#measure('w');
      case 'textureLoad':
        return this.#load();
      case 'textureStore': {
        const [value] = this.given('value');
        return atom(`${this.#texel().text} = ${(hasOneWord(this.image) ? swizzle(value, [0]) : value).text}`);
      }
      case 'textureQueryLevel': {
        const methods = ['CalculateLevelOfDetail', 'CalculateLevelOfDetailUnclamped'];
        return call(
          'float2',
          methods.map((method) => this.#call(method, this.given('s', 'coords'))),
        );
      }
      case 'textureSampleBaseClampToEdge':
        return this.#sampleWithinEdges();
      default:
        return this.builtin.startsWith('textureAtomic') ? this.#atomic() : this.#sample();
    }
  }

  get #typeName(): string {
    return this.#dialect.type((this.value('t') as Value).type);
  }

  #call(method: string, args: readonly (Expression | string)[]): Expression {
    return call(member(this.texture, method).text, args);
  }

  /** These operands, where they are given, made of `scalar`. */
  #converted(scalar: ScalarType, ...roles: string[]): Expression[] {
    return roles.flatMap((role) => {
      const { type } = this.value(role) ?? {};
      if (!type || scalarOf(type) === scalar) return this.given(role);
      return call(this.#dialect.type(withScalar(type, scalar)), this.given(role));
    });
  }

  /** HLSL takes the coordinates, the layer and what follows them as one vector. */
  #position(scalar: ScalarType, after: Expression[] = []): Expression {
    const parts = [...this.#converted(scalar, 'coords', 'array_index'), ...after];
    const length = lengthOf((this.value('coords') as Value).type) + parts.length - 1;
    return parts.length === 1 ? parts[0] : call(`${this.#dialect.type(scalar)}${length}`, parts);
  }

  #texel(): Expression {
    return subscript(this.texture, this.#position(i32));
  }

  /** A depth texture is declared with four channels, like any other. */
  #narrowed(texel: Expression): Expression {
    return this.result.kind === 'scalar' ? swizzle(texel, [0]) : texel;
  }

  #load(): Expression {
    const { image } = this;
    if (hasOneWord(image)) return call(`${this.#dialect.type(channelOf(image))}4`, [this.#texel(), '0', '0', '1']);
    if (image.kind === 'storage-texture') return this.#texel();
    const level = hasLevels(this.image) ? [this.#converted(i32, 'level').at(0) ?? atom('0')] : [];
    return this.#narrowed(
      this.#call('Load', [this.#position(i32, level), ...this.#converted(i32, 'sample_index', 'offset')]),
    );
  }

  #samplingMethod(): string {
    const [component, level] = ['component', 'level'].map((role) => this.value(role));
    if (this.builtin === 'textureGather') {
      const channel = component ? constantIn(component)?.value : 0;
      if (channel === undefined || !(channel in GATHERS))
        throw this.#dialect.unsupported('HLSL cannot gather a component that is not a constant from 0 to 3');
      return GATHERS[channel];
    }
    const method = SAMPLING_METHODS[this.builtin];
    if (!method || (method === 'SampleCmpLevelZero' && level && constantIn(level)?.value !== 0))
      throw this.#dialect.unsupported('HLSL cannot compare depths with a bias, gradients or a level other than 0');
    return method;
  }

  #sample(): Expression {
    if (this.has('min_level')) throw this.#dialect.unsupported('sampling with a least level is not written in HLSL');
    const method = this.#samplingMethod();
    const compares = method.includes('Cmp');
    const extras = compares ? this.given('depth_ref') : this.#converted(f32, 'bias', 'level', 'ddx', 'ddy');
    const offsets = this.given('offsets').flatMap((all) => ['0', '1', '2', '3'].map((at) => subscript(all, atom(at))));
    const texel = this.#call(method, [
      ...this.given('s'),
      this.#position(f32),
      ...extras,
      ...this.given('offset'),
      ...offsets,
    ]);
    return compares ? texel : this.#narrowed(texel);
  }

  #sampleWithinEdges(): Expression {
    const header = `float4 NAME(${this.#typeName} t, SamplerState s, float2 coords)`;
    const helper = this.#dialect.define(this.builtin, header, [
      'uint2 size;',
      't.GetDimensions(size.x, size.y);',
      'float2 margin = 0.5f / float2(size);',
      'return t.SampleLevel(s, clamp(coords, margin, 1.0f - margin), 0.0f);',
    ]);
    return call(helper, this.given('t', 's', 'coords'));
  }

  /** `GetDimensions` gives the size, then the layers, and then the levels or samples, which go in `w`. */
  #measure(components: string): Expression {
    const count = sizeAxesOf(this.image) + Number(isLayered(this.image));
    const outputs = ['x', 'y', 'z'].slice(0, count).concat(hasLevels(this.image) || this.image.multisampled ? 'w' : []);
    const level = this.given('level').map((given) =>
      this.value('level')?.type === i32 ? call('uint', [given]) : given,
    );
    const inputs = hasLevels(this.image) ? [level.length > 0 ? 'level' : '0u'] : [];
    const parameters = [`${this.#typeName} t`, ...level.map(() => 'uint level')];
    const helper = this.#dialect.define(
      this.builtin,
      `${this.#dialect.type(this.result)} NAME(${parameters.join(', ')})`,
      [
        'uint4 size;',
        `t.GetDimensions(${[...inputs, ...outputs.map((output) => `size.${output}`)].join(', ')});`,
        `return size.${components};`,
      ],
    );
    return call(helper, [this.texture, ...level]);
  }

  #atomic(): Expression {
    const name = atomicOf(this.builtin);
    return interlocked(this.#dialect, name, channelOf(this.image), this.given('expected', 'value'), (method, rest) =>
      call(method, [this.#texel(), ...rest]),
    );
  }
}
