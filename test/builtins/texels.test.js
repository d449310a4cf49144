import { describe, expect, test } from 'vitest';
import {
  channelMasks,
  decodeTexel,
  decodeUnscaled,
  encodeTexel,
  scaleChannels,
} from '../../src/builtins/texels/index.ts';
import { texelFormat } from '../../src/ir/textures.ts';
import { f32, i32, u32 } from '../../src/ir/types.ts';
import { findVertexFormat } from '../../src/ir/vertex-formats.ts';
import { compileBits, MODES, scatter } from './evaluate.js';

const floats = new Float32Array(1);
const words = new Uint32Array(floats.buffer);
const bitsOf = (value) => ((floats[0] = value), words[0]);
const valueOf = (bits) => ((words[0] = bits), floats[0]);
const typeOf = ({ encoding }) => ({ uint: u32, sint: i32 })[encoding] ?? f32;
const formatOf = (name) => findVertexFormat(name) ?? texelFormat(name);
const upTo = (count, step = 1) => Array.from({ length: Math.ceil(count / step) }, (_, index) => index * step);

function decoder(name, mode, decode = decodeTexel) {
  const format = formatOf(name);
  const run = compileBits([u32, u32, u32, u32], (builder, given) => decode(builder, format, given), mode);
  return (a, b = 0, c = 0, d = 0) => run(a, b, c, d).map((bits) => (typeOf(format) === f32 ? valueOf(bits) : bits));
}

function encoder(name, mode) {
  const format = formatOf(name);
  const type = typeOf(format);
  const run = compileBits([type, type, type, type], (builder, given) => encodeTexel(builder, format, given), mode);
  return (r, g = 0, b = 0, a = 0) => run(...[r, g, b, a].map((value) => (type === f32 ? bitsOf(value) : value)));
}

const toLinear = (level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);

/** A float without a sign, with five bits of exponent, by its definition. */
function smallFloat(bits, fractionBits) {
  const [exponent, fraction] = [bits >> fractionBits, (bits % 2 ** fractionBits) / 2 ** fractionBits];
  if (exponent === 31) return fraction === 0 ? Infinity : NaN;
  return exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
}

describe.each(MODES)('%s', (mode) => {
  test.each([
    ['r8unorm', 255, 1],
    ['r8snorm', 127, 1],
    ['rgb10a2unorm', 1023, 1],
    ['depth16unorm', 65535, 17],
    ['r16snorm', 32767, 31],
  ])('%s gives the nearest float, which encodes to the same bits', (name, greatest, step) => {
    const [decode, encode] = [decoder(name, mode), encoder(name, mode)];
    const levels = upTo(greatest + 1, step);
    const values = levels.map((level) => Math.fround(level / greatest));
    expect(levels.map((level) => decode(level)[0])).toEqual(values);
    expect(values.map((value) => encode(value)[0])).toEqual(levels);
    const late = (builder, format, given) => scaleChannels(builder, format, decodeUnscaled(builder, format, given));
    expect(decoder(name, mode, late)(greatest)[0]).toBe(1);
  });

  test('a channel has the same value wherever it lies in a word', () => {
    const decode = decoder('rgba8unorm', mode);
    expect(upTo(256).map((byte) => decode(byte * 0x01010101))).toEqual(
      upTo(256).map((byte) => Array(4).fill(Math.fround(byte / 255))),
    );
  });

  test('sRGB follows its curve, and is exact at the ends', () => {
    const [decode, encode] = [decoder('rgba8unorm-srgb', mode), encoder('rgba8unorm-srgb', mode)];
    for (const byte of upTo(256)) {
      const [light] = decode(byte);
      expect(Math.abs(light - toLinear(byte / 255))).toBeLessThanOrEqual(4e-4 * light);
      const near = [byte - 0.48, byte + 0.48].map((level) => toLinear(level / 255));
      expect([light, ...near].map((each) => encode(each)[0])).toEqual([byte, byte, byte]);
    }
    expect(decode(0x3300ff00)).toEqual([0, 1, 0, Math.fround(0.2)]);
    expect(encode(NaN, 7, -1, 0.2)).toEqual([0x3300ff00]);
  });
});

