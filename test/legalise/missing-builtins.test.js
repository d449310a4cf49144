/** Builtins run on the interpreter, as they are and as supplied to targets that lack them. */
import { expect, test } from 'vitest';
import { interpret } from '../../src/backends/interpreter/index.ts';
import { Source } from '../../src/base/source.ts';
import { typesOf } from '../../src/ir/nodes.ts';
import { OPS } from '../../src/ir/ops/index.ts';
import { verifyModule } from '../../src/ir/verifier.ts';
import { walkOperations } from '../../src/ir/walk.ts';
import { supplyBuiltins } from '../../src/passes/legalise/missing-builtins.ts';
import { lower } from '../../src/passes/lower/index.ts';
import { readSpirv } from '../../src/readers/spirv/index.ts';
import { readWgsl } from '../../src/readers/wgsl/index.ts';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';

const LANES = 8;
const FLOATS = [0.5, -1.5, 2.5, 0.25, -0.75, 3.5, 1, 0, -2.25, 1.75, 0.125];
const WORDS = [0, 1, 0x80000000, 0xffffffff, 31, 0x12345678, 7, 40, 0xfedcba98, 32, 0x00ff00];
const words = (text) => text.trim().split(/\s+/);

/** Each expression has the operands `a`, `b`, `c` (floats), `i`, `j` (signed) and `u`, `v` (unsigned), all of four. */
function moduleOf(expressions, result) {
  const operand = (table, shift) => [0, 1, 2, 3].map((at) => `${table}[(lane + ${at * 2 + shift}) % 11]`).join();
  const stores = expressions.map((each, at) => `out[${at * LANES} + lane] = vec4<${result}>(${each});`);
  const text = `enable f16, subgroups; diagnostic(off, subgroup_uniformity);
    const floats = array<f32, 11>(${FLOATS}); const words = array<u32, 11>(${WORDS});
    @group(0) @binding(0) var<storage, read_write> out: array<vec4<${result}>>;
    @compute @workgroup_size(${LANES}) fn main(@builtin(local_invocation_index) lane: u32) {
      let a = vec4(${operand('floats', 0)}); let b = vec4(${operand('floats', 1)}); let c = vec4(${operand('floats', 5)});
      let u = vec4(${operand('words', 0)}); let v = vec4(${operand('words', 3)}); let i = vec4i(u); let j = vec4i(v);
      let m = mat4x4f(a, b, c, a * b);
      ${stores.join('\n')}
    }`;
  return readWgsl(new Source('test.wgsl', text)).module;
}

function run(module, out) {
  verifyModule(module);
  const input = { module, entryPoint: module.entryPoints[0], overrides: new Map(), workgroupSize: [LANES, 1, 1] };
  const kernel = lower({ ...input, bindings: module.variables.filter((each) => each.bindingPoint) }, false);
  Array.from(interpret(kernel, { bindings: [new Uint8Array(out.buffer)], workgroups: [1, 1, 1] }));
  return out;
}

function usesOf({ functions }) {
  const uses = [];
  for (const { body } of functions)
    walkOperations(body, ({ op, type, operands, attribute }) =>
      uses.push({ op, type, operandTypes: typesOf(operands), attribute }),
    );
  return uses;
}

const SUPPLIED = words('round trunc abs neg min max countOneBits countLeadingZeros countTrailingZeros any all');
const isBasic = ({ op }) => !OPS[op].builtin && !SUPPLIED.includes(op);
const TARGETS = {
  'no builtins': { has: isBasic },
  'scalars only': {
    has: (use) => isBasic(use) || [use.type, ...use.operandTypes].every(({ kind }) => kind === 'scalar'),
  },
  'loose edges, no zero counts and no repacking': {
    has: ({ op, type }) => !/Zeros|repack|quantize/.test(op) && type.name !== 'u16',
    loose: ['extractBits', 'insertBits', 'clamp', 'smoothstep'],
  },
};

const ON_FLOATS = [
  ...words(`acos acosh asin asinh atan atanh cos cosh sin sinh tan tanh exp exp2 log log2 inverseSqrt degrees radians fract
    saturate quantizeToF16 sign round trunc abs length normalize -`).map((name) => `${name}(a)`),
  ...words('atan2 pow step min max dot distance reflect').map((name) => `${name}(a, b)`),
  ...words('mix smoothstep fma clamp faceForward').map((name) => `${name}(a, b, c)`),
  ...words(`a%b ldexp(a,i%4) frexp(a).fract frexp(a).exp modf(a).fract cross(a.xyz,b.xyz),0 refract(a,b,c.x) m*a a*m (m*m)[1]
    (m+m)[2] (m-2*m)[0] transpose(m)[3] determinant(m) fract(vec4h(a)) sin(f16(a.x))+0*vec4h() length(vec4h(a))*vec4h(1)
    unpack4x8snorm(u.x) unpack4x8unorm(u.x) unpack2x16snorm(u.x),unpack2x16unorm(u.y) bitcast<vec4h>(u.xy&vec2(0x3fff3fff))`),
];
const ON_INTEGERS = [
  ...words(
    'reverseBits firstLeadingBit firstTrailingBit countOneBits countLeadingZeros countTrailingZeros abs',
  ).flatMap((name) => [`${name}(u)`, `${name}(i)`]),
  ...words(
    'pack4x8snorm(a) pack4x8unorm(a) pack4xI8(i) pack4xU8(u) pack4xI8Clamp(i) pack4xU8Clamp(u) pack2x16float(a.xy)',
  ),
  ...words(`sign(i) -i clamp(i,j,i.wzyx) dot(u,v) extractBits(i,v.x,v.y) extractBits(u,v.z,5) insertBits(u,v,v.x,u.y) a*1e9
    vec4i(a*1e9) vec4u(vec4h(a)) unpack4xI8(u.x) unpack4xU8(u.x) dot4U8Packed(u.x,v.x) u32(dot4I8Packed(u.x,v.x))
    u32(any(a<b)) u32(all(a<b+2)) bitcast<vec2u>(vec4h(a)),0,0`),
];

