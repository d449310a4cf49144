/** Buffers, textures and samplers as fields of text. */
import { HeddleError } from '../../src/api/index.ts';
import { usualFormat } from '../../src/compiler/bound-states.ts';
import { packedLayout, stridedLayout } from '../../src/compiler/map-layouts.ts';
import { parseJson } from '../../src/formats/json.ts';
import type { Layout } from '../../src/ir/layout.ts';
import type { TexelFormat } from '../../src/ir/textures.ts';
import type { Handle } from '../../src/ir/types.ts';
import { typeName, u32, vector } from '../../src/ir/types.ts';
import type { Variable } from '../../src/ir/values.ts';
import { storedChannel } from '../../src/values/index.ts';
import { hasArray, likelyValue } from './defaults.ts';
import type { Argument, Extent, Input } from './job.ts';
import { readOutputs } from './outputs.ts';
import { fill, readBuffer, readPattern } from './patterns.ts';

export function bindingInputs(variables: readonly Variable[], extent: Extent): Input[] {
  // A kernel that is given no other data, and makes no picture, probably works in place.
  const hasData = variables.some(
    ({ type, writable }) => !writable && (type.kind === 'handle' || hasArray(type.layout)),
  );
  return variables.map(({ name, type, writable }): Input => {
    const field = { key: `input ${name}`, label: name };
    if (type.kind === 'handle') return { ...field, hint: typeName(type), ...handleInput(name, type.handle, extent) };
    const { layout, space } = type;
    const hint = typeName(layout.type);
    const isResult = writable && (hasData || extent[1] > 1 || !hasArray(layout) || holdsAtomics(layout));
    return {
      ...field,
      hint,
      fallback: isResult ? 'zeros' : hasArray(layout) ? 'ramp' : likelyValue(name, layout, extent),
      isUniform: space === 'uniform',
      read(text) {
        const { bytes, extent: shape } = readBuffer(name, layout, text, extent);
        return { name, value: bytes, outputs: () => (writable ? readOutputs(name, layout, bytes, shape) : []) };
      },
    };
  });
}

function holdsAtomics(layout: Layout): boolean {
  if (layout.kind === 'struct') return layout.members.some((member) => holdsAtomics(member.layout));
  return layout.kind === 'scalar' ? layout.atomic : holdsAtomics(layout.element);
}

function handleInput(name: string, handle: Handle, extent: Extent): Pick<Input, 'fallback' | 'read'> {
  if (handle.kind === 'sampler') {
    return {
      fallback: handle.comparison ? '{ "compare": "less" }' : '{ "magFilter": "linear", "minFilter": "linear" }',
      read: (text) => ({ name, value: parseJson(text, `'${name}'`) as object }),
    };
  }
  const dimension = 'dimension' in handle ? handle.dimension : '2d';
  const writable = handle.kind === 'storage-texture' && handle.access !== 'read';
  const ownSize = dimension.startsWith('cube') ? ':64x64x6' : dimension === '1d' ? `:${extent[0]}` : '';
  const read = (text: string): Argument => {
    const pattern = readPattern(text, name, extent);
    if (!pattern) throw new HeddleError('invalid-data', `the texture '${name}' needs zeros, ramp, random or grid`);
    const format = usualFormat(handle);
    const data = fill(name, texelRows(format), pattern);
    const [width, height, depthOrArrayLayers] = pattern.extent;
    const outputs = () => (writable ? texelOutputs(name, format, data, pattern.extent) : []);
    return { name, value: { data, width, height, depthOrArrayLayers }, outputs };
  };
  return { fallback: `${writable ? 'zeros' : 'grid'}${ownSize}`, read };
}

/** The channels as they are stored, or the word that packs them. */
function texelRows(format: TexelFormat): Layout {
  const channel = storedChannel(format);
  const count = format.bits.length;
  return stridedLayout(packedLayout(channel && count > 1 ? vector(channel, count) : (channel ?? u32)));
}

export function texelOutputs(name: string, format: TexelFormat, data: Uint8Array, extent: Extent) {
  const ordered = format.swapped ? data.map((_, index) => data[index % 2 === 0 ? index ^ 2 : index]) : data;
  return readOutputs(name, texelRows(format), ordered, extent);
}
