/** `heddle render`. As with `run`, all that can be checked is checked first, and the picture is written last. */
import { InvalidArgumentError } from 'commander';
import { Binder, resourceOf } from '../api/bindings.ts';
import { FindingsLog } from '../base/findings-log.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { ImageSize } from '../formats/pixels.ts';
import { BYTE_LIMIT } from '../formats/table.ts';
import { texelFormat } from '../ir/textures.ts';
import type { Draw, RenderPass } from '../raster/index.ts';
import { PLAIN_DRAW, plainState, RenderPipeline, runRenderPass } from '../raster/index.ts';
import type { Resource, SettingOptions } from '../runtime/index.ts';
import { Plane, prepareRuntime, readTexels } from '../runtime/index.ts';
import { ADAPTER_LIMITS } from '../webgpu/limits.ts';
import type { Assignments } from './arguments.ts';
import { readSettings, UsageError } from './arguments.ts';
import { bindingsOf, loadBuffers } from './buffers.ts';
import type { DataFile, DataSource } from './data.ts';
import { asDataFile, encoderFor } from './data.ts';
import { checkWritable, writeFile } from './files.ts';
import type { FullScreenOptions } from './full-screen.ts';
import { fullScreen } from './full-screen.ts';
import { readShaderFile } from './shader-file.ts';
import { supervise } from './supervise.ts';
import { isTableFile } from './tables.ts';
import { texelBuffer } from './textures.ts';

export interface RenderOptions extends FullScreenOptions, SettingOptions {
  readonly size: ImageSize;
  readonly out: DataFile;
  readonly bind?: Assignments<DataSource>;
}

const LONGEST_SIDE = ADAPTER_LIMITS.maxTextureDimension2D;
const MOST_VERTICES = 2 ** 32 - 1;
const LINEAR_SAMPLER = { magFilter: 'linear', minFilter: 'linear' };

export function readPicturePath(path: string): DataFile {
  const file = asDataFile(path);
  if (file && (file.kind === 'png' || isTableFile(file))) return file;
  throw new InvalidArgumentError('It needs a .png file, or a .npy or .csv file for floats.');
}

export async function render(path: string, options: RenderOptions): Promise<void> {
  const { size, out, bind = new Map<string, DataSource>(), vertices = 3 } = options;
  if (Math.max(size.width, size.height) > LONGEST_SIDE) throw new UsageError(`a side can be at most ${LONGEST_SIDE}`);
  if (vertices > MOST_VERTICES) throw new UsageError(`--vertices can be at most ${MOST_VERTICES}`);
  const settings = readSettings(options);
  prepareRuntime(settings);
  const format = texelFormat(out.kind === 'png' ? 'rgba8unorm' : 'rgba32float');
  if (size.width * size.height * format.bytes >= BYTE_LIMIT)
    throw new UsageError('the picture would take 2 GiB or more');
  const stages = fullScreen((await readShaderFile(path, options)).module, options, format);
  const [vertexResources, fragmentResources] = loadResources([stages.vertex, stages.fragment], bind);
  checkWritable(out.path);

  const plane = new Plane({ ...size, format, order: 'quads', depth: 1, volume: false, levels: 1, samples: 1 });
  const pipeline = new RenderPipeline(stages, settings);
  const pass = passOf(plane, { ...PLAIN_DRAW, pipeline, vertexResources, fragmentResources, count: vertices });
  const log = new FindingsLog();
  await supervise(settings, ({ signal }) => runRenderPass({ ...pass, onFindings: log.add }, settings, signal));

  const bytesPerRow = size.width * format.bytes;
  const bytes = new Uint8Array(bytesPerRow * size.height);
  const rows = { bytes, bytesPerRow, rowsPerImage: size.height };
  readTexels(rows, { plane, level: 0, origin: [0, 0, 0] }, [size.width, size.height, 1]);
  const encode = encoderFor(texelBuffer(out.path, format, bytes, size), out, { asked: size, likely: [] });
  writeFile(out.path, encode());
  log.deliver();
}

/** For each stage, by slot. */
function loadResources([vertex, fragment]: readonly Pipeline[], bind: Assignments<DataSource>): Resource[][] {
  const bindings = [...new Set([...fragment.bindings, ...vertex.bindings])];
  const both = { ...fragment, bindings };
  const loaded = new Map(loadBuffers(both, bind));
  for (const variable of bindings) {
    const { name, type } = variable;
    const isSampler = type.kind === 'handle' && type.handle.kind === 'sampler';
    if (isSampler && !loaded.has(variable)) loaded.set(variable, { name, value: LINEAR_SAMPLER });
  }
  const resources = new Binder(both).bind(bindingsOf(loaded)).map(resourceOf);
  return [vertex, fragment].map((stage) => stage.bindings.map((variable) => resources[bindings.indexOf(variable)]));
}

/** A shader that gives no alpha leaves the picture opaque. */
function passOf(plane: Plane, draw: Draw): RenderPass {
  const { width, height } = plane.shape;
  const givesAlpha = draw.pipeline.output.targets[0]?.writeMask === 0xf;
  const color = { surface: plane.surface(0, 0), clearValue: [0, 0, 0, givesAlpha ? 0 : 1], discards: false };
  return {
    attachments: { width, height, colors: [color], depth: undefined, stencil: undefined },
    runs: [{ state: plainState(plane.shape), draws: [draw] }],
  };
}
