import type { Encoder } from '../encoder.ts';
import { innerOf, toInner, usable } from '../objects.ts';
import { PassSpan } from '../pass-span.ts';
import { GPUQuerySet, toTimestampWrites } from '../query-set.ts';
import type { Dictionary } from '../webidl.ts';
import { nullable, optional, toFloat, toLabel, toSequence, toSize32, toSize64 } from '../webidl.ts';
import { toColorAttachment, toDepthStencilAttachment } from './attachment-descriptors.ts';
import { toColor } from './color.ts';
import { GPURenderEncoderBase } from './gpu-render-commands.ts';
import { GPURenderBundle } from './render-bundle.ts';
import type { PassDescriptor } from './render-pass.ts';
import { RenderPass } from './render-pass.ts';

const DEFAULT_MAX_DRAW_COUNT = 50_000_000;

export class GPURenderPassEncoder extends GPURenderEncoderBase<RenderPass> implements globalThis.GPURenderPassEncoder {
  declare readonly __brand: 'GPURenderPassEncoder';

  setViewport(x: number, y: number, width: number, height: number, minDepth: number, maxDepth: number): undefined {
    const viewport = {
      x: toFloat(x, 'x'),
      y: toFloat(y, 'y'),
      width: toFloat(width, 'width'),
      height: toFloat(height, 'height'),
      minDepth: toFloat(minDepth, 'minDepth'),
      maxDepth: toFloat(maxDepth, 'maxDepth'),
    };
    const pass = innerOf(this);
    pass.encode('setViewport', () => pass.setViewport(viewport));
  }

  setScissorRect(x: number, y: number, width: number, height: number): undefined {
    const scissor = {
      x: toSize32(x, 'x'),
      y: toSize32(y, 'y'),
      width: toSize32(width, 'width'),
      height: toSize32(height, 'height'),
    };
    const pass = innerOf(this);
    pass.encode('setScissorRect', () => pass.setScissor(scissor));
  }

  setBlendConstant(color: GPUColor | Iterable<number>): undefined {
    const blendConstant = toColor(color, 'color');
    const pass = innerOf(this);
    pass.encode('setBlendConstant', () => pass.change({ blendConstant }));
  }

  setStencilReference(reference: number): undefined {
    const stencilReference = toSize32(reference, 'reference');
    const pass = innerOf(this);
    pass.encode('setStencilReference', () => pass.change({ stencilReference }));
  }

  beginOcclusionQuery(queryIndex: number): undefined {
    const index = toSize32(queryIndex, 'queryIndex');
    const pass = innerOf(this);
    pass.encode('beginOcclusionQuery', () => pass.beginOcclusionQuery(index));
  }

  endOcclusionQuery(): undefined {
    const pass = innerOf(this);
    pass.encode('endOcclusionQuery', () => pass.endOcclusionQuery());
  }

  executeBundles(bundles: Iterable<globalThis.GPURenderBundle>): undefined {
    const given = toSequence(bundles, 'bundles', (bundle) => toInner(bundle, 'a bundle', GPURenderBundle));
    const pass = innerOf(this);
    pass.encode('executeBundles', () => pass.executeBundles(given.map((bundle) => usable(bundle, pass.device))));
  }

  end(): undefined {
    const pass = innerOf(this);
    pass.span.end(pass);
  }
}

export function beginRenderPass(parent: Encoder, given: Dictionary): GPURenderPassEncoder {
  const label = toLabel(given.label);
  const descriptor = toPassDescriptor(given);
  const pass = new RenderPass(new PassSpan(parent, 'beginRenderPass'), label);
  pass.encode('beginRenderPass', () => pass.begin(descriptor));
  return new GPURenderPassEncoder(pass);
}

function toPassDescriptor(descriptor: Dictionary): PassDescriptor {
  const { colorAttachments, depthStencilAttachment, maxDrawCount, occlusionQuerySet, timestampWrites } = descriptor;
  const toQuerySet = (value: unknown, name: string) => toInner(value, name, GPUQuerySet);
  return {
    colors: toSequence(colorAttachments, 'colorAttachments', (color) =>
      nullable(color, 'a colour attachment', toColorAttachment),
    ),
    depthStencil: optional(depthStencilAttachment, 'depthStencilAttachment', toDepthStencilAttachment),
    maxDrawCount: optional(maxDrawCount, 'maxDrawCount', toSize64) ?? DEFAULT_MAX_DRAW_COUNT,
    occlusionQuerySet: optional(occlusionQuerySet, 'occlusionQuerySet', toQuerySet),
    timestamps: optional(timestampWrites, 'timestampWrites', toTimestampWrites),
  };
}
