/** Bytes to JavaScript values, in the nested form that packing takes. */
import { dataViewOf, decodeFloat, readBits } from '../ir/bits.ts';
import type { Layout } from '../ir/layout.ts';
import { runtimeLength } from './shape.ts';

/** A 64-bit integer is a bigint, and a matrix is an array of columns. */
export type PlainValue = number | bigint | boolean | PlainValue[] | { [member: string]: PlainValue };

/** `bytes` has at least the layout's size. It decides the length of a runtime-sized array. */
export function unpackValue(layout: Layout, bytes: Uint8Array): PlainValue {
  const view = dataViewOf(bytes);
  return unpackFrom(view, 0, layout, runtimeLength(layout, bytes.byteLength));
}

/** `tailLength` is the length of a runtime-sized array. */
export function unpackFrom(view: DataView, offset: number, layout: Layout, tailLength = 0): PlainValue {
  if (layout.kind === 'struct') {
    return Object.fromEntries(
      layout.members.map((member) => [
        member.name,
        unpackFrom(view, offset + member.offset, member.layout, tailLength),
      ]),
    );
  }
  if (layout.kind === 'sequence') {
    const length = typeof layout.type.count === 'number' ? layout.type.count : tailLength;
    const parts: PlainValue[] = [];
    for (let index = 0; index < length; index++)
      parts.push(unpackFrom(view, offset + index * layout.stride, layout.element));
    return parts;
  }
  const bits = readBits(view, offset, layout.type);
  if (layout.type.family === 'float') return decodeFloat(layout.type, bits);
  return layout.type.family === 'bool' ? bits !== 0 : bits;
}
