/** Bytes to JavaScript values, in the nested form that packing takes. */
import { decodeFloat, readBits } from '../ir/bits.ts';
import type { Layout } from '../ir/layout.ts';
import { runtimeLength } from './shape.ts';

/** A 64-bit integer is a bigint, and a matrix is an array of columns. */
export type PlainValue = number | bigint | boolean | PlainValue[] | { [member: string]: PlainValue };

/** `bytes` has at least the layout's size. It decides the length of a runtime-sized array. */
export function unpackValue(layout: Layout, bytes: Uint8Array): PlainValue {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const tailLength = runtimeLength(layout, bytes.byteLength);

  function read(part: Layout, offset: number): PlainValue {
    if (part.kind === 'struct') {
      return Object.fromEntries(
        part.members.map((member) => [member.name, read(member.layout, offset + member.offset)]),
      );
    }
    if (part.kind === 'sequence') {
      const length = typeof part.type.count === 'number' ? part.type.count : tailLength;
      return Array.from({ length }, (_, index) => read(part.element, offset + index * part.stride));
    }
    const bits = readBits(view, offset, part.type);
    if (part.type.family === 'float') return decodeFloat(part.type, bits);
    return part.type.family === 'bool' ? bits !== 0 : bits;
  }

  return read(layout, 0);
}
