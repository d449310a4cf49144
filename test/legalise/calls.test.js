import { describe, expect, test } from 'vitest';
import { readGlslShader } from '../../src/compiler/languages.ts';
import { typeName } from '../../src/ir/types.ts';
import { returnArraysByPointer } from '../../src/passes/legalise/array-returns.ts';
import { splitCombinedSamplers } from '../../src/passes/legalise/combined-samplers.ts';
import { specialiseParameters } from '../../src/passes/legalise/pointer-parameters.ts';
import { threadVariables } from '../../src/passes/legalise/thread-variables.ts';
import { hasSpirvTools } from '../support/spirv.js';
import { after, named, nodesOf, OUT, read, runOn } from './running.js';

const MAIN = '@compute @workgroup_size(1) fn main()';
const signatures = (module, name) =>
  named(module, name).map((func) => func.parameters.map(({ type }) => typeName(type)));

test('an array is returned through a temporary of each call', () => {
  const source = read(`${OUT}
    struct Pair { a: i32, b: i32 }
    alias Grid = array<array<Pair, 1>, 2>;
    var<private> grid: Grid;
    fn swapped(g: Grid) -> Grid { if g[0][0].a == 0 { return g; } return Grid(g[1], g[0]); }
    fn doubled() -> Grid { var g = grid; g[0][0].b = grid[1][0].b * 2; return swapped(swapped(g)); }
    ${MAIN} {
      grid = Grid(array(Pair(1, 2)), array(Pair(3, 4)));
      grid = swapped(grid);
      grid = doubled();
      out[0] = grid[0][0].a; out[1] = grid[0][0].b; out[2] = grid[1][0].a; out[3] = grid[1][0].b;
    }`);
  const module = after(source, returnArraysByPointer, (each) => specialiseParameters(each, { spaces: ['function'] }));
  expect(module.functions.flatMap(({ resultTypes }) => resultTypes)).toEqual([]);
  expect(named(module, 'swapped')[0].parameters.map(({ isResult = false }) => isResult)).toEqual([false, true]);
  expect(new Set(nodesOf(module, ({ op }) => op === 'call').map(({ operands }) => operands.at(-1))).size).toBe(4);
  expect(runOn(module, [0, 0, 0, 0])).toEqual([3, 4, 1, 2]);
});

describe('pointer parameters', () => {
  test('into a buffer become indices, with one callee for each root', () => {
    const source = read(`${OUT}
      var<workgroup> a: array<i32, 2>;
      var<workgroup> b: array<i32, 2>;
      fn bump(p: ptr<storage, i32, read_write>) { *p += 1; }
      fn twice(p: ptr<storage, i32, read_write>) { bump(p); bump(p); }
      fn put(p: ptr<workgroup, i32>, x: i32) { *p = x; }
      ${MAIN} { twice(&out[1]); bump(&out[out[1]]); put(&a[1], 5); put(&b[0], 6); out[0] = a[1] * 10 + b[0]; }`);
    const module = after(source, (each) => specialiseParameters(each, { spaces: ['function'] }));
    expect([signatures(module, 'bump'), signatures(module, 'put').length]).toEqual([[['i32']], 2]);
    expect(runOn(module, [0, 0, 0])).toEqual([56, 2, 1]);
  });

  /** WGSL forbids aliasing, so it is made by putting `a` for `b` in the entry point. */
  function aliased(text) {
    const module = after(read(`${OUT} ${text}`));
    const nodes = nodesOf({ functions: named(module, 'main') });
    const a = nodes.flatMap(({ operands }) => operands).find(({ name }) => name === 'a');
    for (const node of nodes) node.operands = node.operands.map((operand) => (operand.name === 'b' ? a : operand));
    return after(module, (each) =>
      specialiseParameters(each, { spaces: ['function', 'private'], copiesInAndOut: true }),
    );
  }

  test('that alias each other are passed once', () => {
    const module = aliased(`fn f(p: ptr<function, i32>, q: ptr<function, i32>) { *p += 1; *q *= 5; }
      ${MAIN} { var a = array(1, 2); var b = array(0, 0); f(&a[1], &b[1]); out[0] = a[1]; }`);
    expect(signatures(module, 'f')).toEqual([['ptr<function, array<i32, 2>>', 'i32', 'i32']]);
    expect(runOn(module, [0])).toEqual([15]);
  });

  test('to a variable that the callee names are not passed', () => {
    const module = aliased(`var<private> a = 2; var<private> b: i32; var<private> c: i32;
      fn scale() { a *= 5; }
      fn f(p: ptr<private, i32>) { *p += 1; scale(); }
      ${MAIN} { f(&b); f(&c); out[0] = a; }`);
    expect(signatures(module, 'f')).toEqual([[], ['ptr<private, i32>']]);
    expect(runOn(module, [0])).toEqual([75]);
  });
});

