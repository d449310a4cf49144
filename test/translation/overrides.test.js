import { expect, test } from 'vitest';
import { readSource } from '../../src/api/sources.ts';
import { translateModule } from '../../src/compiler/translation.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { hasSpirvTools } from '../support/spirv.js';

const SOURCE = `
  override side: u32 = 4;
  override area = side * side;
  override gain: f32;
  override unused = 1;
  var<workgroup> tile: array<f32, area + 1>;
  @compute @workgroup_size(side) fn main() { tile[0] = gain; }`;

async function settle(source, keepsOverride, options = {}) {
  const target = { keepsOverride, passes: [], write: () => ({}) };
  const { module } = translateModule((await readSource(source, options)).module, target, options);
  verifyModule(module);
  const length = module.variables[0].type.layout.type.count;
  const [width] = module.entryPoints[0].workgroupSize;
  const kept = module.overrides.filter(({ declaration }) => declaration).map(({ name }) => name);
  return { kept: kept.sort(), length: length.kind ?? length, width: width.value ?? width.kind };
}

test('a target that has overrides keeps those that are used', async () => {
  expect(await settle(SOURCE, () => true)).toEqual({
    kept: ['area', 'gain', 'side'],
    length: 'override',
    width: 'override',
  });
});

test('a given one is fixed, with what is derived from it alone', async () => {
  const settled = await settle(SOURCE, () => true, { constants: { area: 9 } });
  expect(settled).toEqual({ kept: ['gain', 'side'], length: 10, width: 'override' });
});

test('one that the target cannot keep fixes all that it is worked out from', async () => {
  const settled = await settle(SOURCE, (_, { isArrayLength }) => !isArrayLength);
  expect(settled).toEqual({ kept: ['gain'], length: 17, width: 4 });
});

test('a target without overrides needs a value for each', async () => {
  await expect(settle(SOURCE, undefined)).rejects.toThrow("the override 'gain' has no default");
  expect(await settle(SOURCE, undefined, { constants: { gain: 1, side: 2 } })).toEqual({
    kept: [],
    length: 5,
    width: 2,
  });
});

test.skipIf(!hasSpirvTools)(
  "a specialisation constant that is an array's length is fixed (needs glslang)",
  async () => {
    const source = `#version 450
    layout(constant_id = 0) const int count = 4;
    layout(constant_id = 1) const float gain = 2.0;
    shared float tile[count + 1];
    void main() { tile[0] = gain; }`;
    const options = { language: 'glsl' };
    expect(await settle(source, () => true, options)).toEqual({ kept: ['gain'], length: 5, width: 1 });
    expect(await settle(source, () => true, { ...options, constants: { count: 7 } })).toMatchObject({ length: 8 });
  },
);
