/** Bind group layouts and pipeline layouts. */
import type { Device } from './device.ts';
import { checkMultiple, refuse } from './errors.ts';
import type { LayoutEntry, LayoutEntryDescriptor } from './layout-entries.ts';
import { checkBindingSlots, checkLayoutEntry, toLayoutEntry } from './layout-entries.ts';
import { checkLimit } from './limits.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase, toInner, usable } from './objects.ts';
import type { Dictionary } from './webidl.ts';
import { nullable, toLabel, toSequence, toSize32 } from './webidl.ts';

/** What a bind group layout says, apart from its device and label. */
export class GroupShape {
  /** In order of binding. */
  readonly entries: readonly LayoutEntry[];
  /** Stands for the pipeline whose `layout: 'auto'` made the shape, which then suits no other. */
  readonly owner: symbol | undefined;
  #text: string | undefined;

  constructor(device: Device, entries: readonly LayoutEntryDescriptor[], owner?: symbol) {
    this.entries = entries.map((entry) => checkLayoutEntry(device, entry)).sort((a, b) => a.binding - b.binding);
    this.owner = owner;
    this.entries.forEach(({ binding }, index) => {
      if (index > 0 && this.entries[index - 1].binding === binding) refuse(`binding ${binding} is listed twice`);
    });
    checkBindingSlots(device.limits, this.entries);
  }

  indexOf(binding: number): number {
    return this.entries.findIndex((entry) => entry.binding === binding);
  }

  matches(other: GroupShape): boolean {
    if (this === other) return true;
    if (this.owner !== other.owner) return false;
    return (this.#text ??= JSON.stringify(this.entries)) === (other.#text ??= JSON.stringify(other.entries));
  }
}

export class BindGroupLayout extends DeviceObject {
  readonly shape: GroupShape;

  constructor(device: Device, label: string, shape: GroupShape) {
    super(device, 'bind group layout', label);
    this.shape = shape;
  }
}

export class GPUBindGroupLayout
  extends GPUObjectBase<BindGroupLayout | Invalid>
  implements globalThis.GPUBindGroupLayout
{
  declare readonly __brand: 'GPUBindGroupLayout';
}

export function createBindGroupLayout(device: Device, descriptor: Dictionary): GPUBindGroupLayout {
  const label = toLabel(descriptor.label);
  const entries = toSequence(descriptor.entries, 'entries', (entry) => toLayoutEntry(device.features, entry));
  const make = () => new BindGroupLayout(device, label, new GroupShape(device, entries));
  return new GPUBindGroupLayout(device.create('bind group layout', label, make));
}

export class PipelineLayout extends DeviceObject {
  /** By group index. A shape without entries needs no bind group. */
  readonly groups: readonly GroupShape[];

  constructor(device: Device, label: string, groups: readonly GroupShape[]) {
    super(device, 'pipeline layout', label);
    checkLimit(device.limits, 'maxBindGroups', 'the number of bind groups', groups.length);
    const entries = groups.flatMap((group) => group.entries);
    checkBindingSlots(device.limits, entries);
    this.groups = groups;
  }
}

export class GPUPipelineLayout extends GPUObjectBase<PipelineLayout | Invalid> implements globalThis.GPUPipelineLayout {
  declare readonly __brand: 'GPUPipelineLayout';
}

export function createPipelineLayout(device: Device, descriptor: Dictionary): GPUPipelineLayout {
  const label = toLabel(descriptor.label);
  const layouts = toSequence(descriptor.bindGroupLayouts, 'bindGroupLayouts', (layout) =>
    nullable(layout, 'a layout', (value, name) => toInner(value, name, GPUBindGroupLayout)),
  );
  const immediateSize = toSize32(descriptor.immediateSize ?? 0, 'immediateSize');
  const make = () => {
    checkMultiple('immediateSize', immediateSize, 4);
    checkLimit(device.limits, 'maxImmediateSize', 'the immediateSize', immediateSize);
    const groups = layouts.map((layout) => explicitShape(device, layout));
    return new PipelineLayout(device, label, groups);
  };
  return new GPUPipelineLayout(device.create('pipeline layout', label, make));
}

function explicitShape(device: Device, layout: BindGroupLayout | Invalid | undefined): GroupShape {
  if (!layout) return new GroupShape(device, []);
  const { shape } = usable(layout, device);
  if (shape.owner) refuse(`${layout.name} comes from a pipeline with layout 'auto', and suits only that pipeline`);
  return shape;
}
