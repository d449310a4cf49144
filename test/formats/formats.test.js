import { PNG } from 'pngjs';
import { describe, expect, test } from 'vitest';
import { formatJson, parseJson } from '../../src/formats/json.ts';
import { pixelLayout } from '../../src/formats/pixels.ts';
import { decodePng, encodePng } from '../../src/formats/png.ts';
import { decodeText } from '../../src/formats/text.ts';
import { naturalLayout } from '../../src/ir/layout.ts';
import { array, f32, u32, vector } from '../../src/ir/types.ts';

const list = (element, count) => naturalLayout(array(element, count));
const bytesOf = (typed) => new Uint8Array(typed.buffer);

describe('text', () => {
  test('loses its byte order mark', () => {
    expect(decodeText(Buffer.from('\ufeff[1]'), 'a.json')).toBe('[1]');
  });

  test.each(['\ufeff', ''])('may be UTF-16 in either byte order, after %j', (mark) => {
    const bytes = Buffer.from(`${mark}// é𝑥`, 'utf16le');
    expect(decodeText(bytes, 'a.wgsl')).toBe('// é𝑥');
    expect(decodeText(bytes.swap16(), 'a.wgsl')).toBe('// é𝑥');
  });

  test('in another encoding is refused', () => {
    expect(() => decodeText(Buffer.from('["é"]', 'latin1'), 'a.json')).toThrow('a.json is not UTF-8');
  });
});

describe('JSON', () => {
  test('has the fewest digits that keep each float, and keeps whole numbers exact', () => {
    const floats = Float32Array.of(0.1, 1 / 3, 2 ** 31, 1e-45, 3.4e38, -0, NaN, -Infinity);
    const text = formatJson(list(f32), bytesOf(floats));
    expect(text).toBe('[0.1,0.33333334,2147483648,1.4013e-45,3.4e+38,-0.0,"NaN","-Infinity"]');
    expect(Float32Array.from(parseJson(text, 'text'))).toEqual(floats);
  });

  test('does not round a number to infinity', () => {
    expect(() => parseJson('[-1e999]', 'a.json')).toThrow('a number is too large');
    expect(() => parseJson(`[${'9'.repeat(210)}e99]`, 'a.json')).toThrow('a number is too large');
  });

  test('that is malformed names its origin', () => {
    expect(() => parseJson('[1,', 'a.json')).toThrow('a.json is not valid JSON');
  });
});

describe('PNG', () => {
  const levels = [255, 0, 51, 255, 102, 102, 102, 0];
  const file = PNG.sync.write({ width: 2, height: 1, data: Buffer.from(levels) });
  const decode = (layout, bytes = file) => decodePng(pixelLayout(layout, 'v'), bytes, 'a.png').bytes.buffer;
  const encode = (layout, typed) => {
    const png = encodePng(pixelLayout(layout, 'v'), bytesOf(typed), { width: 2, height: 1 });
    return [...PNG.sync.read(png).data];
  };

  test('fills each kind of pixel', () => {
    expect(new Uint32Array(decode(list(u32)))).toEqual(Uint32Array.of(0xff3300ff, 0x00666666));
    expect(new Uint32Array(decode(list(vector(u32, 4))))).toEqual(Uint32Array.from(levels));
    expect(new Float32Array(decode(list(vector(f32, 3))))).toEqual(Float32Array.of(1, 0, 0.2, 0, 0.4, 0.4, 0.4, 0));
    expect(new Float32Array(decode(list(f32)))).toEqual(Float32Array.of(0.2126 + 0.0722 * 0.2, 0.4));
  });

  test('keeps 16-bit levels', () => {
    const data = Buffer.from(Uint16Array.of(1, 2, 3, 65535).buffer);
    const deep = PNG.sync.write({ width: 1, height: 1, data }, { bitDepth: 16 });
    const wanted = Float32Array.from([1, 2, 3, 65535], (level) => level / 65535);
    expect(new Float32Array(decode(list(vector(f32, 4)), deep))).toEqual(wanted);
  });

  test('is written from each kind of pixel, clamped', () => {
    expect(encode(list(u32), Uint32Array.of(0xff3300ff, 0x00666666))).toEqual(levels);
    expect(encode(list(f32), Float32Array.of(0.2, 7))).toEqual([51, 51, 51, 255, 255, 255, 255, 255]);
    const colors = Float32Array.of(1, -1, NaN, 0, 0.4, 0.2, 0, 0);
    expect(encode(list(vector(f32, 3)), colors)).toEqual([255, 0, 0, 255, 102, 51, 0, 255]);
  });

  test('is refused where it does not fit', () => {
    expect(() => decode(list(u32, 3))).toThrow("a.png is 2x1, but the buffer's type has 3 pixels");
    expect(() => decode(list(array(u32, 1), 2))).toThrow('rows of 1 pixels');
    expect(() => decode(list(vector(f32, 2)))).toThrow('cannot hold a picture');
    expect(() => decode(list(u32), Buffer.from('GIF89a'))).toThrow('a.png is not a PNG file');
    expect(() => decode(list(u32), file.subarray(0, 45))).toThrow('a.png is a damaged PNG file');
  });
});
