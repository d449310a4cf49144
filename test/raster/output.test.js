import { describe, expect, test } from 'vitest';
import { OutputMerger } from '../../src/builtins/output/index.ts';
import { usedAttachments } from '../../src/builtins/output/state.ts';
import { boundWords, fixedPipeline } from '../../src/compiler/render/fixed-pipeline.ts';
import { texelFormat } from '../../src/ir/textures.ts';
import { f32, i32, u32 } from '../../src/ir/types.ts';
import { constant } from '../../src/ir/values.ts';
import { resolveSettings, RunnableKernel } from '../../src/runtime/index.ts';
import { hasLlvm } from '../support/llvm.js';
import * as reference from './output-reference.js';

const PIXELS = 64;
const LANES = 4;
const BLEND_CONSTANT = [0.25, 1.5, -0.5, 0.625];
const DEPTH_RANGE = [0.125, 0.875];
const STENCIL_REFERENCE = 0x1a5;
const NO_OUTPUT = { targets: [], sampleCount: 1, sampleMask: 0xffffffff, alphaToCoverage: false };

/** Each has a word for every pixel. */
const INPUTS = ['coverage', 'front', 'depth', 'integer', ...[0, 1, 2, 3].flatMap((i) => [`source${i}`, `second${i}`])];

function randomFragments(random) {
  // Both ends of the range, what lies outside it, and ties between two weights.
  const channel = () => Math.fround([0, 1, 1.25, -0.25, 0.5 / 256, 0.5][Math.floor(random() * 16)] ?? random());
  return Array.from({ length: PIXELS }, () => ({
    coverage: random() < 0.7 ? 15 : Math.floor(random() * 16),
    front: Number(random() < 0.5),
    depth: Math.floor(random() * 6) / 5,
    integer: Math.floor(random() * 4),
    source: Array.from({ length: 4 }, channel),
    second: Array.from({ length: 4 }, channel),
  }));
}

function packFragments(fragments) {
  const data = new DataView(new ArrayBuffer(4 * PIXELS * INPUTS.length));
  INPUTS.forEach((input, row) => {
    const [, name, channel] = /(\D+)(\d?)/.exec(input);
    const set = channel || name === 'depth' ? 'setFloat32' : 'setUint32';
    fragments.forEach((fragment, pixel) =>
      data[set](4 * (row * PIXELS + pixel), channel ? fragment[name][channel] : fragment[name], true),
    );
  });
  return new Uint8Array(data.buffer);
}

/** Runs all the stages for one pixel, and stores which samples passed, without writes and then with them. */
function merge(builder, state, [inputs, passed, ...attachments]) {
  const pixel = builder.emit('id', u32, [], { of: 'global', axis: 0, below: PIXELS });
  const wordAt = (row) => builder.add(builder.mul(pixel, 4), 4 * PIXELS * row);
  const read = (name, type) => builder.read(type, inputs, wordAt(INPUTS.indexOf(name)));
  const [minDepth, maxDepth, ...blendConstant] = [...DEPTH_RANGE, ...BLEND_CONSTANT].map((x) => constant(f32, x));
  const stencilReference = constant(u32, STENCIL_REFERENCE);
  const merger = new OutputMerger(builder, state, attachments, { minDepth, maxDepth, stencilReference, blendConstant });
  const colorOf = (name, type) => [0, 1, 2, 3].map((i) => (type ? read('integer', type) : read(`${name}${i}`, f32)));
  const outputs = {
    colors: state.targets.map((target) => colorOf('source', { uint: u32, sint: i32 }[target?.format.encoding])),
    secondSource: colorOf('second'),
  };
  const all = Array.from({ length: state.sampleCount }, (_, index) => ({
    index: constant(u32, index),
    covered: builder.compare('ne', builder.and(read('coverage', u32), 1 << index), 0),
  }));
  const samples = merger.coverByAlpha(merger.mask(all, constant(u32, state.sampleMask)), outputs);
  const depths = samples.map(() => read('depth', f32));
  const front = builder.compare('ne', read('front', u32), 0);
  const results = ['test', 'testAndWrite'].map((method) => merger[method](pixel, samples, depths, front));
  merger.writeColors(pixel, results[1], outputs);
  results.flat().forEach(({ covered }, row) => builder.write(passed, wordAt(row), builder.convert(covered, u32)));
}

/** Changes `attachments`, and gives for each sample's texel whether it passed. */
async function run(backend, state, fragments, attachments) {
  const names = usedAttachments(state);
  const variables = ['inputs', 'passed', ...names].map((name) => boundWords(`${name}`, name !== 'inputs'));
  const pipeline = fixedPipeline('merge', variables, LANES, (builder, all) => merge(builder, state, all));
  const texels = PIXELS * state.sampleCount;
  const passed = new Uint32Array(2 * texels);
  const bindings = [packFragments(fragments), new Uint8Array(passed.buffer), ...names.map((name) => attachments[name])];
  const settings = resolveSettings({ backend, effort: 'full', cache: false });
  await new RunnableKernel(pipeline, settings).dispatch({ bindings, workgroups: [PIXELS / LANES, 1, 1] });
  expect(passed.subarray(0, texels)).toEqual(passed.subarray(texels));
  return [...passed.subarray(texels)].map(Boolean);
}

