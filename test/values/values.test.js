import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { naturalLayout, scalarLayout } from '../../src/ir/layout.ts';
import { array, f16, f32, i32, matrix, u32, u64, vector } from '../../src/ir/types.ts';
import { checkArrayKind, packValue, unpackValue, visitGivenScalars } from '../../src/values/index.ts';
import { struct } from '../ir/structs.js';

const pack = (type, value) => packValue(naturalLayout(type), value, 'v');
const floats = (type, value) => [...new Float32Array(pack(type, value).buffer)];

const particle = struct('Particle', { position: vector(f32, 3), mass: f32, id: u32 });
const swarm = struct('Swarm', { count: u32, items: array(particle, undefined) });

describe('packing', () => {
  test('pads the columns of a matrix, given as columns or flat', () => {
    const padded = [1, 2, 3, 0, 4, 5, 6, 0];
    expect(floats(matrix(f32, 2, 3), [[1, 2, 3], new Float32Array([4, 5, 6])])).toEqual(padded);
    expect(floats(matrix(f32, 2, 3), [1, 2, 3, 4, 5, 6])).toEqual(padded);
  });

  test('follows a row-major layout', () => {
    const type = matrix(f32, 2, 2);
    const column = { kind: 'sequence', type: type.element, element: scalarLayout(f32), stride: 8, size: 12, align: 4 };
    const layout = { kind: 'sequence', type, element: column, stride: 4, size: 16, align: 8 };
    const bytes = packValue(layout, [1, 2, 3, 4], 'm');
    expect([...new Float32Array(bytes.buffer)]).toEqual([1, 3, 2, 4]);
    expect(unpackValue(layout, bytes).flat()).toEqual([1, 2, 3, 4]);
  });

  test('sizes a runtime-sized array by its value', () => {
    const items = [1, 2].map((id) => ({ position: [id, 0.5, -1], mass: 8, id }));
    const bytes = pack(swarm, { count: 2, items });
    expect(bytes.length).toBe(16 + 2 * 32);
    expect(new Uint32Array(bytes.buffer)[(16 + 32 + 16) / 4]).toBe(2);
    expect(unpackValue(naturalLayout(swarm), bytes)).toEqual({ count: 2, items });
  });

  test('takes a flat list for an array of vectors without padding', () => {
    expect(floats(array(vector(f32, 2), undefined), [1, 2, 3, 4])).toEqual([1, 2, 3, 4]);
  });

  test('encodes f16, 64-bit integers and values that are not finite', () => {
    expect([...new Uint16Array(pack(vector(f16, 2), [1, -2]).buffer)]).toEqual([0x3c00, 0xc000]);
    expect(new BigUint64Array(pack(u64, 2n ** 64n - 1n).buffer)[0]).toBe(2n ** 64n - 1n);
    expect(floats(vector(f32, 3), [NaN, -Infinity, -0])).toEqual([NaN, -Infinity, -0]);
  });

  test('visits only the members that a partial value gives', () => {
    const seen = [];
    visitGivenScalars(naturalLayout(particle), { id: 7 }, 'v', (offset, _type, bits) => seen.push([offset, bits]));
    expect(seen).toEqual([[16, 7]]);
  });

  test.each(['constructor', 'valueOf', '__proto__'])('takes a member called %s only from the value', (name) => {
    const type = struct('Odd', { [name]: u32, id: u32 });
    const seen = [];
    visitGivenScalars(naturalLayout(type), { id: 7 }, 'v', (offset, _type, bits) => seen.push([offset, bits]));
    expect(seen).toEqual([[4, 7]]);
    expect(() => pack(type, { id: 7 })).toThrow(`needs a value for its member '${name}'`);
    expect([...new Uint32Array(pack(type, { [name]: 5, id: 7 }).buffer)]).toEqual([5, 7]);
  });

  test('takes a member that a class computes', () => {
    class Unit {
      get id() {
        return 3;
      }
    }
    expect([...new Uint32Array(pack(struct('Unit', { id: u32 }), new Unit()).buffer)]).toEqual([3]);
  });

  test('lets a union leave members out, but not a struct whose offsets are out of order', () => {
    const natural = naturalLayout(struct('Pair', { first: u32, second: u32 }));
    const at = (...offsets) => ({
      ...natural,
      members: natural.members.map((member, index) => ({ ...member, offset: offsets[index] })),
    });
    expect([...new Uint32Array(packValue(at(0, 0), { second: 7 }, 'v').buffer)]).toEqual([7, 0]);
    expect(() => packValue(at(4, 0), { second: 7 }, 'v')).toThrow("needs a value for its member 'first'");
  });

  test.each([
    [u32, -1, "'v', of type u32, cannot hold -1"],
    [i32, 2 ** 31, 'cannot hold 2147483648'],
    [i32, 1.5, 'cannot hold 1.5'],
    [u64, 2n ** 64n, 'cannot hold 18446744073709551616'],
    [f16, 1e5, 'cannot hold 100000'],
    [f32, '1', 'cannot hold "1"'],
    [vector(f32, 3), [1, 2], 'needs 3 elements, not 2'],
    [matrix(f32, 2, 2), [1, 2, 3], 'needs 4 numbers, not 3'],
    [array(f32, undefined), [], 'needs at least one element'],
    [array(vector(f32, 4), undefined), [1, 2, 3, 4, 5], 'needs a multiple of 4 numbers, not 5'],
    [array(vector(f32, 3), undefined), [1, 2, 3], "'v[0]', of type vec3<f32>, needs a list, not 1"],
    [particle, { position: [0, 0, 0], mass: 1 }, "needs a value for its member 'id'"],
    [particle, { weight: 1 }, "has no member 'weight'; it has position, mass, id"],
    [swarm, { count: 1, items: [{ position: [0, null, 0], mass: 1, id: 1 }] }, "'v.items[0].position[1]'"],
  ])('refuses misfit %#', (type, value, message) => {
    expect(() => pack(type, value)).toThrow(message);
  });
});

describe('typed arrays', () => {
  const check = (type, value) => () => checkArrayKind(naturalLayout(type), value, 'v');

  test('of the wrong kind are refused', () => {
    expect(check(array(f32, undefined), new Float64Array(1))).toThrow('Float64Array: use Float32Array');
    expect(check(array(vector(f32, 4), 2), new Uint32Array(8))).toThrow('Uint32Array');
  });

  test('pass as bytes, for mixed structs, and from another realm', () => {
    expect(check(array(f32, undefined), Buffer.alloc(4))).not.toThrow();
    expect(check(particle, new Uint32Array(8))).not.toThrow();
    expect(check(array(f32, undefined), runInNewContext('new Float32Array(1)'))).not.toThrow();
  });
});
