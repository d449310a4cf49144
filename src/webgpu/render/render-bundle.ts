import type { Draw } from '../../raster/index.ts';
import type { Device } from '../device.ts';
import { DeviceObject, GPUObjectBase, innerOf, Invalid } from '../objects.ts';
import type { UsageScope } from '../usage-scope.ts';
import type { Dictionary } from '../webidl.ts';
import { nullable, optional, toDictionary, toLabel, toSequence, toSize32 } from '../webidl.ts';
import { GPURenderEncoderBase } from './gpu-render-commands.ts';
import { RenderEncoder } from './render-commands.ts';
import type { TargetLayout, Targets } from './target-layout.ts';
import { checkTargetLayout, toFormat } from './target-layout.ts';

export class RenderBundle extends DeviceObject {
  readonly draws: readonly Draw[];
  readonly scope: UsageScope;
  readonly targets: TargetLayout;

  constructor(encoder: RenderEncoder, label: string) {
    super(encoder.device, 'render bundle', label);
    this.draws = encoder.draws;
    this.scope = encoder.scope;
    this.targets = encoder.targets;
  }
}

export class GPURenderBundle extends GPUObjectBase<RenderBundle | Invalid> implements globalThis.GPURenderBundle {
  declare readonly __brand: 'GPURenderBundle';
}

export class GPURenderBundleEncoder
  extends GPURenderEncoderBase<RenderEncoder>
  implements globalThis.GPURenderBundleEncoder
{
  declare readonly __brand: 'GPURenderBundleEncoder';

  finish(descriptor?: GPURenderBundleDescriptor): GPURenderBundle {
    const label = toLabel(toDictionary(descriptor, 'descriptor').label);
    const encoder = innerOf(this);
    return new GPURenderBundle(encoder.finish('render bundle', label, () => new RenderBundle(encoder, label)));
  }
}

export function createRenderBundleEncoder(device: Device, descriptor: Dictionary): GPURenderBundleEncoder {
  const label = toLabel(descriptor.label);
  const given = toTargets(device.features, descriptor);
  const encoder = new RenderEncoder(device, 'render bundle encoder', label, { commands: [], resources: [] });
  const targets = device.create(encoder.kind, label, () => checkTargetLayout(device.limits, given));
  if (targets instanceof Invalid) encoder.failure = { filter: 'validation', message: targets.reason };
  else encoder.targets = targets;
  return new GPURenderBundleEncoder(encoder);
}

function toTargets(features: ReadonlySet<string>, descriptor: Dictionary): Targets {
  const { colorFormats, depthStencilFormat, sampleCount = 1 } = descriptor;
  const convert = (value: unknown, name: string) => toFormat(features, value, name);
  return {
    colors: toSequence(colorFormats, 'colorFormats', (format) => nullable(format, 'a format', convert)),
    depthStencil: optional(depthStencilFormat, 'depthStencilFormat', convert),
    sampleCount: toSize32(sampleCount, 'sampleCount'),
    depthReadOnly: Boolean(descriptor.depthReadOnly),
    stencilReadOnly: Boolean(descriptor.stencilReadOnly),
  };
}
