/** The layouts of a pipeline's vertex buffers. */
import type { VertexBufferLayout as Layout } from '../../compiler/render/vertex-pipeline.ts';
import { extentOf } from '../../compiler/render/vertex-pipeline.ts';
import type { EntryPoint } from '../../ir/module.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { scalarOf } from '../../ir/types.ts';
import { findVertexFormat } from '../../ir/vertex-formats.ts';
import { checkMultiple, refuse } from '../errors.ts';
import type { Limits } from '../limits.ts';
import { checkLimit } from '../limits.ts';
import { nullable, toDictionary, toEnum, toSequence, toSize32, toSize64, toText } from '../webidl.ts';
import { describeRow, familyOf, rowsOf } from './stage-io.ts';

interface VertexAttribute extends Readonly<GPUVertexAttribute> {
  readonly texels: TexelFormat;
}

export interface VertexBufferLayout extends Layout {
  readonly attributes: readonly VertexAttribute[];
  /** How far the attributes reach into an element. */
  readonly extent: number;
}

/** By slot. */
export type VertexBufferLayouts = readonly (VertexBufferLayout | undefined)[];

export function toVertexBufferLayouts(value: unknown = []): VertexBufferLayouts {
  return toSequence(value, 'buffers', (layout) => nullable(layout, 'a vertex buffer layout', toBufferLayout));
}

function toBufferLayout(value: unknown, name: string): VertexBufferLayout {
  const { arrayStride, attributes, stepMode = 'vertex' } = toDictionary(value, name);
  const layout = {
    arrayStride: toSize64(arrayStride, 'arrayStride'),
    attributes: toSequence(attributes, 'attributes', toAttribute),
    stepMode: toEnum(stepMode, 'stepMode', ['vertex', 'instance']),
  };
  return { ...layout, extent: extentOf(layout) };
}

function toAttribute(value: unknown): VertexAttribute {
  const attribute = toDictionary(value, 'an attribute');
  const name = toText(attribute.format, 'format');
  const texels = findVertexFormat(name);
  if (!texels) throw new TypeError(`'${name}' is not a vertex format`);
  return {
    format: name as GPUVertexFormat,
    texels,
    offset: toSize64(attribute.offset, 'offset'),
    shaderLocation: toSize32(attribute.shaderLocation, 'shaderLocation'),
  };
}

export function checkVertexState(limits: Limits, layouts: VertexBufferLayouts, { inputs }: EntryPoint): void {
  checkLimit(limits, 'maxVertexBuffers', 'the number of vertex buffers', layouts.length);
  const formats = new Map<number, TexelFormat>();
  for (const layout of layouts) {
    if (!layout) continue;
    checkBufferLayout(limits, layout);
    for (const { shaderLocation, texels } of layout.attributes) {
      if (formats.has(shaderLocation)) refuse(`two attributes have the shaderLocation ${shaderLocation}`);
      formats.set(shaderLocation, texels);
    }
  }
  for (const input of rowsOf(inputs, limits, 'maxVertexAttributes')) {
    const format = formats.get(input.location) ?? refuse(`no attribute is given for ${describeRow(input)}`);
    if (familyOf(format) !== scalarOf(input.type).family)
      refuse(`the vertex format '${format.name}' does not suit ${describeRow(input)}`);
  }
}

function checkBufferLayout(limits: Limits, { arrayStride, attributes, extent }: VertexBufferLayout): void {
  checkLimit(limits, 'maxVertexBufferArrayStride', 'the arrayStride', arrayStride);
  checkMultiple('arrayStride', arrayStride, 4);
  if (arrayStride === 0) checkLimit(limits, 'maxVertexBufferArrayStride', 'the end of an attribute', extent);
  else if (extent > arrayStride) refuse(`an attribute ends at byte ${extent}, past the arrayStride of ${arrayStride}`);
  for (const { format, texels, offset, shaderLocation } of attributes) {
    checkMultiple(`offset of a '${format}' attribute`, offset, Math.min(4, texels.bytes));
    checkLimit(limits, 'maxVertexAttributes', 'the number of locations that the attributes need', shaderLocation + 1);
  }
}
