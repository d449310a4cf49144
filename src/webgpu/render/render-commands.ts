/** The commands that render passes and render bundles share. */
import type { Draw, IndexBuffer } from '../../raster/index.ts';
import type { HeapRange, Resource } from '../../runtime/index.ts';
import type { BindGroup } from '../bind-group.ts';
import { BindingEncoder } from '../binding-commands.ts';
import { bindPipeline, bindStage } from '../bound-groups.ts';
import type { Buffer } from '../buffer.ts';
import { checkMultiple, refuse } from '../errors.ts';
import { ShaderStage } from '../flags.ts';
import { checkLimit } from '../limits.ts';
import { UsageScope } from '../usage-scope.ts';
import { isStrip } from './pipeline-descriptor.ts';
import type { RenderPipeline } from './render-pipeline.ts';
import type { TargetLayout } from './target-layout.ts';
import { checkFits } from './target-layout.ts';

type StageResources = Pick<Draw, 'vertexResources' | 'fragmentResources'>;
type DrawCounts = Pick<Draw, 'count' | 'first' | 'instanceCount' | 'firstInstance' | 'baseVertex'>;

const INDEX_BYTES = { uint16: 2, uint32: 4 };
const INDIRECT_BYTES = { plain: 16, indexed: 20 };
const NO_COUNTS: DrawCounts = { count: 0, first: 0, instanceCount: 0, firstInstance: 0, baseVertex: 0 };

/** What an encoder is left with if its descriptor is refused. */
const NO_TARGETS: TargetLayout = { text: 'no targets', depthReadOnly: false, stencilReadOnly: false };

export class RenderEncoder extends BindingEncoder<StageResources> {
  targets = NO_TARGETS;
  /** It also keeps the memory of the draws allocated. */
  readonly scope = new UsageScope();
  drawCount = 0;
  /** The draws since the last change of a pass's own state. */
  draws: Draw[] = [];
  #pipeline: RenderPipeline | undefined;
  #indexBuffer: IndexBuffer | undefined;
  /** Draws share this array, so a change replaces it. */
  #vertexBuffers: readonly (HeapRange | undefined)[] = [];

  setPipeline(pipeline: RenderPipeline): void {
    if (pipeline === this.#pipeline) return;
    checkFits(pipeline, this);
    this.#pipeline = pipeline;
    this.bindings = undefined;
  }

  setIndexBuffer(buffer: Buffer, format: GPUIndexFormat, offset: number, size: number | undefined): void {
    checkMultiple('offset', offset, INDEX_BYTES[format]);
    const { address, byteLength } = this.#read(buffer, 'INDEX', offset, size);
    this.#indexBuffer = { address, byteLength, format };
  }

  setVertexBuffer(slot: number, buffer: Buffer | undefined, offset: number, size: number | undefined): void {
    checkLimit(this.device.limits, 'maxVertexBuffers', 'the number of vertex buffers', slot + 1);
    checkMultiple('offset', offset, 4);
    if (!buffer && offset + (size ?? 0) > 0) refuse('there is an offset or a size, but no buffer');
    const buffers = this.#vertexBuffers.slice();
    buffers[slot] = buffer && this.#read(buffer, 'VERTEX', offset, size);
    this.#vertexBuffers = buffers;
  }

  draw(counts: DrawCounts): void {
    this.#add(counts, undefined, undefined);
  }

  drawIndexed(counts: DrawCounts): void {
    const indices = this.#currentIndices();
    const end = counts.first + counts.count;
    const available = Math.floor(indices.byteLength / INDEX_BYTES[indices.format]);
    if (end > available) refuse(`the draw needs ${end} indices, but the index buffer has ${available}`);
    this.#add(counts, indices, undefined);
  }

  drawIndirect(kind: keyof typeof INDIRECT_BYTES, buffer: Buffer, offset: number): void {
    checkMultiple('indirectOffset', offset, 4);
    const indirect = this.#read(buffer, 'INDIRECT', offset, INDIRECT_BYTES[kind]);
    this.#add(NO_COUNTS, kind === 'indexed' ? this.#currentIndices() : undefined, indirect);
  }

  protected forgetBindings(): void {
    this.groups = [];
    this.bindings = this.#pipeline = this.#indexBuffer = undefined;
    this.#vertexBuffers = [];
  }

  protected override useGroup(group: BindGroup): void {
    this.scope.addGroup(group);
  }

  #read(buffer: Buffer, usage: 'INDEX' | 'VERTEX' | 'INDIRECT', offset: number, size: number | undefined): HeapRange {
    const byteLength = size ?? Math.max(0, buffer.size - offset);
    buffer.checkUsage(usage);
    buffer.checkRange(offset, byteLength);
    this.scope.addBuffer(buffer);
    return { address: buffer.address + offset, byteLength };
  }

