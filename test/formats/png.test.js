import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { pixelLayout } from '../../src/formats/pixels.ts';
import { decodePng } from '../../src/formats/png.ts';
import { naturalLayout } from '../../src/ir/layout.ts';
import { array, u32, vector } from '../../src/ir/types.ts';
import { fixture, valueOf } from './tables.js';

const PIXELS = array(vector(u32, 4));
const GREYS = [0, 85, 170, 255, 0, 85, 170, 255, 0];
const OPAQUE = GREYS.map((grey) => [grey, grey, grey, 255]);
const read = (file) => valueOf(PIXELS, decodePng(pixelLayout(naturalLayout(PIXELS), 'v'), file, 'a.png'));

function resized(name, width, height) {
  const file = fixture(name);
  file.writeUInt32BE(width, 16);
  file.writeUInt32BE(height, 20);
  file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
  return file;
}

test.each(['grey-2', 'grey-4-interlaced', 'grey-16', 'grey-alpha', 'palette-2', 'rgb-16-interlaced'])(
  '%s.png is read',
  (name) => {
    expect(read(fixture(`${name}.png`))).toEqual(OPAQUE);
  },
);

test('a transparent colour keeps its levels', () => {
  expect(read(fixture('rgb-transparent.png'))).toEqual(GREYS.map((grey) => [grey, grey, grey, grey === 85 ? 0 : 255]));
});

test('bytes after the end are ignored', () => {
  expect(read(Buffer.concat([fixture('grey-2.png'), Buffer.from('\r\n')]))).toEqual(OPAQUE);
});

test.each([
  [3, 4, 'too little data for 3x4 pixels'],
  [10_000, 10_000, 'too little data'],
  [2 ** 30, 2 ** 30, 'would take 2 GiB or more'],
  [0, 3, 'describes no pixels'],
])('a header that claims %i by %i pixels is refused', (width, height, message) => {
  expect(() => read(resized('grey-2.png', width, height))).toThrow(message);
});
