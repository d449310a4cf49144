/** Buffers in random layouts, copied on the interpreter after each target's pass, and checked byte for byte. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { Source } from '../../src/base/source.ts';
import { partLayout } from '../../src/ir/layout.ts';
import { typeName } from '../../src/ir/types.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { walkOperations } from '../../src/ir/walk.ts';
import { addressByBytes } from '../../src/passes/legalise/byte-addresses.ts';
import { fitLayouts } from '../../src/passes/legalise/fit-layouts.ts';
import { glslRules, isContiguous, metalRules, vulkanRules, wgslRules } from '../../src/passes/legalise/layout-rules.ts';
import { lower } from '../../src/passes/lower/index.ts';
import { readSpirv } from '../../src/readers/spirv/index.ts';
import { readWgsl } from '../../src/readers/wgsl/index.ts';
import { place } from '../languages/block-layouts.js';
import { blankOf, bytesOf, INVOCATIONS, placeBlock, program, shaderFor } from '../languages/block-programs.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';

const PROGRAMS = Number(process.env.HEDDLE_LAYOUT_PROGRAMS ?? 3);

const fitting = (rules) => (module) => fitLayouts(module, rules);
const PASSES = {
  wgsl: fitting(wgslRules),
  glsl: fitting(glslRules),
  vulkan: fitting(vulkanRules),
  metal: fitting(metalRules),
  hlsl: addressByBytes,
};

const wgsl = (text) => readWgsl(new Source('test.wgsl', text)).module;
const glsl = (text) => readSpirv(new Uint8Array(spirvOf(text).buffer)).module;
const typesOfBuffers = ({ variables }) => variables.map(({ type }) => type.layout.type);

/** `bytes` are in the order of the bindings. */
function run(module, bytes, invocations = 1) {
  verifyModule(module);
  const [entryPoint] = module.entryPoints;
  const bindings = module.variables.filter((each) => each.bindingPoint);
  bindings.sort((a, b) => a.bindingPoint.binding - b.bindingPoint.binding);
  const kernel = lower(
    { module, entryPoint, overrides: new Map(), workgroupSize: [invocations, 1, 1], bindings },
    false,
  );
  Array.from(interpret(kernel, { bindings: bytes, workgroups: [1, 1, 1] }));
  return bytes;
}

/** In the terms of the independent model of GLSL's layouts, which asks no more of a scalar than its size. */
function modelOf(type) {
  if (type.kind === 'struct') return { members: type.members.map((member) => modelOf(member.type)) };
  if (type.kind === 'array') return { element: modelOf(type.element), length: type.count };
  if (type.kind === 'matrix') return { ...modelOf(type.element), columns: type.count };
  if (type.kind === 'vector') return { ...modelOf(type.element), rows: type.count };
  return { scalar: { 8: 'uint8_t', 16: 'int16_t', 32: 'uint', 64: 'double' }[type.bits] };
}

function offsetsOf(layout, start = 0) {
  if (layout.kind === 'scalar') return [start];
  const parts = Array.from(layout.members ?? { length: layout.type.count }, (_, index) => partLayout(layout, index));
  return parts.flatMap((part) => offsetsOf(part.layout, start + part.offset));
}

