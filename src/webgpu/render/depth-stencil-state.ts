/** A pipeline's depth and stencil tests, and its depth bias. */
import type { CompareFunction } from '../../ir/textures.ts';
import type { OutputState, RenderPipelineDescription, StencilFace, StencilState } from '../../raster/index.ts';
import { refuse } from '../errors.ts';
import { toCompareFunction } from '../sampler.ts';
import type { Format } from '../textures/formats.ts';
import { optional, toDictionary, toEnum, toFloat, toSigned32, toSize32 } from '../webidl.ts';
import { toFormat } from './target-layout.ts';

export interface DepthStencilDescriptor {
  readonly format: Format;
  readonly depthWriteEnabled: boolean | undefined;
  readonly depthCompare: CompareFunction | undefined;
  readonly stencil: StencilState;
  readonly bias: RenderPipelineDescription['depthBias'];
}

const ALL_BITS = 0xffff_ffff;

// prettier-ignore
const OPERATIONS = [
  'keep', 'zero', 'replace', 'invert', 'increment-clamp', 'decrement-clamp', 'increment-wrap', 'decrement-wrap',
] as const;

export function toDepthStencil(features: ReadonlySet<string>, value: unknown): DepthStencilDescriptor {
  const state = toDictionary(value, 'depthStencil');
  const { depthBias = 0, depthBiasClamp = 0, depthBiasSlopeScale = 0 } = state;
  const { stencilReadMask = ALL_BITS, stencilWriteMask = ALL_BITS } = state;
  return {
    format: toFormat(features, state.format, 'format'),
    depthWriteEnabled: optional(state.depthWriteEnabled, 'depthWriteEnabled', Boolean),
    depthCompare: optional(state.depthCompare, 'depthCompare', toCompareFunction),
    stencil: {
      front: toStencilFace(state.stencilFront, 'stencilFront'),
      back: toStencilFace(state.stencilBack, 'stencilBack'),
      readMask: toSize32(stencilReadMask, 'stencilReadMask'),
      writeMask: toSize32(stencilWriteMask, 'stencilWriteMask'),
    },
    bias: {
      constant: toSigned32(depthBias, 'depthBias'),
      slopeScale: toFloat(depthBiasSlopeScale, 'depthBiasSlopeScale'),
      clamp: toFloat(depthBiasClamp, 'depthBiasClamp'),
    },
  };
}

function toStencilFace(value: unknown, name: string): StencilFace {
  const { compare = 'always', depthFailOp = 'keep', failOp = 'keep', passOp = 'keep' } = toDictionary(value, name);
  return {
    compare: toCompareFunction(compare, 'compare'),
    depthFailOp: toEnum(depthFailOp, 'depthFailOp', OPERATIONS),
    failOp: toEnum(failOp, 'failOp', OPERATIONS),
    passOp: toEnum(passOp, 'passOp', OPERATIONS),
  };
}

export function checkDepthStencil(
  descriptor: DepthStencilDescriptor,
  topology: GPUPrimitiveTopology,
): Pick<OutputState, 'depth' | 'stencil'> {
  const { format, depthWriteEnabled: writes = false, depthCompare: compare = 'always', stencil, bias } = descriptor;
  if (format.depth) checkDepthIsStated(descriptor);
  else if (writes || compare !== 'always') refuse(`the format '${format.name}' has no depth to test or write`);
  if (!format.stencil && [stencil.front, stencil.back].some((face) => face.compare !== 'always' || changes(face)))
    refuse(`the format '${format.name}' has no stencil to test or write`);
  if (!topology.startsWith('triangle') && Object.values(bias).some((value) => value !== 0))
    refuse(`the topology '${topology}' cannot have a depth bias`);
  return { depth: format.depth && { format: format.depth, compare, writes }, stencil: format.stencil && stencil };
}

function checkDepthIsStated({ format, depthWriteEnabled, depthCompare, stencil }: DepthStencilDescriptor): void {
  if (depthWriteEnabled === undefined) refuse(`the format '${format.name}' needs depthWriteEnabled`);
  const matters = depthWriteEnabled || stencil.front.depthFailOp !== 'keep' || stencil.back.depthFailOp !== 'keep';
  if (matters && !depthCompare) refuse('depthWriteEnabled and depthFailOp need a depthCompare');
}

function changes({ failOp, depthFailOp, passOp }: StencilFace): boolean {
  return failOp !== 'keep' || depthFailOp !== 'keep' || passOp !== 'keep';
}

export function writesStencil({ front, back, writeMask }: StencilState, cullMode: GPUCullMode): boolean {
  return writeMask !== 0 && ((cullMode !== 'front' && changes(front)) || (cullMode !== 'back' && changes(back)));
}
