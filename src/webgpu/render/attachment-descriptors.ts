/** A render pass's attachments, as they are given. */
import type { Invalid } from '../objects.ts';
import { toTextureView } from '../textures/gpu-texture.ts';
import type { TextureView } from '../textures/view.ts';
import { optional, toDictionary, toEnum, toFloat, toSize32 } from '../webidl.ts';
import type { Color } from './color.ts';
import { toColor, TRANSPARENT_BLACK } from './color.ts';

export interface ColorDescriptor {
  readonly view: TextureView | Invalid;
  readonly depthSlice: number | undefined;
  readonly resolveTarget: TextureView | Invalid | undefined;
  readonly clearValue: Color;
  readonly loadOp: GPULoadOp;
  readonly storeOp: GPUStoreOp;
}

export interface AspectDescriptor {
  readonly clearValue: number | undefined;
  readonly loadOp: GPULoadOp | undefined;
  readonly storeOp: GPUStoreOp | undefined;
  readonly readOnly: boolean;
}

export interface DepthStencilDescriptor {
  readonly view: TextureView | Invalid;
  readonly depth: AspectDescriptor;
  readonly stencil: AspectDescriptor;
}

const STENCIL_BITS = 0xff;

export function toColorAttachment(value: unknown, name: string): ColorDescriptor {
  const { clearValue, depthSlice, loadOp, resolveTarget, storeOp, view } = toDictionary(value, name);
  return {
    clearValue: optional(clearValue, 'clearValue', toColor) ?? TRANSPARENT_BLACK,
    depthSlice: optional(depthSlice, 'depthSlice', toSize32),
    loadOp: toLoadOp(loadOp, 'loadOp'),
    resolveTarget: optional(resolveTarget, 'resolveTarget', toTextureView),
    storeOp: toStoreOp(storeOp, 'storeOp'),
    view: toTextureView(view, 'view'),
  };
}

export function toDepthStencilAttachment(value: unknown, name: string): DepthStencilDescriptor {
  const attachment = toDictionary(value, name);
  const { stencilClearValue = 0 } = attachment;
  return {
    depth: {
      clearValue: optional(attachment.depthClearValue, 'depthClearValue', toFloat),
      loadOp: optional(attachment.depthLoadOp, 'depthLoadOp', toLoadOp),
      readOnly: Boolean(attachment.depthReadOnly),
      storeOp: optional(attachment.depthStoreOp, 'depthStoreOp', toStoreOp),
    },
    stencil: {
      clearValue: toSize32(stencilClearValue, 'stencilClearValue') & STENCIL_BITS,
      loadOp: optional(attachment.stencilLoadOp, 'stencilLoadOp', toLoadOp),
      readOnly: Boolean(attachment.stencilReadOnly),
      storeOp: optional(attachment.stencilStoreOp, 'stencilStoreOp', toStoreOp),
    },
    view: toTextureView(attachment.view, 'view'),
  };
}

function toLoadOp(value: unknown, name: string): GPULoadOp {
  return toEnum(value, name, ['load', 'clear']);
}

function toStoreOp(value: unknown, name: string): GPUStoreOp {
  return toEnum(value, name, ['store', 'discard']);
}
