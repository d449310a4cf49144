/** A render pipeline's descriptor, and its rules that need no layout. */
import type { EntryPoint } from '../../ir/module.ts';
import type { OutputState } from '../../raster/index.ts';
import type { Capabilities } from '../device.ts';
import { refuse } from '../errors.ts';
import type { GivenLayout } from '../pipeline.ts';
import { toPipelineLayout } from '../pipeline.ts';
import type { StageDescriptor } from '../stage.ts';
import { toStageDescriptor } from '../stage.ts';
import type { Dictionary } from '../webidl.ts';
import { optional, toDictionary, toEnum, toSize32 } from '../webidl.ts';
import type { TargetDescriptor } from './color-targets.ts';
import { checkTargets, toTargets } from './color-targets.ts';
import type { DepthStencilDescriptor } from './depth-stencil-state.ts';
import { checkDepthStencil, toDepthStencil } from './depth-stencil-state.ts';
import { hasBuiltin } from './stage-io.ts';
import type { VertexBufferLayouts } from './vertex-state.ts';
import { toVertexBufferLayouts } from './vertex-state.ts';

export interface PrimitiveState {
  readonly topology: GPUPrimitiveTopology;
  readonly stripIndexFormat: GPUIndexFormat | undefined;
  readonly frontFace: GPUFrontFace;
  readonly cullMode: GPUCullMode;
  readonly unclippedDepth: boolean;
}

export interface PipelineDescriptor {
  readonly layout: GivenLayout;
  readonly vertex: StageDescriptor;
  readonly buffers: VertexBufferLayouts;
  readonly primitive: PrimitiveState;
  readonly fragment: StageDescriptor | undefined;
  readonly targets: readonly (TargetDescriptor | undefined)[];
  readonly depthStencil: DepthStencilDescriptor | undefined;
  readonly multisample: Pick<OutputState, 'sampleCount' | 'sampleMask' | 'alphaToCoverage'>;
}

const TOPOLOGIES = ['point-list', 'line-list', 'line-strip', 'triangle-list', 'triangle-strip'] as const;
const INDEX_FORMATS = ['uint16', 'uint32'] as const;

export function toPipelineDescriptor(features: ReadonlySet<string>, descriptor: Dictionary): PipelineDescriptor {
  const { layout, depthStencil, fragment, multisample, primitive, vertex } = descriptor;
  const { alphaToCoverageEnabled, count = 1, mask = 0xffff_ffff } = toDictionary(multisample, 'multisample');
  return {
    layout: toPipelineLayout(layout),
    vertex: toStageDescriptor(vertex, 'vertex'),
    buffers: toVertexBufferLayouts(toDictionary(vertex, 'vertex').buffers),
    primitive: toPrimitiveState(primitive),
    fragment: optional(fragment, 'fragment', toStageDescriptor),
    targets: fragment === undefined ? [] : toTargets(features, toDictionary(fragment, 'fragment').targets),
    depthStencil: depthStencil === undefined ? undefined : toDepthStencil(features, depthStencil),
    multisample: {
      sampleCount: toSize32(count, 'count'),
      sampleMask: toSize32(mask, 'mask'),
      alphaToCoverage: Boolean(alphaToCoverageEnabled),
    },
  };
}

function toPrimitiveState(value: unknown): PrimitiveState {
  const state = toDictionary(value, 'primitive');
  const { cullMode = 'none', frontFace = 'ccw', topology = 'triangle-list' } = state;
  return {
    topology: toEnum(topology, 'topology', TOPOLOGIES),
    stripIndexFormat: optional(state.stripIndexFormat, 'stripIndexFormat', toIndexFormat),
    frontFace: toEnum(frontFace, 'frontFace', ['ccw', 'cw']),
    cullMode: toEnum(cullMode, 'cullMode', ['none', 'front', 'back']),
    unclippedDepth: Boolean(state.unclippedDepth),
  };
}

export function toIndexFormat(value: unknown, name: string): GPUIndexFormat {
  return toEnum(value, name, INDEX_FORMATS);
}

export function isStrip(topology: GPUPrimitiveTopology): boolean {
  return topology === 'triangle-strip' || topology === 'line-strip';
}

export function checkPrimitiveState(features: ReadonlySet<string>, state: PrimitiveState): void {
  if (state.stripIndexFormat && !isStrip(state.topology))
    refuse(`the topology '${state.topology}' cannot have a stripIndexFormat`);
  if (state.unclippedDepth && !features.has('depth-clip-control'))
    refuse("unclippedDepth needs the feature 'depth-clip-control'");
}

export function checkOutputState(
  device: Capabilities,
  descriptor: PipelineDescriptor,
  fragment: EntryPoint | undefined,
): OutputState {
  const { targets, depthStencil, multisample, primitive } = descriptor;
  const outputs = fragment?.outputs ?? [];
  if (hasBuiltin(outputs, 'frag_depth') && !depthStencil?.format.depth)
    refuse('the fragment stage gives frag_depth, which needs a depthStencil whose format has depth');
  if (multisample.alphaToCoverage) {
    const format = targets.at(0)?.format;
    if (multisample.sampleCount === 1) refuse('alphaToCoverageEnabled needs several samples');
    if (hasBuiltin(outputs, 'sample_mask')) refuse('alphaToCoverageEnabled does not go with the output sample_mask');
    if (!format?.blendable || format.color?.bits.length !== 4)
      refuse('alphaToCoverageEnabled needs a first target that has alpha and can be blended');
  }
  return {
    targets: fragment ? checkTargets(device, targets, fragment) : [],
    ...(depthStencil ? checkDepthStencil(depthStencil, primitive.topology) : { depth: undefined, stencil: undefined }),
    ...multisample,
  };
}
