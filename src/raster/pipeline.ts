/** A render pipeline: its kernels, and its state in the form that set-up asks for. */
import type { OutputState } from '../builtins/output/state.ts';
import type { VertexLayout } from '../compiler/render/records.ts';
import { layOutVertex, PRIMITIVE_FLAG, samplePositions, SUBPIXELS } from '../compiler/render/records.ts';
import { tilePipeline } from '../compiler/render/tile-pipeline.ts';
import type { VertexBufferLayout } from '../compiler/render/vertex-pipeline.ts';
import { extentOf, vertexPipeline } from '../compiler/render/vertex-pipeline.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { Variable } from '../ir/values.ts';
import { engineFor } from '../runtime/engines.ts';
import { RunnableKernel } from '../runtime/kernel.ts';
import type { Settings } from '../runtime/settings.ts';

/** WebGPU's descriptor, copied and with every default filled in. */
export interface RenderPipelineDescription {
  readonly vertex: Pipeline;
  readonly fragment: Pipeline | undefined;
  readonly buffers: readonly (VertexBufferLayout | undefined)[];
  readonly topology: GPUPrimitiveTopology;
  readonly frontFace: GPUFrontFace;
  readonly cullMode: GPUCullMode;
  readonly unclippedDepth: boolean;
  readonly depthBias: { readonly constant: number; readonly slopeScale: number; readonly clamp: number };
  /** Targets, depth and stencil, and multisampling. */
  readonly output: OutputState;
}

/** In bytes. `extent` is how far into an element its attributes reach. */
interface UsedBuffer {
  readonly slot: number;
  readonly stride: number;
  readonly extent: number;
}

const FLOAT_MANTISSA_BITS = 23;

/** Making one compiles nothing. */
export class RenderPipeline {
  readonly output: OutputState;
  readonly layout: VertexLayout;
  /** In the order in which the vertex kernel binds them. */
  readonly buffers: readonly UsedBuffer[];
  readonly vertexKernel: RunnableKernel;
  /** A primitive's vertices, and the edges of its shape. */
  readonly corners: number;
  readonly edges: 3 | 4;
  readonly isStrip: boolean;
  /** The flags of a triangle that winds so on the screen, unless it is culled. */
  readonly clockwise: number | undefined;
  readonly counterClockwise: number | undefined;
  /** How far the nearest sample is from a pixel's side, in subpixels. */
  readonly sampleInset: number;
  readonly isBiased: boolean;
  readonly writesResources: boolean;
  readonly #description: RenderPipelineDescription;
  readonly #settings: Settings;
  readonly #tileKernels: (RunnableKernel | undefined)[] = [];

  constructor(description: RenderPipelineDescription, settings: Settings) {
    const { vertex, fragment, topology, unclippedDepth, depthBias, output } = description;
    this.#description = description;
    this.#settings = settings;
    this.output = output;
    this.layout = layOutVertex(vertex.entryPoint.outputs, fragment?.entryPoint.inputs ?? []);
    const used = description.buffers.flatMap((buffer, slot) => (buffer?.attributes.length ? [{ slot, buffer }] : []));
    this.buffers = used.map(({ slot, buffer }) => ({ slot, stride: buffer.arrayStride, extent: extentOf(buffer) }));
    const state = { buffers: used.map(({ buffer }) => buffer), layout: this.layout, unclippedDepth };
    this.vertexKernel = new RunnableKernel(vertexPipeline(vertex, state), settings);
    this.corners = topology.startsWith('triangle') ? 3 : topology.startsWith('line') ? 2 : 1;
    this.edges = this.corners === 3 ? 3 : 4;
    this.isStrip = topology.endsWith('strip');
    this.clockwise = flagsOf(description, 'cw');
    this.counterClockwise = flagsOf(description, 'ccw');
    this.sampleInset = (Math.min(...samplePositions(output.sampleCount).flat()) * SUBPIXELS) / 8;
    this.isBiased = output.depth !== undefined && (depthBias.constant !== 0 || depthBias.slopeScale !== 0);
    this.writesResources = fragment?.bindings.some(isWritable) ?? false;
  }

  tileKernel(countsSamples: boolean): RunnableKernel {
    return (this.#tileKernels[Number(countsSamples)] ??= this.#makeTileKernel(countsSamples));
  }

  /** For a triangle with that slope of depth, and no vertex deeper than `greatest`. */
  depthBias(slope: number, greatest: number): number {
    const { constant, slopeScale, clamp } = this.#description.depthBias;
    const format = this.output.depth?.format;
    const step =
      format?.encoding === 'unorm'
        ? 1 / (2 ** format.bits[0] - 1)
        : 2 ** (Math.floor(Math.log2(greatest)) - FLOAT_MANTISSA_BITS);
    const bias = constant * step + slopeScale * slope;
    return clamp > 0 ? Math.min(bias, clamp) : clamp < 0 ? Math.max(bias, clamp) : bias;
  }

  #makeTileKernel(countsSamples: boolean): RunnableKernel {
    const { output, layout, edges } = this;
    const settings = this.#settings;
    const target = settings.backend === 'interpreter' ? undefined : engineFor(settings).target;
    const fusesPlanes = settings.math === 'fast' && target?.fusedMultiplyAdd === true;
    const state = { output, layout, edges, countsSamples, fusesPlanes };
    return new RunnableKernel(tilePipeline(this.#description.fragment, state, target), settings);
  }
}

function flagsOf({ frontFace, cullMode }: RenderPipelineDescription, winding: GPUFrontFace): number | undefined {
  const face = winding === frontFace ? 'front' : 'back';
  if (face === cullMode) return undefined;
  return face === 'front' ? PRIMITIVE_FLAG.frontFacing : 0;
}

function isWritable({ type, writable }: Variable): boolean {
  return type.kind === 'handle' ? type.handle.kind === 'storage-texture' : writable;
}
