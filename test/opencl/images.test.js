import { expect, test } from 'vitest';
import { scatter } from '../builtins/evaluate.js';
import { compileOpenCl, describeOnEachBackend, describeOpenCl, runOpenCl } from './support.js';

const SOURCE = `
  float4 through(image2d_t image, sampler_t s, float2 at) { return read_imagef(image, s, at); }
  kernel void flat(image2d_t image, sampler_t s, global float4 *io) {
    io[get_global_id(0)] = through(image, s, io[get_global_id(0)].xy);
  }
  kernel void volume(image3d_t image, sampler_t s, global float4 *io) {
    io[get_global_id(0)] = read_imagef(image, s, io[get_global_id(0)]);
  }
  kernel void rows(image1d_array_t image, sampler_t s, global float4 *io) {
    io[get_global_id(0)] = read_imagef(image, s, io[get_global_id(0)].xy);
  }`;

const OTHERS = `
  constant sampler_t BORDERED = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  kernel void whole(image2d_array_t image, image1d_buffer_t list, global int4 *out) {
    const sampler_t edged = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    out[0] = read_imagei(image, BORDERED, (int4)(1, 0, 9, 0));
    out[1] = read_imagei(image, BORDERED, (int4)(-1, 0, 0, 0));
    out[2] = read_imagei(image, edged, (int4)(INT_MAX, INT_MIN, 0, 0));
    out[3] = convert_int4(read_imageui(list, 1));
    out[4] = (int4)(get_image_dim(image), get_image_array_size(image), get_image_width(list));
    out[5] = (int4)(get_image_channel_order(image) == CLK_R, get_image_channel_data_type(image) == CLK_SIGNED_INT16,
                    get_image_channel_order(list) == CLK_RG, get_image_channel_data_type(list) == CLK_UNSIGNED_INT8);
  }
  kernel void fill(write_only image2d_t image) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (get_image_channel_data_type(image) == CLK_UNORM_INT8) write_imagef(image, at, (float4)(at.x * 0.2f, 2, -1, 0.4f));
    else write_imagei(image, at, (int4)(at.x, 200, -200, -1));
  }`;

/** The section "Image Addressing and Filtering" of OpenCL's specification: texel indices along one axis, and weights. */
function tapsOf(s, size, { normalizedCoords, addressMode, filter }) {
  const wrapped = { repeat: s - Math.floor(s), 'mirror-repeat': Math.abs(s - 2 * Math.round(s / 2)) }[addressMode] ?? s;
  const u = normalizedCoords ? wrapped * size : s;
  const address = (i) =>
    ({ repeat: (i + size) % size, 'clamp-to-border': i })[addressMode] ?? Math.max(0, Math.min(i, size - 1));
  if (filter === 'nearest') return [[address(Math.floor(u)), 1]];
  const first = Math.floor(u - 0.5);
  return [
    [address(first), 1 - (u - 0.5 - first)],
    [address(first + 1), u - 0.5 - first],
  ];
}

function blend(data, extent, taps, index = 0) {
  if (taps.length === 0) return [...data.subarray(4 * index, 4 * index + 4)];
  const size = extent[taps.length - 1];
  return taps
    .at(-1)
    .reduce(
      (sum, [i, weight]) =>
        i < 0 || i >= size
          ? sum
          : blend(data, extent, taps.slice(0, -1), index * size + i).map((value, c) => sum[c] + weight * value),
      [0, 0, 0, 0],
    );
}

const SAMPLERS = ['nearest', 'linear'].flatMap((filter) =>
  ['clamp-to-edge', 'clamp-to-border', 'repeat', 'mirror-repeat'].flatMap((addressMode) =>
    (addressMode.endsWith('repeat') ? [true] : [true, false]).map((normalizedCoords) => ({
      normalizedCoords,
      addressMode,
      filter,
    })),
  ),
);

describeOnEachBackend('images', (settings) => {
  let sampling, others;

  test.each([
    ['flat', [5, 3]],
    ['volume', [3, 2, 4]],
    ['rows', [4, 3]],
  ])('%s follows the specification for every sampler', async (entry, extent) => {
    const kernel = (await (sampling ??= compileOpenCl(SOURCE, settings))).kernel(entry);
    const isLayered = entry === 'rows';
    const [width, height, depthOrArrayLayers] = isLayered ? [extent[0], 1, extent[1]] : extent;
    const data = Float32Array.from({ length: 4 * extent.reduce((a, b) => a * b) }, (_, index) =>
      scatter(index * index),
    );
    const image = { data, width, height, depthOrArrayLayers, format: 'rgba32float' };
    for (const sampler of SAMPLERS) {
      const spread = sampler.normalizedCoords ? 3.5 : 8;
      const places = Float32Array.from({ length: 80 }, (_, index) => (scatter(index * index + 1) - 0.3) * spread);
      const io = places.slice();
      await kernel.run([image, sampler, io], { global: 20 });
      for (let at = 0; at < io.length; at += 4) {
        const taps = extent.map((size, axis) => tapsOf(places[at + axis], size, sampler));
        if (isLayered) taps[1] = [[Math.max(0, Math.min(Math.round(places[at + 1]), extent[1] - 1)), 1]];
        blend(data, extent, taps).forEach((value, c) =>
          expect(io[at + c], JSON.stringify(sampler)).toBeCloseTo(value, 4),
        );
      }
    }
  });

  test('have whole coordinates, constant samplers and queries', async () => {
    const program = await (others ??= compileOpenCl(OTHERS, settings));
    const image = { data: Int16Array.of(1, -2, 3, -4, 5, -6), width: 2, depthOrArrayLayers: 3, format: 'r16sint' };
    const list = { data: Uint8Array.of(1, 2, 3, 250), width: 2, format: 'rg8uint' };
    const out = new Int32Array(24);
    await program.kernel('whole').run({ image, list, out }, { global: 1 });
    expect([...out]).toEqual([-6, 0, 0, 1, 0, 0, 0, 1, -2, 0, 0, 1, 3, 250, 0, 1, 2, 1, 3, 2, 1, 1, 1, 1]);
  });

  test('are written in whichever format they have, and only within their bounds', async () => {
    const kernel = (await (others ??= compileOpenCl(OTHERS, settings))).kernel('fill');
    const [levels, integers] = [new Uint8Array(12), new Int8Array(8)];
    await kernel.run([{ data: levels.subarray(0, 8), width: 2, format: 'bgra8unorm' }], { global: [3, 2] });
    await kernel.run([{ data: integers, width: 2, format: 'rgba8sint' }], { global: [2, 1] });
    expect([...levels]).toEqual([0, 255, 0, 102, 0, 255, 51, 102, 0, 0, 0, 0]);
    expect([...integers]).toEqual([0, 127, -128, -1, 1, 127, -128, -1]);
  });
});

describeOpenCl('image and sampler arguments', () => {
  test('are reflected', async () => {
    const { reflection } = await compileOpenCl('kernel void k(write_only image2d_array_t a, sampler_t s) {}');
    expect(reflection.entryPoints[0].arguments).toEqual([
      { name: 'a', kind: 'image', type: 'write_only image2d_array_t' },
      { name: 's', kind: 'sampler', type: 'sampler_t' },
    ]);
  });

  test('are checked', async () => {
    const run = (...args) => runOpenCl('kernel void k(image1d_t a, sampler_t s) {}', args);
    const image = { data: new Uint8Array(4), width: 1 };
    await expect(run(image.data, {})).rejects.toThrow("the texture 'a' must be an object");
    await expect(run(image, { addressMode: 'repeat', normalizedCoords: false })).rejects.toThrow('normalised');
  });
});
