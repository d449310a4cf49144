import { describe } from 'vitest';
import { compile, describeEnvironment } from '../../src/api/index.ts';

export const hasLlvm = describeEnvironment().backends.some(({ name, available }) => name === 'llvm' && available);

/** Declares the same tests for each back end. They get a function that makes a shader's only kernel there. */
export function onBackends(names, declare) {
  for (const backend of names) {
    const title = backend === 'llvm' ? 'llvm (needs libLLVM)' : backend;
    describe.skipIf(backend === 'llvm' && !hasLlvm)(title, () => {
      const kernelOf = async (source, options) =>
        (await compile(source, { backend, threads: 2, cache: false, ...options })).kernel();
      declare(kernelOf, backend);
    });
  }
}

export const COMPILING = ['wasm', 'llvm'];
export const EVERY = [...COMPILING, 'interpreter'];

export const SAXPY = `
  struct Params { n: u32, a: f32 }
  @group(0) @binding(0) var<uniform> params: Params;
  @group(0) @binding(1) var<storage, read> x: array<f32>;
  @group(0) @binding(2) var<storage, read_write> y: array<f32>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x < params.n) { y[id.x] += params.a * x[id.x]; }
  }`;

const stirring = (space) => `
  @group(0) @binding(0) var<${space}> rounds: u32;
  @group(0) @binding(1) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
    var value = data[id.x];
    for (var round = 0u; round < rounds; round++) { value = (value ^ (value >> 7u)) * 69069u + id.x; }
    data[id.x] = value;
  }`;

/** The same work, with a bound that can be read off the uniforms and with one that cannot. */
export const STIR = { bounded: stirring('uniform'), unbounded: stirring('storage, read') };

/** What `STIR` makes of zeros. */
export function stirred(length, rounds) {
  return Uint32Array.from({ length }, (_, index) => {
    let value = 0;
    for (let round = 0; round < rounds; round++) value = (Math.imul(value ^ (value >>> 7), 69069) + index) | 0;
    return value;
  });
}

/** Ends only if `step` is odd or the data is. */
export const ENDLESS = `
  @group(0) @binding(0) var<uniform> step: u32;
  @group(0) @binding(1) var<storage, read_write> data: array<u32>;
  @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
    var value = data[id.x];
    while (value % 2u == 0u) { value += step; }
    data[id.x] = value;
  }`;

/** Faster than `toEqual` on large arrays. */
export function firstDifference(actual, expected) {
  return actual.length === expected.length ? actual.findIndex((value, index) => value !== expected[index]) : 'length';
}
