import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Copier } from '../../src/ir/copier.ts';
import { TRUE } from '../../src/ir/values.ts';
import { loopsOf } from '../../src/ir/walk.ts';
import { hoistAssumptions } from '../../src/passes/hoist-assumptions.ts';
import { rebuild } from '../../src/passes/rebuild.ts';
import { kernelOf, operationsOf, run, tidy } from '../analysis/kernels.js';

/** Turns each bounds check into an assumption, and `assume(c)` in the source into one too. */
class Guesser extends Copier {
  copyOperation(operation) {
    const { op, type, attribute } = operation;
    if (op !== 'read' && op !== 'write') return super.copyOperation(operation);
    const [memory, offset, valid, ...rest] = this.valuesOf(operation.operands);
    if (memory.name === 'failed')
      this.builder.perform('assume', [rest[0].operands?.[0] ?? this.builder.compare('ne', rest[0], 0)]);
    else this.builder.perform('assume', [valid]);
    return memory.name === 'failed'
      ? operation
      : this.builder.emit(op, type, [memory, offset, TRUE, ...rest], attribute);
  }
}

const declarations = `@group(0) @binding(2) var<storage, read_write> failed: u32;
fn assume(condition: bool) { failed = select(0u, 1u, condition); }`;

function guessing(body, options) {
  const kernel = kernelOf(body, { declarations, ...options });
  rebuild(kernel.entry, (builder) => new Guesser(builder));
  return tidy(kernel);
}

function hoisted(body, options) {
  const kernel = guessing(body, options);
  hoistAssumptions(kernel.entry);
  return tidy(kernel);
}

/** Undefined if an assumption fails. An access outside its memory still throws. */
function attempt(kernel, uniforms) {
  try {
    return run(kernel, uniforms);
  } catch (error) {
    if (/assum/.test(error.message)) return undefined;
    throw error;
  }
}

const assumptionsInLoops = ({ entry }) => loopsOf(entry.body).flatMap((loop) => operationsOf(loop.bodies[0], 'assume'));
const small = fc.integer({ min: 0, max: 12 });
const wild = fc
  .tuple(fc.constantFrom(0, 0, 0, 2 ** 30, 2 ** 31, 3 * 2 ** 30), fc.integer({ min: -9, max: 70 }))
  .map(([a, b]) => a + b);

describe.each(['u32', 'i32'])('%s', (type) => {
  const x = `${type}(lid.x)`;
  describe.each([
    `for (var i: ${type} = 0; i < p.a; i++) { out[p.b * i + ${x} + p.c]++; }`,
    `for (var i: ${type} = 0; i <= p.a; i += 3) { out[i * 5 + p.b + 2]++; }`,
    `for (var i = p.a; i > 0; i--) { out[p.c - i * p.b + 40]++; }`,
    `for (var i: ${type} = 0; i != p.a; i++) { out[i * 4 + p.b]++; out[p.c * 6]++; }`,
    `for (var i = ${x}; i < p.a; i += p.d + 1) { out[p.b * i]++; }`,
    `var j = p.c; for (var i: ${type} = 0; i < p.a && i < p.d; i++) { out[j]++; j += p.b; }`,
    `var i: ${type} = 0; loop { out[i * p.b + p.c]++; continuing { i++; break if i >= p.a; } }`,
    `for (var i: ${type} = 0; i < p.a; i++) { for (var j: ${type} = 0; j < p.d; j++) { out[i * p.b + j + p.c]++; } }`,
    `for (var i: ${type} = 0; i < p.a; i++) { if (p.d > 6) { out[i * p.b + p.c]++; } }`,
    `for (var i: ${type} = 0; i < p.a; i++) { assume(i * p.b + ${x} >= p.c); assume(p.c * 9 > i * p.b); out[0]++; }`,
  ])('%s', (body) => {
    const [before, after] = [guessing, hoisted].map((make) => make(body, { type, size: 3 }));

    test('leaves the loops, and holds for ordinary values just when it did', () => {
      expect(assumptionsInLoops(before)).not.toEqual([]);
      expect(assumptionsInLoops(after)).toEqual([]);
      const check = (...uniforms) => void expect(attempt(after, uniforms)).toEqual(attempt(before, uniforms));
      fc.assert(fc.property(small, small, small, small, check), { numRuns: 150 });
    });

    test('never holds where it did not, however the index wraps', () => {
      const check = (...uniforms) => {
        const result = attempt(after, uniforms);
        if (result) expect(attempt(before, uniforms)).toEqual(result);
      };
      fc.assert(fc.property(small, wild, wild, small, check), { numRuns: 300 });
    });
  });

  test('neighbouring assumptions become two', () => {
    const body = [3, 0, 5, 1, 2].map((step) => `out[p.a + ${x} + ${step}]++;`).join(' ');
    const [before, after] = [guessing, hoisted].map((make) => make(body, { type, size: 3 }));
    expect(operationsOf(after.entry.body, 'assume')).toHaveLength(2);
    for (let start = -9; start < 66; start++) expect(attempt(after, [start])).toEqual(attempt(before, [start]));
  });
});

test('a counter that steps over its bound is not taken to stop there', () => {
  const kernel = hoisted('for (var i = p.a; i < p.b; i += 8u) { out[(i - p.a)] = 1u; }');
  expect(attempt(kernel, [100, 110])).toBeDefined();
  expect(attempt(kernel, [2 ** 32 - 12, 2 ** 32 - 1])).toBeUndefined();
});

test('constant indices need one check, of the greatest', () => {
  const kernel = hoisted('out[3] = 1u; out[63] = 1u; out[9] = 1u;');
  expect(operationsOf(kernel.entry.body, 'assume')).toHaveLength(1);
  expect(() => run(kernel, [], { words: 63 })).toThrow(/assum/);
  expect(run(kernel)[63]).toBe(1);
});

test.each([
  'for (var i = 0u; i < 100u; i++) { if (i < p.a) { out[i] = 1u; } }',
  'for (var i = 0u; i < 100u; i++) { out[i] = i; if (out[i] * out[i] > p.a) { break; } }',
  'for (var i = 0u; i < p.a; i++) { out[i * i] = 1u; }',
  'out[p.b] = 1u; if (p.a < 9u) { return; } out[p.b + 70u] = 1u;',
])('what may be skipped is not assumed beforehand: %s', (body) => {
  expect(attempt(hoisted(body), [5])).toEqual(run(kernelOf(body), [5]));
});