  #currentPipeline(): RenderPipeline {
    return this.#pipeline ?? refuse('no pipeline has been set');
  }

  #currentIndices(): IndexBuffer {
    const indices = this.#indexBuffer ?? refuse('no index buffer has been set');
    const { primitive, name } = this.#currentPipeline();
    if (isStrip(primitive.topology) && primitive.stripIndexFormat !== indices.format)
      refuse(`${name} draws strips, so its stripIndexFormat must be the index buffer's, '${indices.format}'`);
    return indices;
  }

  #add(counts: DrawCounts, indexBuffer: IndexBuffer | undefined, indirect: HeapRange | undefined): void {
    const { count, first, instanceCount, firstInstance, baseVertex } = counts;
    const pipeline = this.#currentPipeline();
    const { vertexResources, fragmentResources } = (this.bindings ??= this.#bind(pipeline));
    // Which vertices an indexed draw reads is not known until it runs.
    this.#checkVertexBuffers(pipeline, indexBuffer ? 0 : first + count, firstInstance + instanceCount);
    this.drawCount++;
    this.draws.push({
      pipeline: pipeline.raster,
      vertexResources,
      fragmentResources,
      vertexBuffers: this.#vertexBuffers,
      indexBuffer,
      indirect,
      count,
      first,
      instanceCount,
      firstInstance,
      baseVertex,
    });
  }

  #bind(pipeline: RenderPipeline): StageResources {
    const bound = bindPipeline(pipeline, this.groups, ShaderStage.VERTEX | ShaderStage.FRAGMENT);
    const fragmentResources = bindStage(pipeline.fragmentSources, bound);
    const previous = this.draws.at(-1)?.fragmentResources;
    return {
      vertexResources: bindStage(pipeline.vertexSources, bound),
      // Draws that differ only in their vertices are rasterised together, if they have the very same resources.
      fragmentResources: previous && sameResources(previous, fragmentResources) ? previous : fragmentResources,
    };
  }

  #checkVertexBuffers(pipeline: RenderPipeline, vertices: number, instances: number): void {
    for (let slot = 0; slot < pipeline.buffers.length; slot++) {
      const layout = pipeline.buffers[slot];
      if (!layout) continue;
      const { byteLength } = this.#vertexBuffers[slot] ?? refuse(`${pipeline.name} needs a vertex buffer at ${slot}`);
      const elements = layout.stepMode === 'vertex' ? vertices : instances;
      const needed = elements === 0 ? 0 : (elements - 1) * layout.arrayStride + layout.extent;
      if (needed > byteLength)
        refuse(`the draw needs ${needed} bytes of vertex buffer ${slot}, which has ${byteLength}`);
    }
  }
}

function sameResources(a: readonly Resource[], b: readonly Resource[]): boolean {
  return a.length === b.length && a.every((resource, slot) => sameResource(resource, b[slot]));
}

function sameResource(a: Resource, b: Resource): boolean {
  return a === b || ('address' in a && 'address' in b && a.address === b.address && a.byteLength === b.byteLength);
}