test.each(Object.keys(TARGETS))('a target with %s gets the same results', (name) => {
  for (const [expressions, type, Numbers] of [
    [ON_FLOATS, 'f32', Float32Array],
    [ON_INTEGERS, 'u32', Uint32Array],
  ]) {
    const module = moduleOf(expressions, type);
    const supplied = supplyBuiltins(module, TARGETS[name]);
    expect(usesOf(supplied).filter((use) => !TARGETS[name].has(use))).toEqual([]);
    const [before, after] = [module, supplied].map((each) => run(each, new Numbers(expressions.length * LANES * 4)));
    const slack = (value) => (type === 'f32' ? 1e-5 * Math.max(1, Math.abs(value)) : 0);
    const differs = (at) => Number.isFinite(before[at]) && !(Math.abs(before[at] - after[at]) <= slack(before[at]));
    expect(
      [...before.keys()].filter(differs).map((at) => `${expressions[Math.floor(at / 4 / LANES)]}: ${after[at]}`),
    ).toEqual([]);
  }
});

test('a function is made once for each type, and constants that are safe need no guard', () => {
  const module = moduleOf(
    ['dot(u, v)', 'dot(v, v)', 'u32(dot(i, j))', 'extractBits(u, 4, 28)', 'extractBits(u, 4, v.x)'],
    'u32',
  );
  const { functions } = supplyBuiltins(module, { has: ({ op }) => op !== 'dot', loose: ['extractBits'] });
  expect(functions.map(({ name }) => name)).toEqual(['dot_vec4u', 'dot_vec4i', 'extractBits_vec4u', 'main']);
  expect(usesOf({ functions }).filter(({ op }) => op === 'extractBits')).toHaveLength(2);
});

const IN_SUBGROUPS = words(`subgroupAdd(u) subgroupInclusiveAdd(u) subgroupExclusiveMul(u) subgroupInclusiveMul(u)
  subgroupMin(i) subgroupXor(u) subgroupBroadcastFirst(u) subgroupBroadcast(u,2) subgroupShuffleXor(u,3) quadSwapY(u)
  quadBroadcast(u,1) u32(subgroupElect()) u32(subgroupAny(u.x==7)) u32(subgroupAll(u.x!=7))`);

test.each([
  ['a ballot and a shuffle', /^subgroup(Ballot|Shuffle)$/],
  ['reductions and one scan', /^subgroup(Ballot|Shuffle|ExclusiveAdd|Add|Mul|Min|Xor)$/],
])('subgroup builtins are made from %s', (_, names) => {
  const has = ({ op, attribute }) => op !== 'subgroupScan' && (op !== 'subgroup' || names.test(attribute));
  const module = moduleOf(IN_SUBGROUPS, 'u32');
  const supplied = supplyBuiltins(module, { has });
  expect(usesOf(supplied).filter((use) => !has(use))).toEqual([]);
  const [before, after] = [module, supplied].map((each) => run(each, new Uint32Array(IN_SUBGROUPS.length * LANES * 4)));
  expect(after).toEqual(before);
});

test('a subgroup builtin that cannot be made is an error', () => {
  const has = ({ op }) => !/subgroup|input/.test(op);
  expect(() => supplyBuiltins(moduleOf(['subgroupAdd(u)'], 'u32'), { has })).toThrow(/no subgroupAdd for u32/);
});

test.skipIf(!hasSpirvTools)('the upper half of a product is made from half words (needs glslang)', () => {
  const text = `#version 450
    layout(local_size_x = ${LANES}) in;
    layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
    void main() {
      uvec2 pair = pairs[gl_LocalInvocationIndex];
      uint high, low; int signedHigh, signedLow;
      umulExtended(pair.x, pair.y, high, low);
      imulExtended(int(pair.x), int(pair.y), signedHigh, signedLow);
      pairs[gl_LocalInvocationIndex] = uvec2(high, signedHigh);
    }`;
  const { module } = readSpirv(new Uint8Array(spirvOf(text).buffer));
  const supplied = supplyBuiltins(module, { has: ({ op }) => op !== 'mulHigh' });
  expect(usesOf(supplied).map(({ op }) => op)).not.toContain('mulHigh');
  const pairs = Array.from({ length: LANES }, (_, at) => [WORDS[at + 2], WORDS[8 - at]]);
  const high = (a, b) => Number(BigInt.asUintN(32, (BigInt(a) * BigInt(b)) >> 32n));
  const expected = pairs.flatMap(([a, b]) => [high(a, b), high(a | 0, b | 0)]);
  expect([...run(supplied, Uint32Array.from(pairs.flat()))]).toEqual(expected);
});
