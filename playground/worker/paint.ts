/** One draw into a new picture. */
import { texelFormat } from '../../src/ir/textures.ts';
import type { TexelFormat } from '../../src/ir/textures.ts';
import type { Draw } from '../../src/raster/index.ts';
import { PLAIN_DRAW, plainState, runRenderPass } from '../../src/raster/index.ts';
import type { Settings } from '../../src/runtime/index.ts';
import { heap, Plane, readTexels } from '../../src/runtime/index.ts';
import type { Extent, Listeners } from './job.ts';

export const COLOR = texelFormat('rgba8unorm');
export const DEPTH = texelFormat('depth32float');

export interface Painting extends Pick<Draw, 'pipeline' | 'vertexResources' | 'fragmentResources' | 'count'> {
  readonly vertexData: readonly Uint8Array[];
  readonly extent: Extent;
}

/** Gives the texels, in rows. */
export async function paint(painting: Painting, settings: Settings, listeners: Listeners): Promise<Uint8Array> {
  const { vertexData, extent, ...draw } = painting;
  const [width, height] = extent;
  const { sampleCount } = draw.pipeline.output;
  const releases: (() => void)[] = [];
  const makePlane = (format: TexelFormat, samples: number) => {
    const plane = new Plane({ width, height, format, samples, order: 'quads', depth: 1, volume: false, levels: 1 });
    releases.push(() => plane.free());
    return plane;
  };
  const upload = (bytes: Uint8Array) => {
    const address = heap.allocate(bytes.length);
    releases.push(() => heap.free(address));
    heap.view(address, bytes.length).set(bytes);
    return { address, byteLength: bytes.length };
  };
  try {
    const picture = makePlane(COLOR, 1);
    const target =
      sampleCount === 1
        ? { surface: picture.surface(0, 0) }
        : { surface: makePlane(COLOR, sampleCount).surface(0, 0), resolveTarget: picture.surface(0, 0) };
    const color = { ...target, clearValue: [0, 0, 0, 1], discards: false };
    const depth = { surface: makePlane(DEPTH, sampleCount).surface(0, 0), clearValue: [1], discards: false };
    const attachments = { width, height, colors: [color], depth, stencil: undefined };
    const state = plainState(attachments);
    const draws = [{ ...PLAIN_DRAW, ...draw, vertexBuffers: vertexData.map(upload) }];
    await runRenderPass(
      { attachments, runs: [{ state, draws }], ...listeners },
      settings,
      new AbortController().signal,
    );

    const bytes = new Uint8Array(width * height * COLOR.bytes);
    const rows = { bytes, bytesPerRow: width * COLOR.bytes, rowsPerImage: height };
    readTexels(rows, { plane: picture, level: 0, origin: [0, 0, 0] }, [width, height, 1]);
    return bytes;
  } finally {
    for (const release of releases) release();
  }
}
