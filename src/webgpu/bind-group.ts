import type { Buffer } from './buffer.ts';
import type { Device } from './device.ts';
import { checkMultiple, refuse } from './errors.ts';
import { GPUBuffer } from './gpu-buffer.ts';
import type { BufferLayout, LayoutEntry } from './layout-entries.ts';
import { isWritable } from './layout-entries.ts';
import type { BindGroupLayout, GroupShape } from './layouts.ts';
import { GPUBindGroupLayout } from './layouts.ts';
import type { Limits } from './limits.ts';
import { checkLimit } from './limits.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase, innerOf, toInner, usable } from './objects.ts';
import type { Sampler } from './sampler.ts';
import { GPUSampler } from './sampler.ts';
import { checkViewBinding } from './textures/bindings.ts';
import { GPUTexture, GPUTextureView, toTextureView } from './textures/gpu-texture.ts';
import type { TextureView } from './textures/view.ts';
import type { Dictionary } from './webidl.ts';
import { optional, required, toDictionary, toLabel, toSequence, toSize32, toSize64 } from './webidl.ts';

interface BufferBinding {
  readonly kind: 'buffer';
  readonly entry: LayoutEntry;
  readonly writable: boolean;
  readonly layout: BufferLayout;
  readonly buffer: Buffer;
  readonly offset: number;
  readonly size: number;
}

interface TextureBinding {
  readonly kind: 'texture';
  readonly entry: LayoutEntry;
  readonly writable: boolean;
  readonly view: TextureView;
}

export type MemoryBinding = BufferBinding | TextureBinding;

export type Binding = MemoryBinding | { readonly kind: 'sampler'; readonly sampler: Sampler };

type Resource =
  | { readonly kind: 'buffer'; readonly buffer: Buffer | Invalid; readonly offset: number; readonly size?: number }
  | { readonly kind: 'texture'; readonly view: TextureView | Invalid }
  | { readonly kind: 'sampler'; readonly sampler: Sampler | Invalid };

interface Entry {
  readonly binding: number;
  readonly resource: Resource;
}

export class BindGroup extends DeviceObject {
  readonly shape: GroupShape;
  /** One for each of the shape's entries. */
  readonly bindings: readonly Binding[];

  constructor(device: Device, label: string, layout: BindGroupLayout, entries: readonly Entry[]) {
    super(device, 'bind group', label);
    const { shape } = layout;
    const resources = new Array<Resource | undefined>(shape.entries.length);
    for (const { binding, resource } of entries) {
      const index = shape.indexOf(binding);
      const hint = shape.owner ? "; layout 'auto' leaves out what the entry point does not use" : '';
      if (index < 0) refuse(`${layout.name} has no binding ${binding}${hint}`);
      if (resources[index]) refuse(`binding ${binding} is given twice`);
      resources[index] = resource;
    }
    this.shape = shape;
    this.bindings = shape.entries.map((entry, index) =>
      bind(device, entry, resources[index] ?? refuse(`binding ${entry.binding} of ${layout.name} is not given`)),
    );
  }

  checkAvailable(): void {
    for (const binding of this.bindings) {
      if (binding.kind === 'buffer') binding.buffer.checkAvailable();
      else if (binding.kind === 'texture') binding.view.checkAvailable();
    }
  }

  /** The bindings, with each dynamic one moved by the next of the offsets. */
  withOffsets(offsets: readonly number[]): readonly Binding[] {
    let count = 0;
    for (const binding of this.bindings) if (isDynamic(binding)) count++;
    if (offsets.length !== count) refuse(`${this.name} takes ${count} dynamic offsets, not ${offsets.length}`);
    if (count === 0) return this.bindings;
    let next = 0;
    return this.bindings.map((binding) => {
      if (binding.kind !== 'buffer' || !isDynamic(binding)) return binding;
      const shift = offsets[next++];
      checkMultiple('dynamic offset', shift, offsetAlignment(this.device.limits, binding.layout));
      binding.buffer.checkRange(binding.offset + shift, binding.size);
      return { ...binding, offset: binding.offset + shift };
    });
  }
}

