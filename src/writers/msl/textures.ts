/** Texture types and calls. */
import type { OperationOf } from '../../ir/nodes.ts';
import type { Handle, HandleType } from '../../ir/types.ts';
import { f32, scalarOf, u32, withScalar } from '../../ir/types.ts';
import type { CppDialect } from '../cpp/dialect.ts';
import { channelOf, declaredImage, imageOf, isDepth } from '../images.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call, member, swizzle } from '../text/expression.ts';
import { TextureOperands } from '../text/texture-operands.ts';

const CHANNELS: Readonly<Record<string, string | undefined>> = { i32: 'int', u32: 'uint' };

/** What Metal has no type for, if this is such a thing. */
export function missingHandle({ handle, lengths = [] }: HandleType): string | undefined {
  if (lengths.length > 1) return 'arrays of arrays of textures or samplers';
  if (handle.kind === 'sampler') return undefined;
  const texture = imageOf(handle);
  if (texture.kind === 'storage-texture' && texture.multisampled) return 'multisampled storage textures';
  return isDepth(texture) && texture.dimension.startsWith('1d') ? 'depth textures of one dimension' : undefined;
}

export function handleType(handle: Handle): string {
  if (handle.kind === 'sampler') return 'sampler';
  const texture = imageOf(handle);
  const [shape, layers] = texture.dimension.replace('rect', '2d').replace('buffer', '_buffer').split('-');
  const name = `${isDepth(texture) ? 'depth' : 'texture'}${shape}${texture.multisampled ? '_ms' : ''}${layers ? '_array' : ''}`;
  const channel = CHANNELS[channelOf(texture).name] ?? 'float';
  return `${name}<${channel}${texture.kind === 'texture' ? '' : `, access::${texture.access}`}>`;
}

export class TextureCall extends TextureOperands {
  readonly #dialect: CppDialect;
  /** Metal's textures of one dimension have no levels. */
  readonly #hasLevels: boolean;

  constructor(dialect: CppDialect, operation: OperationOf<'texture'>, args: readonly Expression[]) {
    super(operation, args);
    this.#dialect = dialect;
    this.#hasLevels = !/^(1d|buffer)/.test(this.image.dimension);
  }