describe.skipIf(!hasSpirvTools)('random blocks (needs glslang)', () => {
  test.each(fc.sample(program, { seed: 11, numRuns: PROGRAMS, unbiased: true }))('block %#', (generated) => {
    const placed = generated.blocks.map((each) => placeBlock(generated.types, each));
    const expected = placed.map((each) => String(bytesOf(each)));
    const text = shaderFor(generated);
    const asUniform = text.replace('buffer B0', 'uniform B0');
    for (const module of [glsl(text), glsl(asUniform)]) {
      for (const [name, pass] of Object.entries(PASSES)) {
        const source = Uint8Array.from([...bytesOf(placed[0]), ...Array(16).fill(0)]);
        const [, ...written] = run(pass(module), [source, ...placed.slice(1).map(blankOf)], INVOCATIONS);
        expect(written.map(String), name).toEqual(expected.slice(1));
      }
      const fitted = fitLayouts(module, (variable) => ({ ...glslRules(variable), declares: 'nothing' }));
      for (const variable of fitted.variables.filter((each) => each.bindingPoint)) {
        const { layout } = variable.type;
        const { leaves } = place(modelOf(layout.type), glslRules(variable).name, false);
        expect(offsetsOf(layout)).toEqual(leaves.map(({ offset }) => offset));
      }
    }
  });

  test('a row-major matrix is its transpose in WGSL, and stays in GLSL', () => {
    const module = glsl(`#version 450
      layout(binding = 0, row_major) buffer B { mat2x4 m; } b;
      void main() { b.m = b.m * 2.0; }`);
    const held = (pass) => typeName(typesOfBuffers(pass(module))[0].members[0].type);
    expect([PASSES.wgsl, PASSES.glsl].map(held)).toEqual(['mat4x2<f32>', 'mat2x4<f32>']);
  });
});

describe('buffers of WGSL', () => {
  const module = wgsl(`
    struct Item { position: vec3f, mass: f32, @size(40) turn: mat3x2f, @align(32) tail: vec3u }
    struct Items { @size(20) count: u32, hits: atomic<u32>, items: array<Item> }
    struct Settings { scale: f32, turn: mat3x2f, items: array<Item, 6> }
    @group(0) @binding(0) var<uniform> settings: Settings;
    @group(0) @binding(1) var<storage, read_write> out: Items;
    @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) {
      let all = settings;
      out.items[i] = all.items[i + 1];
      out.items[i].turn[i] += settings.turn[i];
      out.items[i].position[i] = settings.items[i].turn[i][i % 2];
      out.count = arrayLength(&out.items);
      atomicAdd(&out.hits, 1u);
    }`);
  const inputs = () =>
    [608, 32 + 4 * 96].map(
      (size) => new Uint8Array(Float32Array.from({ length: size / 4 }, (_, at) => at + size).buffer),
    );

  test.each(Object.keys(PASSES))('keep their bytes for %s', (name) => {
    expect(run(PASSES[name](module), inputs(), 3)).toEqual(run(module, inputs(), 3));
  });

  test('keep their types for WGSL', () => {
    const fitted = PASSES.wgsl(module);
    typesOfBuffers(fitted).forEach((type, index) => expect(type).toBe(typesOfBuffers(module)[index]));
    expect(fitted.functions).toHaveLength(1);
  });

  const storedBy = ({ functions }) => {
    const layouts = [];
    for (const { body } of functions)
      walkOperations(body, ({ op, operands }) => {
        if (op === 'store' && operands[0].type.space === 'storage') layouts.push(operands[0].type.layout);
      });
    return layouts;
  };

  test('are stored by scalars and vectors for HLSL', () => {
    expect(storedBy(module).every(isContiguous)).toBe(false);
    expect(storedBy(PASSES.hlsl(module)).every(isContiguous)).toBe(true);
  });

  test('have no padding in what Metal stores', () => {
    const stored = storedBy(PASSES.metal(module));
    expect(stored.map(({ size }) => size)).toEqual(stored.map((layout) => 4 * offsetsOf(layout).length));
  });
});

test('members that overlap share the words of a buffer', () => {
  const module = wgsl(`
    struct Views { pair: vec2u, all: array<u32> }
    @group(0) @binding(0) var<storage, read_write> views: Views;
    @compute @workgroup_size(1) fn main() { views.pair = vec2u(views.all[2], arrayLength(&views.all)); }`);
  module.variables[0].type.layout.members[1].offset = 0;
  const fitted = PASSES.wgsl(module);
  expect(typesOfBuffers(fitted).map(typeName)).toEqual(['array<u32>']);
  const words = Uint32Array.of(10, 20, 30, 40);
  run(fitted, [new Uint8Array(words.buffer)]);
  expect([...words]).toEqual([30, 4, 30, 40]);
});