const isCovered = (fragments, texel) => Boolean(fragments[texel % PIXELS].coverage & (1 << (texel / PIXELS)));

/** Every channel is within `steps` of the exact result, or keeps its bits if it is not to be written. */
async function expectColors(backend, targets, sampleCount, steps) {
  const random = reference.randomNumbers(targets.length);
  const fragments = randomFragments(random);
  const before = targets.map(({ format }) => reference.randomTexels(format, PIXELS * sampleCount, random));
  const after = before.map((bytes) => bytes.slice());
  await run(backend, { ...NO_OUTPUT, targets, sampleCount }, fragments, after);
  const faults = [];
  for (const [location, target] of targets.entries()) {
    const { format, writeMask } = target;
    for (let texel = 0; texel < PIXELS * sampleCount; texel++) {
      const { source, second, integer } = fragments[texel % PIXELS];
      const stored = reference.colorAt(format, before[location], texel);
      const given = { source, second, stored, constant: BLEND_CONSTANT };
      const [old, fresh] = [before, after].map((bytes) => reference.fieldsAt(format, bytes[location], texel));
      fresh.forEach((field, channel) => {
        const exact = format.encoding.endsWith('int') ? integer : reference.blended(target, given, channel);
        const found = reference.valueOf(format, channel, field);
        const isWritten = isCovered(fragments, texel) && writeMask & (1 << channel);
        if (!(isWritten ? reference.stepsApart(format, channel, found, exact) <= steps : field === old[channel]))
          faults.push({ format: format.name, blend: target.blend, texel, channel, isWritten, found, exact });
      });
    }
  }
  expect(faults.slice(0, 3)).toEqual([]);
}

const component = (srcFactor, dstFactor, operation = 'add') => ({ srcFactor, dstFactor, operation });
const target = (name, color, alpha = color, writeMask = 15) => ({
  format: texelFormat(name),
  blend: color && { color, alpha },
  writeMask,
});
const cycle = (list, index) => list[index % list.length];
const OVER = component('src-alpha', 'one-minus-src-alpha');
const PREMULTIPLIED = component('one', 'one-minus-src-alpha');
const FACTORS = Object.keys(reference.FACTORS);
// prettier-ignore
const BLENDABLE = [
  'r8unorm', 'rg8unorm', 'rgba8unorm-srgb', 'bgra8unorm-srgb', 'rgba8snorm', 'rg16unorm', 'rgb10a2unorm', 'r16float',
  'rgba16float', 'rg11b10ufloat', 'rg32float', 'rgba32float',
];
const INTEGER = ['r8uint', 'rg8sint', 'r16sint', 'rgba16uint', 'rgb10a2uint', 'r32uint', 'rgba32sint'];

function depthStencilState(index) {
  const [comparisons, operations] = [reference.COMPARISONS, reference.STENCIL_OPERATIONS].map(Object.keys);
  const face = (start) => ({
    compare: cycle(comparisons, start),
    failOp: cycle(operations, start + 1),
    depthFailOp: cycle(operations, start + 4),
    passOp: cycle(operations, start + 6),
  });
  const format = texelFormat(cycle(['depth32float', 'depth16unorm'], index));
  return {
    ...NO_OUTPUT,
    sampleCount: index % 3 === 1 ? 4 : 1,
    depth: { format, compare: cycle(comparisons, index * 3), writes: index % 4 !== 3 },
    stencil: {
      front: face(index),
      back: face(index === 5 ? index : index + 3),
      readMask: cycle([0xffffffff, 0xffffffff, 0x0f], index),
      writeMask: cycle([0xffffffff, 0x3c, 0xff, 0xff, 0x100], index),
    },
  };
}

