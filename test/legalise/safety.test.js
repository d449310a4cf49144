/** The interpreter is safe by itself, so each test first makes it as careless as a GPU, and shows that it then fails. */
import { describe, expect, test } from 'vitest';
import { FLOAT, INTEGER, isOf } from '../../src/ir/ops/definition.ts';
import { scalarOf, u32 } from '../../src/ir/types.ts';
import { checkBounds } from '../../src/passes/legalise/bounds-checks.ts';
import { defineArithmetic } from '../../src/passes/legalise/defined-arithmetic.ts';
import { demoteDiscards } from '../../src/passes/legalise/demote-discard.ts';
import { FunctionCopier, rewriteBodies } from '../../src/passes/legalise/module-copier.ts';
import { zeroWorkgroupMemory } from '../../src/passes/legalise/zero-workgroup.ts';
import { after, named, nodesOf, OUT, read, runOn } from './running.js';

const MAIN = '@compute @workgroup_size(1) fn main()';
const [LEAST, GREATEST] = [-(2 ** 31), 2 ** 31 - 1];

/** A pass. `replace` gets a builder, an instruction and its new operands, and gives another value if it likes. */
function replacing(replace) {
  class Replacer extends FunctionCopier {
    copyOperation(operation) {
      return replace(this.builder, operation, this.valuesOf(operation.operands)) ?? super.copyOperation(operation);
    }
  }
  return (module) => rewriteBodies(module, (builder, modules) => new Replacer(builder, modules));
}

function expectMended(source, mend, spoil, words, expected) {
  expect(runOn(after(source, spoil), words)).not.toEqual(expected);
  expect(runOn(after(source, mend, spoil), words)).toEqual(expected);
}

describe('bounds checks', () => {
  const wrapIndices = replacing((builder, { op }, [base, index]) => {
    if ((op !== 'access' && op !== 'extract') || index.kind === 'constant') return undefined;
    return builder[op](base, builder.apply('rem', builder.convert(index, u32), 4));
  });

  test('give zero and drop stores, in callees too', () => {
    const source = read(`${OUT}
      var<workgroup> counts: array<atomic<i32>, 4>;
      fn put(p: ptr<function, i32>) { *p = 9; }
      ${MAIN} {
        let far = out[0]; let before = out[1];
        var list = array(1, 2, 3, 4);
        put(&list[far]);
        atomicAdd(&counts[before], 7);
        let copy = list;
        out[0] = list[before] + copy[far] + list[1];
        out[1] = atomicLoad(&counts[3]) + out[far + 1];
        out[far + 2] = 8;
      }`);
    expectMended(source, checkBounds, wrapIndices, [5, -1, 6, 6], [2, 0, 6, 6]);
  });

  test('are left out where constants show no need', () => {
    const source = read(`var<private> a: array<u32, 4>; ${MAIN} { a[a[3] & 3] = a[a[0] % 4]; }`);
    expect(nodesOf(after(source, checkBounds), ({ kind }) => kind === 'region')).toEqual([]);
  });
});

describe('arithmetic', () => {
  const define = (module) =>
    defineArithmetic(module, { division: true, shifts: true, conversions: true, signedRemainder: true });

  function isUndefined(builder, op, a, b) {
    if (op === 'shl' || op === 'shr') return builder.compare('ge', b, 32);
    if (op === 'convert' || op === 'convertClamped')
      return isOf(a.type, FLOAT) && builder.not(builder.compare('le', builder.apply('abs', a), 2 ** 31));
    if (op !== 'div' && op !== 'rem') return undefined;
    const isZero = builder.compare('eq', b, 0);
    if (scalarOf(a.type) === u32) return isZero;
    const overflows = builder.and(builder.compare('eq', a, LEAST), builder.compare('eq', b, -1));
    return builder.or(isZero, op === 'div' ? overflows : builder.compare('lt', builder.or(a, b), 0));
  }
  const spoil = replacing((builder, { op, type }, operands) => {
    const test = isOf(type, INTEGER) && isUndefined(builder, op, ...operands);
    return test ? builder.select(test, builder.operand(type, 666), builder.emit(op, type, operands)) : undefined;
  });
  const computing = (expression) => read(`${OUT} ${MAIN} { let a = out[0]; let b = out[1]; out[0] = ${expression}; }`);

  test.each([
    ['a / b', 7, 0, 7],
    ['a / b', LEAST, -1, LEAST],
    ['(vec2(a) / vec2(1, b)).y', 7, 0, 7],
    ['a % b', 7, 0, 0],
    ['a % b', -7, 2, -1],
    ['i32(u32(a) / u32(b))', 7, 0, 7],
    ['a << u32(b)', 3, 33, 6],
    ['i32(f32(a) * f32(b))', GREATEST, 4, 2 ** 31 - 128],
    ['i32(f32(a) * f32(b))', GREATEST, -4, LEAST],
  ])('%s of %i and %i is %i', (expression, a, b, expected) => {
    expectMended(computing(expression), define, spoil, [a, b], [expected, b]);
  });

  test("a conversion that saturates reaches the integer's limit", () => {
    const saturating = replacing((builder, { op, type }, [x]) =>
      op === 'convertClamped' ? builder.convert(x, type) : undefined,
    );
    expectMended(after(computing('i32(f32(a) * 4)'), saturating), define, spoil, [GREATEST, 0], [GREATEST, 0]);
  });

  test('gets no guard where constants show no need', () => {
    const source = computing('(a / 3) << (u32(b) & 7)');
    expect(nodesOf(after(source, define))).toHaveLength(nodesOf(source).length);
  });
});

test.each([1, 4, 6, 64])('workgroup memory is zeroed by %i invocations', (size) => {
  const source = read(`${OUT}
    struct Bin { count: atomic<i32>, rows: array<array<i32, 3>, 2> }
    var<workgroup> bins: array<Bin, 4>;
    var<workgroup> total: vec2i;
    fn dirty() {
      total = vec2(1);
      for (var i = 0; i < 4; i++) { atomicStore(&bins[i].count, 1); bins[i].rows = array(array(1, 1, 1), array(1, 1, 1)); }
      workgroupBarrier();
    }
    @compute @workgroup_size(${size}) fn main() {
      var sum = total.y;
      for (var i = 0; i < 24; i++) { sum += atomicLoad(&bins[i % 4].count) + bins[i / 6].rows[i / 3 % 2][i % 3]; }
      out[0] = sum;
      workgroupBarrier();
      dirty();
    }`);
  const dirtyFirst = (module) => {
    const { nodes } = named(module, 'main')[0].body;
    nodes.unshift(nodes.pop());
    return module;
  };
  expectMended(source, zeroWorkgroupMemory, dirtyFirst, [5], [0]);
});

describe('discard', () => {
  const fragment = (last) =>
    read(`${OUT}
      fn clip(x: f32) { if x < 0 { discard; } out[0] = 1; }
      @fragment fn main(@location(0) x: f32) -> @location(0) vec4f { clip(x); return vec4(${last}); }`);
  const opsOf = (module, name) => nodesOf({ functions: named(module, name) }).map(({ op, form }) => op ?? form);

  test('waits for the return where a derivative follows, and writes stop at once', () => {
    const module = after(fragment('dpdx(x)'), demoteDiscards);
    expect(opsOf(module, 'clip').join(' ')).toBe('lt if store exit exit access load not if store exit exit return');
    expect(opsOf(module, 'main').join(' ')).toMatch(/derivative .*load if discard exit exit output return$/);
  });

  test('stays where no neighbour could tell', () => {
    expect(opsOf(after(fragment('x'), demoteDiscards), 'clip')).toContain('discard');
  });
});
