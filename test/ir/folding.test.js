import { expect, test } from 'vitest';
import { foldNode } from '../../src/ir/folding.ts';
import { Operation } from '../../src/ir/nodes.ts';
import { u32, vector } from '../../src/ir/types.ts';
import { Composite, constant } from '../../src/ir/values.ts';

const words = (...values) =>
  new Composite(
    vector(u32, values.length),
    values.map((value) => constant(u32, value)),
  );

test('a shuffle of two vectors counts through both', () => {
  const operands = [words(10, 11), words(12, 13)];
  const shuffle = new Operation('shuffle', vector(u32, 4), operands, [3, 0, 2, 1], undefined);
  expect(foldNode(shuffle, operands).parts.map(({ value }) => value)).toEqual([13, 10, 12, 11]);
});
