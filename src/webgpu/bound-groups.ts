/** The bind groups that are set on a pass, and the rules that they must meet together. */
import type { HeapRange } from '../runtime/index.ts';
import type { BindGroup, Binding, BufferBinding } from './bind-group.ts';
import type { Buffer } from './buffer.ts';
import type { ComputePipeline } from './compute-pipeline.ts';
import { refuse } from './errors.ts';
import { ShaderStage } from './flags.ts';

/** A bind group with its dynamic offsets applied. */
export interface BoundGroup {
  readonly group: BindGroup;
  readonly bindings: readonly Binding[];
}

/** What a dispatch runs on. */
export interface DispatchBindings {
  /** By the kernel's slots. */
  readonly ranges: readonly HeapRange[];
  /** All that the pipeline's layout takes in, used or not. Holding them keeps the ranges allocated. */
  readonly buffers: readonly BufferBinding[];
}

const NO_MEMORY: HeapRange = { address: 0, byteLength: 0 };

export function bindPipeline(pipeline: ComputePipeline, groups: readonly (BoundGroup | undefined)[]): DispatchBindings {
  const buffers: BufferBinding[] = [];
  const bindingsByGroup = pipeline.layout.groups.map((shape, index) => {
    if (shape.entries.length === 0) return [];
    const { group, bindings } = groups[index] ?? refuse(`${pipeline.name} needs a bind group at index ${index}`);
    if (!group.shape.matches(shape)) {
      const automatic = shape.owner ?? group.shape.owner;
      const hint = automatic ? "; a layout from a pipeline with layout 'auto' suits only that pipeline" : '';
      refuse(`the layout of ${group.name} is not the one that ${pipeline.name} has at index ${index}${hint}`);
    }
    for (const binding of bindings) if (binding.kind === 'buffer') buffers.push(binding);
    return bindings;
  });
  checkHazards(buffers);
  const ranges = pipeline.sources.map(({ variable, group, index, size }) => {
    const binding = bindingsByGroup[group][index];
    if (binding.kind !== 'buffer') return NO_MEMORY;
    if (binding.size < size)
      refuse(`'${variable.name}' needs at least ${size} bytes, but gets ${binding.size} of ${binding.buffer.name}`);
    return { address: binding.buffer.address + binding.offset, byteLength: binding.size };
  });
  return { ranges, buffers };
}

/** A buffer that a dispatch may write can be bound again only for writing, and not over the same bytes. */
function checkHazards(buffers: readonly BufferBinding[]): void {
  for (const written of buffers) {
    if (written.layout.type !== 'storage') continue;
    let sightings = 0;
    for (const other of buffers) {
      if (other.buffer !== written.buffer) continue;
      if (other.layout.type !== 'storage')
        refuse(`${other.buffer.name} is bound both as 'storage' and as '${other.layout.type}'`);
      // It meets itself once. Being the same object proves nothing, since one group may be set at two indices.
      if (aliases(written, other) && ++sightings > 1) refuse(`two writable bindings overlap in ${other.buffer.name}`);
    }
  }
}

function aliases(a: BufferBinding, b: BufferBinding): boolean {
  const visible = (a.entry.visibility & b.entry.visibility & ShaderStage.COMPUTE) !== 0;
  return visible && a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

export function checkNotWritten({ buffers }: DispatchBindings, indirect: Buffer): void {
  if (buffers.some(({ buffer, layout }) => buffer === indirect && layout.type === 'storage'))
    refuse(`${indirect.name} is both the indirect buffer and bound as 'storage'`);
}