async function expectDepthAndStencil(backend, state) {
  const random = reference.randomNumbers(7);
  const fragments = randomFragments(random);
  const isFloat = state.depth.format.encoding === 'float';
  const inUnits = (depth) => (isFloat ? Math.fround(depth) : Math.round(depth * 65535));
  const stored = Array.from({ length: PIXELS * state.sampleCount }, () => ({
    depth: inUnits(cycle([0, 0.125, 0.2, 0.4, 0.6, 0.875], Math.floor(random() * 6))),
    stencil: cycle([0, 255, 0xa5, 0x15, 0xa6], Math.floor(random() * 5)),
  }));
  const depths = (isFloat ? Float32Array : Uint16Array).from(stored, ({ depth }) => depth);
  const stencil = Uint8Array.from(stored, (texel) => texel.stencil);
  const passed = await run(backend, state, fragments, { depth: new Uint8Array(depths.buffer), stencil });
  const expected = stored.map((texel, index) => {
    const { front, depth } = fragments[index % PIXELS];
    const clamped = inUnits(Math.min(Math.max(depth, DEPTH_RANGE[0]), DEPTH_RANGE[1]));
    if (!isCovered(fragments, index)) return { passed: false, ...texel };
    return reference.tested(state, { front, depth: clamped, reference: STENCIL_REFERENCE }, texel);
  });
  expect(passed.map((each, index) => ({ passed: each, depth: depths[index], stencil: stencil[index] }))).toEqual(
    expected,
  );
}

for (const backend of ['interpreter', 'wasm', 'llvm']) {
  describe.skipIf(backend === 'llvm' && !hasLlvm)(backend === 'llvm' ? 'llvm (needs libLLVM)' : backend, () => {
    test('stores every kind of format, under a write mask', () => {
      const names = [...BLENDABLE, ...INTEGER, 'bgra8unorm'];
      const targets = names.map((name, index) => target(name, undefined, undefined, cycle([15, 9, 15, 6, 1], index)));
      return expectColors(backend, targets, 1, 0.52);
    });

    test('blends with every factor and operation', () => {
      const targets = FACTORS.map((factor, index) => {
        const operation = cycle(['add', 'subtract', 'reverse-subtract'], index);
        const color = component(factor, cycle(FACTORS, index + 7), operation);
        return target('rgba32float', color, component(cycle(FACTORS, index + 3), factor, operation));
      });
      const [least, greatest] = ['min', 'max'].map((operation) => component('one', 'one', operation));
      return expectColors(backend, [...targets, target('rgba32float', least, greatest)], 1, 1);
    });

    test('blends in every kind of format', () => {
      const targets = BLENDABLE.map((name, index) =>
        target(name, cycle([OVER, component('dst-alpha', 'constant')], index), PREMULTIPLIED, index === 8 ? 11 : 15),
      );
      return expectColors(backend, targets, 1, 0.6);
    });

    test('blends bytes to within a step, and saturates', () => {
      const targets = [
        target('rgba8unorm', OVER),
        target('bgra8unorm', OVER, PREMULTIPLIED),
        target('rgba8unorm', OVER, component('zero', 'one'), 13),
        target('rgba8unorm', PREMULTIPLIED),
        target('bgra8unorm', component('one', 'one')),
        target('rgba8unorm', component('src-alpha', 'one'), component('one', 'zero')),
        target('bgra8unorm', component('zero', 'src')),
        target('bgra8unorm', component('constant', 'one-minus-src1')),
        target('rgba8unorm', component('one', 'one', 'reverse-subtract')),
      ];
      return expectColors(backend, targets, 1, 1.005);
    });

    test('writes and blends each of four samples', () => {
      const targets = [target('bgra8unorm', OVER), target('rgba16float'), target('rg16float', OVER), target('r8unorm')];
      return expectColors(backend, targets, 4, 1.005);
    });

    test.each([0, 1, 2, 3, 4, 5, 6, 7])('tests and writes depth and stencil, in state %i', (index) =>
      expectDepthAndStencil(backend, depthStencilState(index)),
    );

    test('covers samples in proportion to alpha, within the sample mask', async () => {
      const fragments = randomFragments(reference.randomNumbers(3));
      const state = { ...NO_OUTPUT, targets: [undefined], sampleCount: 4, alphaToCoverage: true };
      const whole = fragments.map((fragment) => ({ ...fragment, coverage: 15 }));
      const byAlpha = await run(backend, state, whole, []);
      fragments.forEach(({ source }, pixel) => {
        const count = byAlpha.filter((passed, texel) => passed && texel % PIXELS === pixel).length;
        expect(Math.abs(count - 4 * Math.min(Math.max(source[3], 0), 1))).toBeLessThanOrEqual(0.5);
      });
      expect(await run(backend, { ...state, sampleMask: 0b1101 }, fragments, [])).toEqual(
        byAlpha.map((passed, texel) => passed && isCovered(fragments, texel) && Math.floor(texel / PIXELS) !== 1),
      );
    });
  });
}

test('an attachment that is neither read nor written is not bound', () => {
  const face = { compare: 'always', failOp: 'keep', depthFailOp: 'keep', passOp: 'replace' };
  const state = {
    targets: [target('rg8unorm', undefined, undefined, 12), undefined, target('r8unorm')],
    depth: { format: texelFormat('depth32float'), compare: 'always', writes: false },
    stencil: { front: face, back: face, readMask: 255, writeMask: 0 },
  };
  expect(usedAttachments(state)).toEqual([2]);
});
