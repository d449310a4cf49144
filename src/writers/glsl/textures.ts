/** WGSL's texture builtins, and those that only SPIR-V has, as GLSL's. */
import type { OperationOf, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { HandleType, ScalarType } from '../../ir/types.ts';
import { f32, i32, scalarOf, vector } from '../../ir/types.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, swizzle } from '../text/expression.ts';
import { braced } from '../text/statements.ts';
import type { GlslContext } from './context.ts';
import { printAtomic } from './cooperation.ts';
import type { Image } from './types.ts';
import { handleName, imageOf } from './types.ts';

const WITHOUT_SAMPLER = 'GL_EXT_samplerless_texture_functions';

/** A view is printed as the texture that it is of. */
function imageBehind(value: Value): Image {
  return isOp(value, 'viewHandle') ? imageBehind(value.operands[0]) : imageOf((value.type as HandleType).handle);
}

export function printTexture(glsl: GlslContext, operation: OperationOf<'texture'>, args: Expression[]): Expression {
  return new TextureCall(glsl, operation, args).print();
}

class TextureCall {
  readonly #glsl: GlslContext;
  readonly #operation: OperationOf<'texture'>;
  readonly #operands: ReadonlyMap<string, { readonly value: Value; readonly expression: Expression }>;
  readonly #image: Image;
  readonly #texture: Expression;

  constructor(glsl: GlslContext, operation: OperationOf<'texture'>, args: Expression[]) {
    const { attribute, operands } = operation;
    const at = attribute.roles.indexOf('t');
    this.#glsl = glsl;
    this.#operation = operation;
    this.#operands = new Map(
      attribute.roles.map((role, index) => [role, { value: operands[index], expression: args[index] }]),
    );
    this.#image = imageBehind(operands[at]);
    this.#texture = args[at];
  }

  print(): Expression {
    const { attribute, type } = this.#operation;
    const name = attribute.builtin.slice('texture'.length);
    const unsigned = (value: Expression) => this.#glsl.bitcast(value, i32, type);
    switch (name) {
      case 'Dimensions':
        return unsigned(
          this.#image.dimension.endsWith('array')
            ? swizzle(this.#size(), [0, 1].slice(0, lengthOf(type)))
            : this.#size(),
        );
      case 'NumLayers':
        return unsigned(swizzle(this.#size(), [this.#image.dimension === '1d-array' ? 1 : 2]));
      case 'NumLevels':
        return unsigned(this.#unsampled('textureQueryLevels', []));
      case 'NumSamples':
        return unsigned(this.#unsampled(this.#isStorage ? 'imageSamples' : 'textureSamples', []));
      case 'QueryLevel':
        return call('textureQueryLod', [this.#sampler(), ...this.#take('coords')]);
      case 'Load':
        return this.#texel(this.#load());
      case 'Store':
        return call('imageStore', [...this.#place(), ...this.#take('value')]);
      case 'SampleBaseClampToEdge':
        return call(this.#clampingHelper(), [this.#texture, ...this.#take('s'), ...this.#take('coords')]);
    }
    if (name.startsWith('Atomic')) return this.#atomic(name.slice('Atomic'.length));
    if (name.startsWith('Gather')) return this.#gather();
    return this.#has('depth_ref') ? this.#sample() : this.#texel(this.#sample());
  }

  get #isStorage(): boolean {
    return this.#image.kind === 'storage-texture';
  }

  #has(role: string): boolean {
    return this.#operands.has(role);
  }

  /** The operand, if there is one. */
  #take(role: string, scalar?: ScalarType): Expression[] {
    const operand = this.#operands.get(role);
    if (!operand) return [];
    return [scalar ? this.#glsl.cast(operand.value, operand.expression, scalar) : operand.expression];
  }

  /** WGSL's depth textures give one number. */
  #texel(texel: Expression): Expression {
    return this.#operation.type.kind === 'scalar' ? swizzle(texel, [0]) : texel;
  }

  #unsampled(name: string, args: readonly Expression[]): Expression {
    if (this.#image.kind === 'texture' && !this.#image.combined) this.#glsl.extensions.add(WITHOUT_SAMPLER);
    return call(name, [this.#texture, ...args]);
  }

  #level(): Expression[] {
    const { dimension, multisampled } = this.#image;
    if (this.#isStorage || multisampled || dimension === 'rect' || dimension === 'buffer') return [];
    return this.#has('level') ? this.#take('level', i32) : [atom('0')];
  }

  #size(): Expression {
    return this.#unsampled(this.#isStorage ? 'imageSize' : 'textureSize', this.#level());
  }

  /** The coordinates, the layer and `rest` in one vector, whose constructor converts them. */
  #position(scalar: ScalarType, rest: readonly Expression[] = []): Expression {
    const extras = [...this.#take('array_index'), ...rest];
    if (extras.length === 0) return this.#take('coords', scalar)[0];
    return this.#glsl.construct(vector(scalar, this.#axes + extras.length), [...this.#take('coords'), ...extras]);
  }

  get #axes(): number {
    const { attribute, operands } = this.#operation;
    return lengthOf(operands[attribute.roles.indexOf('coords')].type);
  }

  #place(): Expression[] {
    return [this.#texture, this.#position(i32), ...this.#take('sample_index', i32)];
  }

  #load(): Expression {
    const image = this.#image;
    if (image.kind === 'texture') {
      const args = [...this.#place().slice(1), ...this.#level(), ...this.#take('offset')];
      return this.#unsampled(this.#has('offset') ? 'texelFetchOffset' : 'texelFetch', args);
    }
    return call('imageLoad', this.#place());
  }

  #atomic(name: string): Expression {
    const operation = (name[0].toLowerCase() + name.slice(1)) as AtomicOperation;
    const scalar = scalarOf(this.#operands.get('value')?.value.type ?? this.#operation.type);
    if (scalar === f32 && operation === 'load') return this.#texel(this.#load());
    const values = [...this.#take('expected'), ...this.#take('value')];
    return printAtomic(this.#glsl, { family: 'imageAtomic', operation, scalar, place: this.#place(), values });
  }

  /** In GLSL the sampler's type says whether it compares. */
  #sampler(): Expression {
    const compares = this.#has('depth_ref');
    const image = this.#image as Extract<Image, { kind: 'texture' }>;
    if (this.#has('s')) {
      const sampleType = compares ? 'depth' : image.sampleType === 'depth' ? 'f32' : image.sampleType;
      return call(handleName({ ...image, sampleType, combined: true }), [this.#texture, ...this.#take('s')]);
    }
    if (compares === (image.sampleType === 'depth') || this.#operation.attribute.builtin === 'textureQueryLevel')
      return this.#texture;
    throw this.#glsl.unsupported('in GLSL, a combined sampler compares if and only if it is of a depth texture');
  }

  #gather(): Expression {
    const offsets = this.#has('offsets') ? 'Offsets' : this.#has('offset') ? 'Offset' : '';
    const extras = [
      ...this.#take('depth_ref'),
      ...this.#take('offset'),
      ...this.#take('offsets'),
      ...this.#take('component', i32),
    ];
    return call(`textureGather${offsets}`, [this.#sampler(), this.#position(f32), ...extras]);
  }

  /** The depth to compare with is the third component or the fourth, and comes apart where there is no room for it. */
  #samplePosition(): Expression[] {
    const { dimension } = this.#image;
    const reference = this.#take('depth_ref');
    if (dimension === 'cube-array') return [this.#position(f32), ...reference];
    return [this.#position(f32, dimension === '1d' && reference.length > 0 ? [atom('0.0'), ...reference] : reference)];
  }

  /** The part of the function's name that says how the level is chosen, and the arguments for that. */
  #levelChoice(): readonly [string, Expression[]] {
    const { dimension } = this.#image;
    const needsExtension = this.#has('depth_ref') && ['2d-array', 'cube', 'cube-array'].includes(dimension);
    if (this.#has('ddx')) return ['Grad', [...this.#take('ddx'), ...this.#take('ddy')]];
    const isBase = this.#operation.attribute.builtin.endsWith('Level') && !this.#has('level');
    // Where there are no derivatives, `texture` reads the base level.
    if (isBase && needsExtension && (this.#glsl.stage ?? 'fragment') !== 'fragment') return ['', []];
    if (isBase && needsExtension && dimension !== 'cube-array') {
      // Gradients of zero choose the base level too.
      const flat = atom(`vec${this.#axes}(0.0)`);
      return ['Grad', [flat, flat]];
    }
    const level = isBase ? [atom('0.0')] : this.#take('level', f32);
    if (needsExtension && (level.length > 0 || (this.#has('bias') && dimension !== 'cube')))
      this.#glsl.extensions.add('GL_EXT_texture_shadow_lod');
    return [level.length > 0 ? 'Lod' : '', level];
  }

  #sample(): Expression {
    const [choice, level] = this.#levelChoice();
    if (this.#has('min_level')) this.#glsl.extensions.add('GL_ARB_sparse_texture_clamp');
    const name = `texture${choice}${this.#has('offset') ? 'Offset' : ''}${this.#has('min_level') ? 'ClampARB' : ''}`;
    const extras = ['offset', 'min_level', 'bias'].flatMap((role) => this.#take(role));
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