test("only an entry function names the module's variables once they are threaded", () => {
  const source = read(`${OUT} var<private> n = 3;
    fn inner(x: i32) { out[0] = n * x; }
    fn outer() { n++; inner(2); }
    ${MAIN} { outer(); }`);
  const module = after(source, (each) => threadVariables(each, () => true));
  expect(named(module, 'outer')[0].parameters.map(({ name }) => name)).toEqual(['out', 'n']);
  const callees = { functions: module.functions.slice(0, -1) };
  expect(nodesOf(callees, ({ operands }) => operands.some(({ kind }) => kind === 'variable'))).toEqual([]);
  expect(runOn(module, [0])).toEqual([8]);
});

describe.skipIf(!hasSpirvTools)('combined samplers (needs glslangValidator)', () => {
  const fragment = async (text) =>
    (
      await readGlslShader(`#version 450\nlayout(location = 0) out vec4 colour;\n${text}`, {
        stage: 'fragment',
        includePaths: [],
        defines: new Map(),
      })
    ).module;
  const handlesOf = ({ variables }) =>
    variables
      .filter(({ type }) => type.kind === 'handle')
      .map(({ name, type, bindingPoint }) => `${bindingPoint.binding} ${name}: ${typeName(type)}`);
  const SOURCE = `layout(binding = 0) uniform sampler2D images[2];
    layout(binding = 1) uniform texture2D depths;
    layout(binding = 2) uniform samplerShadow nearer;
    vec4 centre(sampler2D image) { return texture(image, vec2(0.5)) + texelFetch(image, ivec2(0), 0); }
    void main() { colour = centre(images[1]) * texture(sampler2DShadow(depths, nearer), vec3(0.5)); }`;

  test('are split, and comparisons decide the types', async () => {
    const module = after(await fragment(SOURCE), splitCombinedSamplers);
    expect(handlesOf(module).toSorted()).toEqual([
      '0 images: array<texture_2d<f32>, 2>',
      '1 depths: texture_depth_2d',
      '2 nearer: sampler_comparison',
      '3 images_sampler: array<sampler, 2>',
    ]);
    expect(signatures(module, 'centre')).toEqual([['texture_2d<f32>', 'sampler']]);
    expect(nodesOf(module, ({ op }) => op === 'texture').map(({ attribute }) => attribute.roles.join())).toEqual([
      't,s,coords',
      't,coords,level',
      't,s,coords,depth_ref',
    ]);
  });

  test('need not be passed', async () => {
    const module = after(await fragment(SOURCE), (each) => specialiseParameters(each, { spaces: [], handles: true }));
    expect(signatures(module, 'centre')).toEqual([['u32']]);
  });

  test('may not both compare and not', async () => {
    const module = await fragment(`layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;
      void main() { colour = texture(sampler2D(t, s), vec2(0)) * texture(sampler2DShadow(t, s), vec3(0)); }`);
    expect(() => after(module, splitCombinedSamplers)).toThrow('both with and without comparison');
  });
});