function isDynamic(binding: Binding): boolean {
  return binding.kind === 'buffer' && binding.layout.hasDynamicOffset;
}

function offsetAlignment(limits: Limits, { type }: BufferLayout): number {
  return type === 'uniform' ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment;
}

function bind(device: Device, entry: LayoutEntry, resource: Resource): Binding {
  const { binding, resource: layout } = entry;
  const writable = isWritable(layout);
  if (layout.kind === 'buffer' && resource.kind === 'buffer') {
    const buffer = usable(resource.buffer, device);
    const { offset, size = Math.max(0, buffer.size - offset) } = resource;
    return checkBufferBinding(device.limits, { kind: 'buffer', entry, writable, layout, buffer, offset, size });
  }
  if (layout.kind === 'sampler' && resource.kind === 'sampler') {
    const sampler = usable(resource.sampler, device);
    if (!sampler.suits(layout.type)) refuse(`binding ${binding} takes a '${layout.type}' sampler, not ${sampler.name}`);
    return { kind: 'sampler', sampler };
  }
  if (layout.kind !== 'buffer' && layout.kind !== 'sampler' && resource.kind === 'texture') {
    const view = usable(resource.view, device);
    checkViewBinding(binding, layout, view);
    return { kind: 'texture', entry, writable, view };
  }
  refuse(`binding ${binding} is given a ${resource.kind}, but its layout says '${layout.kind}'`);
}

function checkBufferBinding(limits: Limits, binding: BufferBinding): BufferBinding {
  const { entry, layout, buffer, offset, size } = binding;
  const least = Math.max(1, layout.minBindingSize);
  buffer.checkRange(offset, size);
  if (size < least)
    refuse(`binding ${entry.binding} gets ${size} bytes of ${buffer.name}, and needs at least ${least}`);
  checkMultiple('offset of a binding', offset, offsetAlignment(limits, layout));
  if (layout.type === 'uniform') {
    buffer.checkUsage('UNIFORM');
    checkLimit(limits, 'maxUniformBufferBindingSize', 'the size of a binding', size);
  } else {
    buffer.checkUsage('STORAGE');
    checkLimit(limits, 'maxStorageBufferBindingSize', 'the size of a binding', size);
    checkMultiple('size of a storage binding', size, 4);
  }
  return binding;
}

export class GPUBindGroup extends GPUObjectBase<BindGroup | Invalid> implements globalThis.GPUBindGroup {
  declare readonly __brand: 'GPUBindGroup';
}

export function createBindGroup(device: Device, descriptor: Dictionary): GPUBindGroup {
  const label = toLabel(descriptor.label);
  const entries = toSequence(descriptor.entries, 'entries', toEntry);
  const layout = toInner(descriptor.layout, 'layout', GPUBindGroupLayout);
  const make = () => new BindGroup(device, label, usable(layout, device), entries);
  return new GPUBindGroup(device.create('bind group', label, make));
}

function toEntry(value: unknown): Entry {
  const { binding, resource } = toDictionary(value, 'an entry');
  return { binding: toSize32(binding, 'binding'), resource: toResource(required(resource, 'resource')) };
}

function toResource(value: unknown): Resource {
  if (value instanceof GPUSampler) return { kind: 'sampler', sampler: innerOf(value) };
  if (value instanceof GPUBuffer) return { kind: 'buffer', buffer: innerOf(value), offset: 0 };
  if (value instanceof GPUTextureView || value instanceof GPUTexture)
    return { kind: 'texture', view: toTextureView(value, 'resource') };
  const { buffer, offset = 0, size } = toDictionary(value, 'resource');
  return {
    kind: 'buffer',
    buffer: toInner(buffer, 'resource.buffer', GPUBuffer),
    offset: toSize64(offset, 'offset'),
    size: optional(size, 'size', toSize64),
  };
}
