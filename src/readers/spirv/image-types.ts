/** `OpTypeImage` as a texture handle. */
import type { Handle, TextureDimension, Type } from '../../ir/types.ts';
import { f32, i32, u32 } from '../../ir/types.ts';
import type { Instruction } from './binary.ts';

/** By `Dim`: without layers, and with. */
const DIMENSIONS: readonly (readonly TextureDimension[] | undefined)[] = [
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

const FOR_STORAGE = 2;

/** As WebGPU spells formats. Where the view decides, the name is the channel's type. */
function formatName(instruction: Instruction, channel: string): string {
  const name = instruction.enumerant('ImageFormat', 7);
  if (name === 'Unknown') return channel;
  if (name === 'R11fG11fB10f') return 'rg11b10ufloat';
  const [, channels, suffix] = /^(R.*\d)(\D*)$/.exec(name) ?? instruction.fail(`there is no image format ${name}`);
  return channels.toLowerCase() + FORMAT_SUFFIXES[suffix];
}

export function imageHandle(instruction: Instruction, channel: Type): Handle {
  if (channel !== f32 && channel !== i32 && channel !== u32) instruction.refuse('an image without 32-bit channels');
  const sampleType = channel === f32 ? 'f32' : channel === i32 ? 'i32' : 'u32';
  const dimension = DIMENSIONS[instruction.word(2)]?.[instruction.word(4)] ?? instruction.refuse('this kind of image');
  const multisampled = instruction.word(5) !== 0;
  if (instruction.word(6) === FOR_STORAGE) {
    const format = formatName(instruction, sampleType);
    return { kind: 'storage-texture', dimension, format, access: 'read_write', multisampled };
  }
  const isDepth = instruction.word(3) === 1 && channel === f32;
  return { kind: 'texture', dimension, sampleType: isDepth ? 'depth' : sampleType, multisampled };
}
