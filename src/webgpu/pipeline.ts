/** What compute and render pipelines share. */
import type { Failure } from './errors.ts';
import { GPUPipelineError } from './errors.ts';
import type { PipelineLayout } from './layouts.ts';
import { BindGroupLayout, GPUBindGroupLayout, GPUPipelineLayout, GroupShape } from './layouts.ts';
import { checkLimit } from './limits.ts';
import type { DeviceObject, Invalid } from './objects.ts';
import { GPUObjectBase, innerOf, usable } from './objects.ts';
import { toEnum, toSize32 } from './webidl.ts';

export type GivenLayout = PipelineLayout | Invalid | 'auto';

export function toPipelineLayout(value: unknown): GivenLayout {
  return value instanceof GPUPipelineLayout ? innerOf(value) : toEnum(value, 'layout', ['auto'] as const);
}

/** Equal for pipelines that can share their code. */
export function pipelineKey(...parts: unknown[]): string {
  return JSON.stringify(parts, (_name, value: unknown) => (Object.is(value, -0) ? '-0' : value));
}

export class GPUPipelineBase<T extends DeviceObject & { readonly layout: PipelineLayout }>
  extends GPUObjectBase<T | Invalid>
  implements globalThis.GPUPipelineBase
{
  getBindGroupLayout(index: number): GPUBindGroupLayout {
    const group = toSize32(index, 'index');
    const pipeline: T | Invalid = innerOf(this);
    const { device } = pipeline;
    const make = () => {
      const { groups } = usable(pipeline, device).layout;
      checkLimit(device.limits, 'maxBindGroups', 'the number of bind groups', group + 1);
      return new BindGroupLayout(device, '', groups.at(group) ?? new GroupShape(device, []));
    };
    return new GPUBindGroupLayout(device.create('bind group layout', '', make));
  }
}

export function throwPipelineError({ filter, message }: Failure): never {
  throw new GPUPipelineError(message, { reason: filter === 'validation' ? filter : 'internal' });
}
