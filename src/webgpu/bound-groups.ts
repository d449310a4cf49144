/** The bind groups that are set on a pass, and the rules that they must meet together. */
import type { Resource } from '../runtime/index.ts';
import type { BindGroup, Binding, MemoryBinding } from './bind-group.ts';
import type { Buffer } from './buffer.ts';
import { refuse } from './errors.ts';
import type { PipelineLayout } from './layouts.ts';
import type { BindingSource } from './shader-bindings.ts';
import { refuseMixedUse, useOf } from './usage-scope.ts';

/** A bind group with its dynamic offsets applied. */
export interface BoundGroup {
  readonly group: BindGroup;
  readonly bindings: readonly Binding[];
}

/** All that a pipeline's layout takes in, used or not. Holding it keeps the memory allocated. */
export type PipelineBindings = readonly (readonly Binding[])[];

/** By a kernel's slots. */
export type StageBindings = readonly Resource[];

interface LaidOutPipeline {
  readonly name: string;
  readonly layout: PipelineLayout;
}

/** Checks the groups against a pipeline that has the given stages. */
export function bindPipeline(
  pipeline: LaidOutPipeline,
  groups: readonly (BoundGroup | undefined)[],
  stages: number,
): PipelineBindings {
  const memories: MemoryBinding[] = [];
  const bound = pipeline.layout.groups.map((shape, index) => {
    if (shape.entries.length === 0) return [];
    const { group, bindings } = groups[index] ?? refuse(`${pipeline.name} needs a bind group at index ${index}`);
    if (!group.shape.matches(shape)) {
      const automatic = shape.owner ?? group.shape.owner;
      const hint = automatic ? "; a layout from a pipeline with layout 'auto' suits only that pipeline" : '';
      refuse(`the layout of ${group.name} is not the one that ${pipeline.name} has at index ${index}${hint}`);
    }
    for (const binding of bindings) if (binding.kind !== 'sampler') memories.push(binding);
    return bindings;
  });
  checkHazards(memories, stages);
  return bound;
}

export function bindStage(sources: readonly BindingSource[], bound: PipelineBindings): StageBindings {
  return sources.map(({ variable, group, index, size }) => {
    const binding = bound[group][index];
    if (binding.kind === 'sampler') return binding.sampler.state;
    if (binding.kind === 'texture') return binding.view.planes[0];
    if (binding.size < size)
      refuse(`'${variable.name}' needs at least ${size} bytes, but gets ${binding.size} of ${binding.buffer.name}`);
    return { address: binding.buffer.address + binding.offset, byteLength: binding.size };
  });
}

/** What a shader may write can be bound again only for writing, and not so that one stage sees the same bytes twice. */
function checkHazards(memories: readonly MemoryBinding[], stages: number): void {
  for (const written of memories) {
    if (!written.writable) continue;
    const resource = written.kind === 'buffer' ? written.buffer : written.view.texture;
    let sightings = 0;
    for (const other of memories) {
      if (!shareSubresource(written, other)) continue;
      if (useOf(other) !== useOf(written)) refuseMixedUse(resource, useOf(written), useOf(other));
      const visible = (written.entry.visibility & other.entry.visibility & stages) !== 0;
      // It meets itself once. Being the same object proves nothing, since one group may be set at two indices.
      if (visible && shareBytes(written, other) && ++sightings > 1)
        refuse(`two writable bindings overlap in ${resource.name}`);
    }
  }
}

/** A whole buffer is one subresource. A format that can be written has only one aspect. */
function shareSubresource(a: MemoryBinding, b: MemoryBinding): boolean {
  if (a.kind === 'buffer') return b.kind === 'buffer' && a.buffer === b.buffer;
  return b.kind === 'texture' && a.view.overlaps(b.view);
}

function shareBytes(a: MemoryBinding, b: MemoryBinding): boolean {
  return a.kind !== 'buffer' || b.kind !== 'buffer' || (a.offset < b.offset + b.size && b.offset < a.offset + a.size);
}

export function checkNotWritten(bound: PipelineBindings, indirect: Buffer): void {
  const writes = (binding: Binding) => binding.kind === 'buffer' && binding.buffer === indirect && binding.writable;
  if (bound.some((bindings) => bindings.some(writes)))
    refuse(`${indirect.name} is both the indirect buffer and bound as 'storage'`);
}
