import { describe, expect, test } from 'vitest';
import { constant } from '../../src/ir/values.ts';
import { errorOf, read } from './reading.js';

test('members are laid out as the specification says', () => {
  const { module } = read(`
    struct Inner { a: vec2f, b: f32 }
    struct Outer { a: f32, b: vec3f, c: f32, @size(20) d: Inner, e: mat2x3f, @align(64) f: array<vec3u> }
    @group(1) @binding(2) var<storage> data: Outer;`);
  const [{ type, bindingPoint, writable }] = module.variables;
  expect(type.layout.members.map(({ offset }) => offset)).toEqual([0, 16, 28, 32, 64, 128]);
  expect(type.layout.members[5].layout.stride).toBe(16);
  expect({ bindingPoint, writable }).toEqual({ bindingPoint: { group: 1, binding: 2 }, writable: false });
});

test('an entry point lists its inputs and what it statically uses', () => {
  const { module } = read(`
    override length = 2; override unused = 1;
    var<workgroup> tile: array<f32, length>; var<private> skipped: bool; var<private> other: f32;
    struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32 }
    fn helper() { _ = &tile; _ = false && skipped; }
    @compute @workgroup_size(4, 2) fn main(ids: Ids) { helper(); }`);
  const [{ inputs, variables, overrides, workgroupSize }] = module.entryPoints;
  expect(inputs.map(({ builtin }) => builtin)).toEqual(['workgroup_id', 'local_invocation_index']);
  expect(variables.map(({ name }) => name)).toEqual(['tile', 'skipped']);
  expect(overrides.map(({ name }) => name)).toEqual(['length']);
  expect(workgroupSize.map(({ value }) => value)).toEqual([4, 2, 1]);
});

describe('overrides', () => {
  function resolve(declarations, body, constants, size = '1') {
    const { module } = read(`${declarations} @compute @workgroup_size(${size}) fn main() { var x = 1; ${body} }`);
    const given = module.overrides.filter(({ name }) => name in constants);
    const values = new Map(given.map((override) => [override, constant(override.type, constants[override.name])]));
    return { module, values: module.resolveOverrides(module.entryPoints[0], values) };
  }

  test('defaults and derived values follow from what is given', () => {
    const { module, values } = resolve(
      'override a: i32; override b = a * 2; var<workgroup> w: array<f32, b + 1>; var<private> p = vec2(a, b);',
      '_ = &w; _ = p;',
      { a: 3 },
      'b - 2',
    );
    const [w, p] = module.variables;
    expect(values.get(module.entryPoints[0].workgroupSize[0]).value).toBe(4);
    expect(values.get(w.type.layout.type.count).value).toBe(7);
    expect(values.get(p.initializer).parts.map(({ value }) => value)).toEqual([3, 6]);
  });

  test.each([
    ['an unused override needs no value', 'override a: i32;', '', {}],
    ['a replaced default is not evaluated', 'override a = 0; override b = 1 / a;', 'x = b;', { b: 1 }],
    ['a skipped operand is not evaluated', 'override a = 0;', '_ = a != 0 && x / a > 0;', {}],
    ['another function is not evaluated', 'override a = 0; fn g() { _ = 1 / a; }', 'x = a;', {}],
  ])('%s', (_, declarations, body, constants) => {
    expect(() => resolve(declarations, body, constants)).not.toThrow();
  });

  test.each([
    ['override a: i32;', 'x = a;', {}, 'needs a value'],
    ['override a = 1;', 'x /= a;', { a: 0 }, 'division by zero'],
    ['override a = 1u;', 'loop { continuing { break if (x << a) > 0; } }', { a: 32 }, 'fewer than 32'],
    ['override a = 1f;', 'if false { _ = a * a; }', { a: 1e30 }, "represented as 'f32'"],
    ['override a = 1; var<workgroup> w: array<i32, a>;', 'x = w[0];', { a: 0 }, 'at least 1'],
    ['override a = 9; var<workgroup> w: array<i32, a>;', 'x = w[4];', { a: 4 }, 'out of bounds'],
  ])('%s %s is refused with %o', (declarations, body, constants, message) => {
    const error = errorOf(() => resolve(declarations, body, constants));
    expect(error.code).toBe('invalid-constant');
    expect(error.diagnostics[0]).toMatchObject({ line: 1, message: expect.stringContaining(message) });
  });
});
