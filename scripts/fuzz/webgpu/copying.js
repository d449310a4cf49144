/** Copies, writes and mappings. */
import { BufferUsage, MapMode } from '../../../src/webgpu/flags.ts';
import {
  bufferFor,
  createTexture,
  formatFor,
  isDepthOrStencil,
  querySetFor,
  randomData,
  randomTexture,
  sizeAt,
} from './resources.js';

const ROW_ALIGNMENT = 256;
const QUERY_BYTES = 8;

/** `[offset, size]` in whole words. Often it reaches the end, so that a small change oversteps that. */
function rangeIn({ random }, { size }) {
  const offset = 8 * random.between(0, size >> 3);
  return [offset, random.chance(0.5) ? size - offset : 4 * random.between(0, (size - offset) / 4)];
}

const anyBuffer = (script) =>
  script.reuse(
    'buffer',
    ({ use }) => use,
    () => bufferFor(script, 'COPY_DST', 8),
  );

/** Gives `[side, extent]` of a part of some texture. */
function randomBox(script) {
  const { random } = script;
  const create = () => {
    const format = formatFor(script, 'copy');
    return randomTexture(script, format, isDepthOrStencil(format) ? '2d' : random.pick(['1d', '2d', '3d']), 'COPY_DST');
  };
  const texture = script.reuse('texture', ({ format, samples }) => format.can('copy') && samples === 1, create);
  const mipLevel = random.between(0, texture.levels - 1);
  const size = sizeAt(texture, mipLevel);
  const isWhole = isDepthOrStencil(texture.format) || random.chance(0.3);
  const origin = size.map((side) => (isWhole ? 0 : random.between(0, side - 1)));
  const extent = size.map((side, axis) => (isWhole || random.chance(0.6) ? side - origin[axis] : random.between(0, 1)));
  return [{ texture, mipLevel, origin }, extent];
}

/** Gives `[layout, size]` of bytes that just hold the box. */
function layoutFor({ random }, { texture }, [width, height, depth], alignment) {
  const rowBytes = width * texture.format.bytes;
  const bytesPerRow = alignment * (Math.ceil(rowBytes / alignment) + random.between(0, 1));
  const [offset, rowsPerImage] = [16 * random.between(0, 2), height + random.between(0, 1)];
  const rows = rowsPerImage * Math.max(0, depth - 1) + Math.max(0, height - 1);
  return [{ offset, bytesPerRow, rowsPerImage }, offset + rows * bytesPerRow + rowBytes];
}

function copyWithBuffer(script, encoder) {
  const [side, extent] = randomBox(script);
  const [layout, size] = layoutFor(script, side, extent, ROW_ALIGNMENT);
  const linear = { buffer: bufferFor(script, 'COPY_DST', size), ...layout };
  if (script.random.chance(0.5)) script.call(encoder, 'copyBufferToTexture', linear, side, extent);
  else script.call(encoder, 'copyTextureToBuffer', side, linear, extent);
}

function copyBetweenTextures(script, encoder) {
  const [side, extent] = randomBox(script);
  const { format, dimension } = side.texture;
  const origin = [isDepthOrStencil(format) ? 0 : script.random.between(0, 3), 0, 0];
  const size = extent.map((length, axis) => Math.max(1, length) + origin[axis]);
  const other = { texture: createTexture(script, { format, dimension, size, use: 'COPY_DST' }), mipLevel: 0, origin };
  script.call(
    encoder,
    'copyTextureToTexture',
    ...script.random.pick([
      [side, other],
      [other, side],
    ]),
    extent,
  );
}

function copyBetweenBuffers(script, encoder) {
  const source = anyBuffer(script);
  const [offset, size] = rangeIn(script, source);
  const destination = bufferFor(script, source.use === 'COPY_DST' ? 'VERTEX' : 'COPY_DST', size);
  script.call(encoder, 'copyBufferToBuffer', source, offset, destination, destination.size - size, size);
}

function resolveQueries(script, encoder) {
  const querySet = querySetFor(script, script.random.pick(['occlusion', 'timestamp']));
  const destination = bufferFor(script, 'QUERY_RESOLVE', ROW_ALIGNMENT + QUERY_BYTES * (querySet.count - 1));
  script.call(encoder, 'resolveQuerySet', querySet, 1, querySet.count - 1, destination, ROW_ALIGNMENT);
}

function clear(script, encoder) {
  const buffer = anyBuffer(script);
  script.call(encoder, 'clearBuffer', buffer, ...rangeIn(script, buffer));
}

export function copy(script, encoder) {
  const commands = [copyWithBuffer, copyWithBuffer, copyBetweenTextures, copyBetweenBuffers, resolveQueries, clear];
  script.random.pick(commands)(script, encoder);
}

export function writeBuffer(script) {
  const buffer = anyBuffer(script);
  const [offset, size] = rangeIn(script, buffer);
  script.call('queue', 'writeBuffer', buffer, offset, randomData(script, size + 4), 1, size / 4);
}

export function writeTexture(script) {
  const [side, extent] = randomBox(script);
  const [layout, size] = layoutFor(script, side, extent, 1);
  script.call('queue', 'writeTexture', side, randomData(script, size), layout, extent);
}

export function map(script) {
  const { random } = script;
  const [mode, size, mappedAtCreation] = [
    random.pick(['READ', 'WRITE']),
    8 * random.between(0, 40),
    random.chance(0.3),
  ];
  const usage = BufferUsage[`MAP_${mode}`] | (mode === 'READ' ? BufferUsage.COPY_DST : BufferUsage.COPY_SRC);
  const buffer = script.make('buffer', { size }, script.device, 'createBuffer', { size, usage, mappedAtCreation });
  const range = rangeIn(script, buffer);
  // Only a promise whose result has a name is waited for.
  if (!mappedAtCreation && random.chance(0.7)) script.make('mapping', {}, buffer, 'mapAsync', MapMode[mode], ...range);
  else if (!mappedAtCreation) script.call(buffer, 'mapAsync', MapMode[mode], ...range);
  script.call(buffer, 'getMappedRange', ...range);
  if (random.chance(0.8)) script.call(buffer, 'unmap');
}
