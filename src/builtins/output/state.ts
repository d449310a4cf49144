/** What the output stages are specialised on. It is plain data, with WebGPU's names and every default filled in. */
import type { CompareFunction, TexelFormat } from '../../ir/textures.ts';

/** TypeScript's own list lacks the factors of the second source. */
export type BlendFactor = GPUBlendFactor | `${'' | 'one-minus-'}src1${'' | '-alpha'}`;

export interface BlendComponent {
  readonly operation: GPUBlendOperation;
  readonly srcFactor: BlendFactor;
  readonly dstFactor: BlendFactor;
}

export interface Blend {
  readonly color: BlendComponent;
  readonly alpha: BlendComponent;
}

export interface ColorTarget {
  readonly format: TexelFormat;
  readonly blend: Blend | undefined;
  /** Red is the lowest bit. */
  readonly writeMask: number;
}

export interface DepthState {
  /** `depth16unorm` or `depth32float`. */
  readonly format: TexelFormat;
  readonly compare: CompareFunction;
  readonly writes: boolean;
}

export interface StencilFace {
  readonly compare: CompareFunction;
  readonly failOp: GPUStencilOperation;
  readonly depthFailOp: GPUStencilOperation;
  readonly passOp: GPUStencilOperation;
}

export interface StencilState {
  readonly front: StencilFace;
  readonly back: StencilFace;
  readonly readMask: number;
  readonly writeMask: number;
}

export interface OutputState {
  /** By location. */
  readonly targets: readonly (ColorTarget | undefined)[];
  /** This and the next are absent if the attachment has no such aspect. */
  readonly depth: DepthState | undefined;
  readonly stencil: StencilState | undefined;
  readonly sampleCount: number;
  readonly sampleMask: number;
  readonly alphaToCoverage: boolean;
}

/** An aspect of the depth and stencil attachment, or the location of a colour attachment. */
export type AttachmentName = 'depth' | 'stencil' | number;

export const STENCIL_BITS = 0xff;

/** The attachments that a pipeline reads or writes, in the order in which they are bound. */
export function usedAttachments({ targets, depth, stencil }: OutputState): AttachmentName[] {
  const names: AttachmentName[] = targets.flatMap((target, location) =>
    target && writtenChannels(target).length > 0 ? [location] : [],
  );
  if (depth && (depth.writes || readsStored(depth.compare))) names.push('depth');
  if (stencil && (writesStencil(stencil) || [stencil.front, stencil.back].some(({ compare }) => readsStored(compare))))
    names.push('stencil');
  return names;
}

/** Red is 0, wherever it lies in memory. */
export function writtenChannels({ format, writeMask }: ColorTarget): number[] {
  return [...format.bits.keys()].filter((channel) => writeMask & (1 << channel));
}

export function writesStencil({ front, back, writeMask }: StencilState): boolean {
  const operations = [front, back].flatMap(({ failOp, depthFailOp, passOp }) => [failOp, depthFailOp, passOp]);
  return (writeMask & STENCIL_BITS) !== 0 && operations.some((operation) => operation !== 'keep');
}

function readsStored(compare: CompareFunction): boolean {
  return compare !== 'always' && compare !== 'never';
}
