/** `OpTypeImage` as a texture handle. */
import type { Handle, ScalarType, TextureDimension, Type } from '../../ir/types.ts';
import { f32, i32, u32 } from '../../ir/types.ts';
import type { Instruction } from './binary.ts';

export type Image = Extract<Handle, { kind: 'texture' | 'storage-texture' }>;

/** By `Dim`: without layers, and with. */
export const DIMENSIONS: readonly (readonly TextureDimension[] | undefined)[] = [
  ['1d', '1d-array'],
  ['2d', '2d-array'],
  ['3d'],
  ['cube', 'cube-array'],
  ['rect'],
  ['buffer'],
];

const FORMAT_SUFFIXES: Readonly<Record<string, string>> = {
  '': 'unorm',
  Snorm: 'snorm',
  f: 'float',
  i: 'sint',
  ui: 'uint',
};

export const FOR_STORAGE = 2;

/** An `ImageFormat` as WebGPU spells it. */
export function texelFormat(name: string): string | undefined {
  if (name === 'R11fG11fB10f') return 'rg11b10ufloat';
  const match = /^(R.*\d)(\D*)$/.exec(name);
  return match ? match[1].toLowerCase() + FORMAT_SUFFIXES[match[2]] : undefined;
}

/** Where the view decides, the name is the channel's type. */
function formatName(instruction: Instruction, channel: string): string {
  const name = instruction.enumerant('ImageFormat', 7);
  return name === 'Unknown' ? channel : (texelFormat(name) ?? instruction.fail(`there is no image format ${name}`));
}

export function channelOf(image: Image): ScalarType {
  const name = image.kind === 'texture' ? image.sampleType : image.format;
  return /^i32|sint$/.test(name) ? i32 : /^u32|uint$/.test(name) ? u32 : f32;
}

/** Of a position or a direction, without the layer. */
export function axesOf({ dimension }: Image): number {
  return dimension.startsWith('cube') ? 3 : dimension === 'rect' ? 2 : dimension === 'buffer' ? 1 : parseInt(dimension);
}

const dimensionOf = (instruction: Instruction) =>
  DIMENSIONS[instruction.word(2)]?.[instruction.word(4)] ?? instruction.refuse('this kind of image');

/** By `AccessQualifier`. */
const KERNEL_ACCESS = ['read', 'write', 'read_write'] as const;

/** It is declared with floats, but may be bound to channels of any type. */
export function kernelImageHandle(instruction: Instruction): Handle {
  const dimension = dimensionOf(instruction);
  if (/cube|rect/.test(dimension) || instruction.word(3) === 1 || instruction.word(5) !== 0)
    instruction.refuse('in a kernel, this kind of image');
  const access = KERNEL_ACCESS.at(instruction.word(8)) ?? instruction.fail('there is no such access qualifier');
  return access === 'read'
    ? { kind: 'texture', dimension, sampleType: 'f32', multisampled: false }
    : { kind: 'storage-texture', dimension, format: 'f32', access };
}

export function imageHandle(instruction: Instruction, channel: Type): Handle {
  if (channel !== f32 && channel !== i32 && channel !== u32) instruction.refuse('an image without 32-bit channels');
  const sampleType = channel === f32 ? 'f32' : channel === i32 ? 'i32' : 'u32';
  const dimension = dimensionOf(instruction);
  const multisampled = instruction.word(5) !== 0;
  if (instruction.word(6) === FOR_STORAGE) {
    const format = formatName(instruction, sampleType);
    return { kind: 'storage-texture', dimension, format, access: 'read_write', multisampled };
  }
  const isDepth = instruction.word(3) === 1 && channel === f32;
  return { kind: 'texture', dimension, sampleType: isDepth ? 'depth' : sampleType, multisampled };
}
