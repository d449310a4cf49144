/** Buffers, textures and their views, samplers and query sets. */
import { times } from '../../../test/random/generator/random.js';
import { BufferUsage, TextureUsage } from '../../../src/webgpu/flags.ts';

/** `scalar` is what a shader reads. `uses` lists what the specification allows, given the features asked for. */
const format = (name, bytes, scalar, uses) => ({ name, bytes, scalar, can: (use) => uses.split(' ').includes(use) });

export const FORMATS = [
  format('rgba8unorm', 4, 'f32', 'copy bind filter store render blend multisample resolve'),
  format('bgra8unorm-srgb', 4, 'f32', 'copy bind filter render blend multisample resolve'),
  format('r8unorm', 1, 'f32', 'copy bind filter render blend multisample resolve'),
  format('rg8sint', 2, 'i32', 'copy bind render multisample'),
  format('rgba8snorm', 4, 'f32', 'copy bind filter store'),
  format('r16uint', 2, 'u32', 'copy bind render multisample'),
  format('rgba16float', 8, 'f32', 'copy bind filter store render blend multisample resolve'),
  format('rgb10a2unorm', 4, 'f32', 'copy bind filter render blend multisample resolve'),
  format('rgb9e5ufloat', 4, 'f32', 'copy bind filter'),
  format('r32float', 4, 'f32', 'copy bind filter store render blend multisample'),
  format('rg32uint', 8, 'u32', 'copy bind store render'),
  format('rgba32sint', 16, 'i32', 'copy bind store render'),
  format('depth16unorm', 2, 'f32', 'copy depth multisample'),
  format('depth32float', 4, 'f32', 'depth multisample'),
  format('depth24plus-stencil8', 4, 'f32', 'depth stencil multisample'),
  format('stencil8', 1, 'u32', 'copy stencil multisample'),
];

export const isDepthOrStencil = ({ can }) => can('depth') || can('stencil');

export function formatFor({ random }, ...uses) {
  return random.pick(FORMATS.filter(({ can }) => uses.every(can)));
}

export const randomData = ({ random }, bytes) => ({ words: Math.ceil(bytes / 4), seed: random.between(0, 9999) });

/** It is filled, and is used for nothing else but copies, so that its uses in one pass do not conflict. */
export function bufferFor(script, use, leastSize) {
  const { random } = script;
  return script.reuse(
    'buffer',
    (buffer) => buffer.use === use && buffer.size >= leastSize,
    () => {
      const size = 4 * (Math.ceil(leastSize / 4) + random.pick([0, 0, 1, 16, 64, 300]));
      const usage = BufferUsage[use] | BufferUsage.COPY_SRC | BufferUsage.COPY_DST;
      const buffer = script.make('buffer', { size, use }, script.device, 'createBuffer', { size, usage });
      script.call('queue', 'writeBuffer', buffer, 0, randomData(script, size));
      return buffer;
    },
  );
}

export const randomSide = ({ random }) => random.pick([1, 2, 3, 4, 7, 8, 9, 16, 17, 33, 64, 65, 130]);

/** `size` has three numbers. */
export function createTexture(script, { format, size, dimension = '2d', levels = 1, samples = 1, use }) {
  const isRenderable = dimension !== '1d' && (format.can('render') || isDepthOrStencil(format));
  // An attachment's texels lie in another order.
  const attachment = samples > 1 || (isRenderable && script.random.chance(0.5)) ? TextureUsage.RENDER_ATTACHMENT : 0;
  const usage = TextureUsage[use] | TextureUsage.COPY_SRC | TextureUsage.COPY_DST | attachment;
  const descriptor = { size, dimension, format: format.name, mipLevelCount: levels, sampleCount: samples, usage };
  return script.make(
    'texture',
    { format, size, dimension, levels, samples },
    script.device,
    'createTexture',
    descriptor,
  );
}

/** A texture of a shape that allows this dimension of view. */
export function randomTexture(script, format, viewDimension, use, samples = 1) {
  const { random } = script;
  const dimension = ['1d', '3d'].includes(viewDimension) ? viewDimension : '2d';
  const width = randomSide(script);
  const isCube = viewDimension.startsWith('cube');
  const height = dimension === '1d' ? 1 : isCube ? width : randomSide(script);
  const isFlat = dimension === '1d' || samples > 1;
  const size = [width, height, isFlat ? 1 : isCube ? random.pick([6, 12, 13]) : random.between(1, 5)];
  const levels = isFlat ? 1 : random.between(1, 1 + Math.floor(Math.log2(Math.max(width, height))));
  return createTexture(script, { format, size, dimension, levels, samples, use });
}

export function sizeAt({ size, dimension }, level) {
  return size.map((side, axis) => (axis < 2 || dimension === '3d' ? Math.max(1, side >> level) : side));
}

export function randomView(script, texture, dimension, mostLevels) {
  const { random } = script;
  const layers = texture.dimension === '2d' ? texture.size[2] : 1;
  const counts = { cube: 6, 'cube-array': layers - (layers % 6), '2d-array': random.between(1, layers) };
  const arrayLayerCount = counts[dimension] ?? 1;
  const baseMipLevel = random.between(0, texture.levels - 1);
  return script.make('view', {}, texture, 'createView', {
    dimension,
    aspect: texture.format.can('depth') ? 'depth-only' : 'all',
    baseMipLevel,
    mipLevelCount: random.between(1, Math.min(mostLevels, texture.levels - baseMipLevel)),
    baseArrayLayer: random.between(0, layers - arrayLayerCount),
    arrayLayerCount,
  });
}

export const COMPARISONS = ['less', 'less-equal', 'greater', 'not-equal', 'always', 'never'];

export function randomSampler(script, compares) {
  const { random } = script;
  const isAnisotropic = random.chance(0.2);
  const [u, v, w] = times(3, () => random.pick(['clamp-to-edge', 'repeat', 'mirror-repeat']));
  const [magFilter, minFilter, mipmapFilter] = times(3, () =>
    isAnisotropic || random.chance(0.5) ? 'linear' : 'nearest',
  );
  return script.make('sampler', {}, script.device, 'createSampler', {
    addressModeU: u,
    addressModeV: v,
    addressModeW: w,
    magFilter,
    minFilter,
    mipmapFilter,
    lodMinClamp: random.pick([0, 0, 1.5]),
    lodMaxClamp: random.pick([2, 32]),
    maxAnisotropy: isAnisotropic ? 4 : 1,
    ...(compares && { compare: random.pick(COMPARISONS) }),
  });
}

export function querySetFor(script, type) {
  const count = script.random.pick([2, 3, 40]);
  return script.reuse(
    'querySet',
    (querySet) => querySet.type === type,
    () => script.make('querySet', { type, count }, script.device, 'createQuerySet', { type, count }),
  );
}

/** Members for the descriptor of a pass. */
export function timing(script) {
  if (script.random.chance(0.8)) return {};
  const querySet = querySetFor(script, 'timestamp');
  return { timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: querySet.count - 1 } };
}