  print(): Expression {
    const builtin = this.builtin;
    if (builtin === 'textureSampleBaseClampToEdge') return this.#sampleInside();
    if (builtin.startsWith('textureSample')) return this.#texel(this.#sample());
    if (builtin.startsWith('textureGather')) return this.#gather();
    switch (builtin) {
      case 'textureLoad':
        return this.#texel(
          this.#method('read', [...this.#texelPosition(), ...this.#level(), ...this.#unsigned('sample_index')]),
        );
      case 'textureStore':
        return this.#store();
      case 'textureDimensions':
        return this.#size();
      case 'textureNumLayers':
        return this.#method('get_array_size', []);
      case 'textureNumLevels':
        return this.#hasLevels ? this.#method('get_num_mip_levels', []) : atom('1u');
      case 'textureNumSamples':
        return this.#method('get_num_samples', []);
      case 'textureQueryLevel':
        return this.#queryLevel();
      default:
        return this.#refuse('atomic operations on textures');
    }
  }

  #refuse(what: string): never {
    throw this.#dialect.unsupported(`${what} cannot be written as MSL`);
  }

  #as(role: string, scalar: typeof u32): Expression[] {
    const [value, [expression]] = [this.value(role), this.given(role)];
    if (!value) return [];
    if (value.kind === 'constant' && value.value >= 0 && value.type !== f32) return [atom(`${value.value}`)];
    return [
      scalarOf(value.type) === scalar ? expression : this.#dialect.cast(withScalar(value.type, scalar), expression),
    ];
  }

  /** A literal keeps its suffix, or the overloads for `uint` and `ushort` would tie. */
  #unsigned(role: string): Expression[] {
    return this.#as(role, u32).map((each) => (/^\d+$/.test(each.text) ? atom(`${each.text}u`) : each));
  }

  #level(): Expression[] {
    return this.#hasLevels ? this.#unsigned('level') : [];
  }

  #method(name: string, args: readonly (Expression | string)[]): Expression {
    return call(member(this.texture, name).text, args);
  }

  /** SPIR-V reads four components even from a depth texture. */
  #texel(texel: Expression): Expression {
    return isDepth(this.image) && this.result.kind === 'vector' ? this.#dialect.cast(this.result, texel) : texel;
  }

  /** The hardware clamps a layer that is too great, which a negative one must not become. */
  #samplePosition(): Expression[] {
    const layer = this.value('array_index');
    const mayBeNegative = layer && layer.type !== u32 && !(layer.kind === 'constant' && layer.value >= 0);
    const layers = mayBeNegative
      ? [call('uint', [call('max', [...this.given('array_index'), '0'])])]
      : this.#unsigned('array_index');
    if (this.has('depth_ref') && !isDepth(this.image)) this.#refuse('a comparison with a colour texture');
    return [...this.given('s', 'coords'), ...layers, ...this.given('depth_ref')];
  }

  #texelPosition(): (Expression | string)[] {
    const { dimension } = this.image;
    const [coordinates] = this.#unsigned('coords');
    if (!dimension.startsWith('cube')) return [coordinates, ...this.#unsigned('array_index')];
    const face = swizzle(coordinates, [2]).text;
    return [swizzle(coordinates, [0, 1]), ...(dimension === 'cube' ? [face] : [`${face} % 6u`, `${face} / 6u`])];
  }

  #sample(): Expression {
    if (!this.#hasLevels && this.has('offset')) this.#refuse('an offset into a texture of one dimension');
    const name = this.has('depth_ref') ? 'sample_compare' : 'sample';
    return this.#method(name, [
      ...this.#samplePosition(),
      ...(this.#hasLevels ? this.#options() : []),
      ...this.given('offset'),
    ]);
  }

  #options(): Expression[] {
    const option = (name: string, args: Expression[]) => (args.length > 0 ? [call(name, args)] : []);
    const level = this.#as('level', f32);
    if (level.length === 0 && this.builtin.endsWith('Level')) level.push(atom('0'));
    return [
      ...option('level', level),
      ...option('bias', this.given('bias')),
      ...option(`gradient${this.image.dimension.split('-')[0]}`, this.given('ddx', 'ddy')),
      ...option('min_lod_clamp', this.given('min_level')),
    ];
  }

  #sampleInside(): Expression {
    const name = this.#dialect.overload(
      'sample_clamped_to_edge',
      'float4',
      ['texture2d<float>', 'sampler', 'float2'],
      () => [
        'const float2 margin = 0.5f / float2(uint2(a.get_width(), a.get_height()));',
        'return a.sample(b, clamp(c, margin, 1.0f - margin), level(0));',
      ],
    );
    return call(name, this.given('t', 's', 'coords'));
  }

  #gather(): Expression {
    if (this.has('offsets')) this.#refuse('a gather with four offsets');
    const args: (Expression | string)[] = [...this.#samplePosition(), ...this.given('offset')];
    const component = this.value('component');
    if (component && !isDepth(this.image)) {
      if (component.kind !== 'constant') return this.#refuse('a gather of a component that is not constant');
      if (!this.has('offset') && !this.image.dimension.startsWith('cube')) args.push('int2(0)');
      args.push(`component::${'xyzw'[component.value & 3]}`);
    }
    return this.#method(this.has('depth_ref') ? 'gather_compare' : 'gather', args);
  }

  /** Without a fence, not even the invocation itself need see what it wrote. */
  #store(): Expression {
    const write = this.#method('write', [...this.given('value'), ...this.#texelPosition()]);
    if (this.image.kind === 'texture' || this.image.access !== 'read_write') return write;
    this.#dialect.emit(`${write.text};`);
    return this.#method('fence', []);
  }

  #size(): Expression {
    const axes = ['width', 'height', 'depth'].slice(0, this.result.kind === 'vector' ? this.result.count : 1);
    const sizes = axes.map((axis) => this.#method(`get_${axis}`, this.#level()));
    return sizes.length === 1 ? sizes[0] : this.#dialect.construct(this.result, sizes);
  }

  #queryLevel(): Expression {
    if (!this.#hasLevels) this.#refuse('the level of detail of a texture of one dimension');
    const levels = ['clamped', 'unclamped'].map((kind) =>
      this.#method(`calculate_${kind}_lod`, this.given('s', 'coords')),
    );
    return this.#dialect.construct(this.result, levels);
  }
}

/** Whether a call may print an operand twice. */
export function repeatsOperands({ attribute, operands }: OperationOf<'texture'>): boolean {
  const { builtin, roles } = attribute;
  const { dimension } = declaredImage(operands[roles.indexOf('t')]);
  return /Dimensions|QueryLevel/.test(builtin) || (/Load|Store/.test(builtin) && dimension.startsWith('cube'));
}
