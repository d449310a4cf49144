/** WGSL's texture builtins, and those that only SPIR-V has, as GLSL's. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { ScalarType } from '../../ir/types.ts';
import { f32, i32, scalarOf, vector } from '../../ir/types.ts';
import type { Image } from '../images.ts';
import { atomicOf, hasLevels, isLayered } from '../images.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, swizzle } from '../text/expression.ts';
import { braced } from '../text/statements.ts';
import { TextureOperands } from '../text/texture-operands.ts';
import type { GlslContext } from './context.ts';
import { printAtomic } from './cooperation.ts';
import { handleName } from './types.ts';

const WITHOUT_SAMPLER = 'GL_EXT_samplerless_texture_functions';

export class TextureCall extends TextureOperands {
  readonly #glsl: GlslContext;

  constructor(glsl: GlslContext, operation: OperationOf<'texture'>, args: Expression[]) {
    super(operation, args);
    this.#glsl = glsl;
  }

  print(): Expression {
    const type = this.result;
    const name = this.builtin.slice('texture'.length);
    const unsigned = (value: Expression) => this.#glsl.bitcast(value, i32, type);
    switch (name) {
      case 'Dimensions':
        return unsigned(isLayered(this.image) ? swizzle(this.#size(), [0, 1].slice(0, lengthOf(type))) : this.#size());
      case 'NumLayers':
        return unsigned(swizzle(this.#size(), [this.image.dimension === '1d-array' ? 1 : 2]));
      case 'NumLevels':
        return unsigned(this.#unsampled('textureQueryLevels', []));
      case 'NumSamples':
        return unsigned(this.#unsampled(this.#isStorage ? 'imageSamples' : 'textureSamples', []));
      case 'QueryLevel':
        return call('textureQueryLod', [this.#sampler(), ...this.given('coords')]);
      case 'Load':
        return this.#texel(this.#load());
      case 'Store':
        return call('imageStore', [...this.#place(), ...this.given('value')]);
      case 'SampleBaseClampToEdge':
        return call(this.#clampingHelper(), [this.texture, ...this.given('s', 'coords')]);
    }
    if (name.startsWith('Atomic')) return this.#atomic();
    if (name.startsWith('Gather')) return this.#gather();
    return this.has('depth_ref') ? this.#sample() : this.#texel(this.#sample());
  }

  get #isStorage(): boolean {
    return this.image.kind === 'storage-texture';
  }

  /** The operand, if there is one, made of `scalar`. */
  #cast(role: string, scalar: ScalarType): Expression[] {
    return this.given(role).map((expression) => this.#glsl.cast(this.value(role) as Value, expression, scalar));
  }

  /** WGSL's depth textures give one number. */
  #texel(texel: Expression): Expression {
    return this.result.kind === 'scalar' ? swizzle(texel, [0]) : texel;
  }

  #unsampled(name: string, args: readonly Expression[]): Expression {
    if (this.image.kind === 'texture' && !this.image.combined) this.#glsl.extensions.add(WITHOUT_SAMPLER);
    return call(name, [this.texture, ...args]);
  }

  #level(): Expression[] {
    if (!hasLevels(this.image)) return [];
    return this.has('level') ? this.#cast('level', i32) : [atom('0')];
  }

  #size(): Expression {
    return this.#unsampled(this.#isStorage ? 'imageSize' : 'textureSize', this.#level());
  }

  /** The coordinates, the layer and `rest` in one vector, whose constructor converts them. */
  #position(scalar: ScalarType, rest: readonly Expression[] = []): Expression {
    const extras = [...this.given('array_index'), ...rest];
    if (extras.length === 0) return this.#cast('coords', scalar)[0];
    return this.#glsl.construct(vector(scalar, this.#axes + extras.length), [...this.given('coords'), ...extras]);
  }

  get #axes(): number {
    return lengthOf((this.value('coords') as Value).type);
  }

  #place(): Expression[] {
    return [this.texture, this.#position(i32), ...this.#cast('sample_index', i32)];
  }

  #load(): Expression {
    const image = this.image;
    if (image.kind === 'texture') {
      const args = [...this.#place().slice(1), ...this.#level(), ...this.given('offset')];
      return this.#unsampled(this.has('offset') ? 'texelFetchOffset' : 'texelFetch', args);
    }
    return call('imageLoad', this.#place());
  }

  #atomic(): Expression {
    const operation = atomicOf(this.builtin);
    const scalar = scalarOf(this.value('value')?.type ?? this.result);
    if (scalar === f32 && operation === 'load') return this.#texel(this.#load());
    const values = this.given('expected', 'value');
    return printAtomic(this.#glsl, { family: 'imageAtomic', operation, scalar, place: this.#place(), values });
  }

  /** In GLSL the sampler's type says whether it compares. */
  #sampler(): Expression {
    const compares = this.has('depth_ref');
    const image = this.image as Extract<Image, { kind: 'texture' }>;
    if (this.has('s')) {
      const sampleType = compares ? 'depth' : image.sampleType === 'depth' ? 'f32' : image.sampleType;
      return call(handleName({ ...image, sampleType, combined: true }), [this.texture, ...this.given('s')]);
    }
    if (compares === (image.sampleType === 'depth') || this.builtin === 'textureQueryLevel') return this.texture;
    throw this.#glsl.unsupported('in GLSL, a combined sampler compares if and only if it is of a depth texture');
  }

  #gather(): Expression {
    const offsets = this.has('offsets') ? 'Offsets' : this.has('offset') ? 'Offset' : '';
    const extras = [...this.given('depth_ref', 'offset', 'offsets'), ...this.#cast('component', i32)];
    return call(`textureGather${offsets}`, [this.#sampler(), this.#position(f32), ...extras]);
  }

  /** The depth to compare with is the third component or the fourth, and comes apart where there is no room for it. */
  #samplePosition(): Expression[] {
    const { dimension } = this.image;
    const reference = this.given('depth_ref');
    if (dimension === 'cube-array') return [this.#position(f32), ...reference];
    return [this.#position(f32, dimension === '1d' && reference.length > 0 ? [atom('0.0'), ...reference] : reference)];
  }

  /** The part of the function's name that says how the level is chosen, and the arguments for that. */
  #levelChoice(): readonly [string, Expression[]] {
    const { dimension } = this.image;
    const needsExtension = this.has('depth_ref') && ['2d-array', 'cube', 'cube-array'].includes(dimension);
    if (this.has('ddx')) return ['Grad', this.given('ddx', 'ddy')];
    const isBase = this.builtin.endsWith('Level') && !this.has('level');
    // Where there are no derivatives, `texture` reads the base level.
    if (isBase && needsExtension && (this.#glsl.stage ?? 'fragment') !== 'fragment') return ['', []];
    if (isBase && needsExtension && dimension !== 'cube-array') {
      // Gradients of zero choose the base level too.
      const flat = atom(`vec${this.#axes}(0.0)`);
      return ['Grad', [flat, flat]];
    }
    const level = isBase ? [atom('0.0')] : this.#cast('level', f32);
    if (needsExtension && (level.length > 0 || (this.has('bias') && dimension !== 'cube')))
      this.#glsl.extensions.add('GL_EXT_texture_shadow_lod');
    return [level.length > 0 ? 'Lod' : '', level];
  }

  #sample(): Expression {
    const [choice, level] = this.#levelChoice();
    if (this.has('min_level')) this.#glsl.extensions.add('GL_ARB_sparse_texture_clamp');
    const name = `texture${choice}${this.has('offset') ? 'Offset' : ''}${this.has('min_level') ? 'ClampARB' : ''}`;
    const extras = this.given('offset', 'min_level', 'bias');
    return call(name, [this.#sampler(), ...this.#samplePosition(), ...level, ...extras]);
  }

  #clampingHelper(): string {
    this.#glsl.extensions.add(WITHOUT_SAMPLER);
    return this.#glsl.helper('clamp to edge', 'sample_base_clamp_to_edge', (name) =>
      braced(`vec4 ${name}(texture2D t, sampler s, vec2 coords)`, [
        'vec2 margin = 0.5 / vec2(textureSize(t, 0));',
        'return textureLod(sampler2D(t, s), clamp(coords, margin, 1.0 - margin), 0.0);',
      ]).join('\n'),
    );
  }
}
