import { expect, test } from 'vitest';
import { naturalLayout, partLayout, runtimeArrayOf, structLayout } from '../../src/ir/layout.ts';
import { array, f16, f32, i32, matrix, typeName, u32, vector } from '../../src/ir/types.ts';
import { struct } from './structs.js';

const offsetsOf = (layout) => layout.members.map((member) => member.offset);

// The figures are those of WGSL's rules for alignment and size.
test.each(
  [
    [f16, 2, 2],
    [vector(f32, 2), 8, 8],
    [vector(f32, 3), 16, 12],
    [vector(f16, 3), 8, 6],
    [vector(u32, 4), 16, 16],
    [matrix(f32, 3, 2), 8, 24],
    [matrix(f32, 2, 3), 16, 32],
    [matrix(f16, 3, 3), 8, 24],
    [array(vector(f32, 3), 5), 16, 80],
    [array(array(f16, 3), 2), 2, 12],
  ].map(([type, align, size]) => ({ name: typeName(type), type, align, size })),
)('$name is aligned to $align and takes $size bytes', ({ type, align, size }) => {
  expect(naturalLayout(type)).toMatchObject({ align, size });
});

test('a scalar fills the gap after a vec3, and a struct is padded to its alignment', () => {
  const inner = struct('Inner', { pair: vector(f32, 2), last: f32 });
  const layout = naturalLayout(struct('Outer', { flag: u32, position: vector(f32, 3), mass: f32, inner, tag: i32 }));
  expect(offsetsOf(layout)).toEqual([0, 16, 28, 32, 48]);
  expect(layout).toMatchObject({ align: 16, size: 64 });
});

test('a member may ask for more size and alignment', () => {
  const layout = naturalLayout(u32);
  const padded = structLayout(struct('Padded', { a: u32, b: u32, c: u32 }), [
    { layout, size: 12 },
    { layout },
    { layout, align: 32 },
  ]);
  expect(offsetsOf(padded)).toEqual([0, 12, 32]);
  expect(padded).toMatchObject({ align: 32, size: 64 });
});

test('the columns of a matrix with three rows are four scalars apart', () => {
  expect(partLayout(naturalLayout(matrix(f32, 4, 3)), 2)).toMatchObject({ offset: 32, layout: { size: 12 } });
});

test('an array of no fixed length counts as one element, and is found at the end of a struct', () => {
  const layout = naturalLayout(struct('List', { count: u32, items: array(vector(f32, 3), undefined) }));
  expect(layout.size).toBe(32);
  expect(runtimeArrayOf(layout)).toMatchObject({ offset: 16, layout: { stride: 16 } });
  expect(runtimeArrayOf(naturalLayout(array(u32, 4)))).toBeUndefined();
});