test.each([
  ['r16float', 10, 0, 0, 11],
  ['rg11b10ufloat', 6, 1, 11, 1],
  ['rg11b10ufloat', 5, 2, 22, 1],
])('%s with %d bits of fraction rounds to nearest, and ties to even', (name, fractionBits, channel, shift, step) => {
  const [decode, encodeAll] = [decoder(name), encoder(name)];
  const encode = (value) => encodeAll(...Array(channel).fill(0), value)[0] >>> shift;
  const infinity = 31 << fractionBits;
  const all = upTo(infinity - 1, step);
  expect(all.map((bits) => decode((bits << shift) >>> 0)[channel])).toEqual(
    all.map((bits) => smallFloat(bits, fractionBits)),
  );
  const between = (bits, share) =>
    smallFloat(bits, fractionBits) * (1 - share) + smallFloat(bits + 1, fractionBits) * share;
  expect(all.flatMap((bits) => [0, 0.499, 0.5, 0.501].map((share) => encode(between(bits, share))))).toEqual(
    all.flatMap((bits) => [bits, bits, bits + (bits % 2), bits + 1]),
  );
  expect([Infinity, NaN, -NaN].map((value) => decode((encode(value) << shift) >>> 0)[channel])).toEqual([
    Infinity,
    NaN,
    NaN,
  ]);
});

test('a shared exponent follows the formula of its extension', () => {
  const [decode, encode] = [decoder('rgb9e5ufloat'), encoder('rgb9e5ufloat')];
  const samples = upTo(300).map((index) =>
    [1, 2, 3].map((k) => Math.fround(scatter(index * 3 + k) * 2 ** ((index % 40) - 22))),
  );
  for (const color of [...samples, [0.9995, 0, 0]]) {
    const clamped = color.map((value) => Math.min(value, 65408));
    const first = Math.max(-16, Math.floor(Math.log2(Math.max(...clamped)))) + 16;
    const exponent = first + Number(Math.round(Math.max(...clamped) / 2 ** (first - 24)) === 512);
    const [r, g, b] = clamped.map((value) => Math.round(value / 2 ** (exponent - 24)));
    const word = r + g * 2 ** 9 + b * 2 ** 18 + exponent * 2 ** 27;
    expect(encode(...color)).toEqual([word]);
    expect(decode(word)).toEqual([...[r, g, b].map((whole) => whole * 2 ** (exponent - 24)), 1]);
  }
});

test.each([
  ['bgra8unorm', [2, NaN, 0.2, 0.5], [0x80ff0033]],
  ['rgba8snorm', [-2, NaN, 1, -0.4], [0xcd7f0081]],
  ['rgba8sint', [-200, 200, -1, 5], [0x05ff7f80]],
  ['rgba16uint', [70000, 1, 2, 3], [0x0001ffff, 0x00030002]],
  ['rgb10a2uint', [1024, 1, 2, 9], [0xc02007ff]],
  ['rgb10a2unorm', [1, 0, 1, 0.34], [0x7ff003ff]],
  ['rgba16float', [65519, 65520, -0, -2], [0x7c007bff, 0xc0008000]],
  ['rg11b10ufloat', [1e9, -3, -Infinity], [0x7bf]],
  ['rg32float', [1, -2], [0x3f800000, 0xc0000000]],
  ['stencil8', [300], [255]],
])('%s encodes %j', (name, channels, expected) => {
  expect(encoder(name)(...channels)).toEqual(expected);
});

test.each([
  ['rg8snorm', [0x8180], [-1, -1, 0, 1]],
  ['rg16sint', [0x8000ffff], [-1, -32768, 0, 1]],
  ['bgra8unorm', [0x00ff0000], [1, 0, 0, 0]],
  ['uint8x2', [0xff01], [1, 255, 0, 1]],
  ['sint32x3', [1, 0xffffffff, 3], [1, -1, 3, 1]],
  ['float16x4', [0xc0003c00, 0x7c000001], [1, -2, 2 ** -24, Infinity]],
  ['snorm16', [0x8000], [-1, 0, 0, 1]],
  ['unorm8x4-bgra', [0xff0000ff], [0, 0, 1, 1]],
  ['unorm10-10-10-2', [0xc00ffc00], [0, 1, 0, 1]],
  ['snorm10-10-10-2', [0x800801ff], [1, -1, 0, -1]],
])('%s decodes %j', (name, given, expected) => {
  expect(decoder(name)(...given)).toEqual(expected);
});

test('a write mask covers the bits of its channels', () => {
  expect(channelMasks(texelFormat('bgra8unorm'), 0b1001)).toEqual([0xffff0000]);
  expect(channelMasks(texelFormat('rgba16float'), 0b0110)).toEqual([0xffff0000, 0x0000ffff]);
});
