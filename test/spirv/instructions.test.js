import { expect, test } from 'vitest';
import { assembly, glsl, outputsOf, withTools } from './support.js';

async function expectData(text, data, expected, options) {
  for (const outputs of await outputsOf(text, { data }, options)) expect([...outputs.data]).toEqual(expected);
}

const bitsOf = (...floats) => new Uint32Array(Float32Array.from(floats).buffer);
const LOAD_TWO = '%a = OpLoad %uint %p0\n%b = OpLoad %uint %p1';

withTools('single instructions', () => {
  // The operands and the result are unsigned, so any sign comes from the instruction.
  test.each([
    ['OpSDiv %uint', -7, 2, -3],
    ['OpUDiv %uint', -7, 2, 0x7ffffffc],
    ['OpSRem %uint', -7, 3, -1],
    ['OpSMod %uint', -7, 3, 2],
    ['OpSMod %uint', 7, -3, -2],
    ['OpSMod %uint', 6, -3, 0],
    ['OpShiftRightArithmetic %uint', -8, 1, -4],
    ['OpShiftRightLogical %uint', -8, 28, 15],
    ['OpExtInst %uint %glsl SMin', -8, 1, -8],
    ['OpExtInst %uint %glsl UMin', -8, 1, 1],
  ])('%s of %d and %d is %d', async (instruction, a, b, expected) => {
    const body = `${LOAD_TWO}\n%result = ${instruction} %a %b\nOpStore %p2 %result`;
    await expectData(assembly({ body }), Uint32Array.of(a, b, 0), [a >>> 0, b >>> 0, expected >>> 0]);
  });

  test.each([
    [1, 2, 'NotEqual LessThan LessThanEqual'],
    [2, 2, 'Equal LessThanEqual GreaterThanEqual'],
    [NaN, 2, ''],
  ])('ordered and unordered comparisons of %d and %d', async (a, b, holding) => {
    const relations = ['Equal', 'NotEqual', 'LessThan', 'LessThanEqual', 'GreaterThan', 'GreaterThanEqual'];
    const names = relations.flatMap((relation) => [`Ord${relation}`, `Unord${relation}`]);
    const steps = names.map(
      (name, index) => `
        %is${index} = OpF${name} %bool %x %y
        %bit${index} = OpSelect %uint %is${index} %u1 %u0
        %twice${index} = OpIMul %uint %sum${index} %u2
        %sum${index + 1} = OpIAdd %uint %twice${index} %bit${index}`,
    );
    const body = `${LOAD_TWO}
      %x = OpBitcast %float %a
      %y = OpBitcast %float %b
      %sum0 = OpCopyObject %uint %u0
      ${steps.join('')}
      OpStore %p2 %sum${names.length}`;
    const digits = relations.map((relation) => (holding.split(' ').includes(relation) ? '11' : holding ? '00' : '01'));
    await expectData(assembly({ body }), bitsOf(a, b, 0), [...bitsOf(a, b), parseInt(digits.join(''), 2)]);
  });

  test('a signed atomic on unsigned memory compares with the sign', async () => {
    const body = `${LOAD_TWO}\n%old = OpAtomicSMin %uint %p0 %u1 %u0 %b\nOpStore %p2 %old`;
    await expectData(assembly({ body }), Uint32Array.of(5, -3, 0), [-3 >>> 0, -3 >>> 0, 5]);
  });

  test('a 64-bit index does not wrap into range', async () => {
    const text = assembly({
      capabilities: 'OpCapability Int64',
      declarations: '%ulong = OpTypeInt 64 0\n%uvec2 = OpTypeVector %uint 2',
      body: `${LOAD_TWO}
        %pair = OpCompositeConstruct %uvec2 %a %b
        %index = OpBitcast %ulong %pair
        %target = OpAccessChain %WordPtr %data %u0 %index
        OpStore %target %u3`,
    });
    await expectData(text, Uint32Array.of(2, 0, 0), [2, 0, 3]);
    await expectData(text, Uint32Array.of(2, 1, 0), [2, 1, 0]);
  });

  test('copies between layouts keep values, by OpCopyLogical and by OpCopyMemory', async () => {
    const text = assembly({
      decorations: `
        OpName %Wide "Wide"
        OpName %both "both"
        OpDecorate %both Binding 1
        OpDecorate %Both Block
        OpMemberDecorate %Both 0 Offset 0
        OpMemberDecorate %Both 1 Offset 80
        OpDecorate %Tights ArrayStride 4
        OpDecorate %Wides ArrayStride 8
        OpMemberDecorate %Tight 0 Offset 0
        OpMemberDecorate %Wide 0 Offset 4`,
      declarations: `
        %u20 = OpConstant %uint 20
        %Tight = OpTypeStruct %uint
        %Wide = OpTypeStruct %uint
        %Tights = OpTypeArray %Tight %u20
        %Wides = OpTypeArray %Wide %u20
        %Both = OpTypeStruct %Tights %Wides
        %BothPtr = OpTypePointer StorageBuffer %Both
        %TightsPtr = OpTypePointer StorageBuffer %Tights
        %WidesPtr = OpTypePointer StorageBuffer %Wides
        %both = OpVariable %BothPtr StorageBuffer`,
      body: `
        %from = OpAccessChain %TightsPtr %both %u0
        %to = OpAccessChain %WidesPtr %both %u1
        %tights = OpLoad %Tights %from
        %changed = OpCompositeInsert %Tights %u3 %tights 19 0
        %wides = OpCopyLogical %Wides %changed
        OpStore %to %wides
        %last = OpAccessChain %WordPtr %to %u2 %u0
        OpCopyMemory %p0 %last`,
    });
    const both = Uint32Array.from({ length: 60 }, (_, index) => (index < 20 ? 100 + index : 7));
    const wides = [...both.slice(0, 19), 3].flatMap((value) => [7, value]);
    for (const outputs of await outputsOf(text, { both, data: new Uint32Array(1) })) {
      expect([...outputs.both.slice(20)]).toEqual(wides);
      expect(outputs.data[0]).toBe(102);
    }
  });
});

withTools('what glslang writes', () => {
  test('carries, borrows, wide products and bit fields', async () => {
    const body = `uint a = data.v[0], b = data.v[1]; int high, low;
      data.v[0] = uaddCarry(a, b, data.v[1]);
      data.v[2] = usubBorrow(b, a, data.v[3]);
      umulExtended(a, b, data.v[4], data.v[5]);
      imulExtended(int(a), int(b), high, low);
      data.v[6] = high;
      data.v[7] = bitfieldExtract(ivec2(a), 0, 3).y;
      data.v[8] = bitfieldExtract(a, 0, 3);
      data.v[9] = findMSB(int(a)) * 100 + findMSB(a);
      data.v[10] = findLSB(b - 5u);`;
    const expected = [3, 1, 7, 1, 4, -10, -1, -2, 6, 31, -1].map((value) => value >>> 0);
    await expectData(glsl({ body }), Uint32Array.of(-2, 5, ...Array(9).fill(0)), expected);
  });

  test('mod, modf, frexp and ldexp', async () => {
    const body = `float x = data.v[0]; int exponent;
      data.v[0] = mod(x, 2.0);
      data.v[1] = modf(x, data.v[2]);
      data.v[3] = frexp(x, exponent);
      data.v[4] = ldexp(1.0, exponent);`;
    await expectData(glsl({ type: 'float', body }), Float32Array.of(-5.5, 0, 0, 0, 0), [0.5, -0.5, -5, -0.6875, 8]);
  });

  test.each([
    [2, [2, 1, 4, 3]],
    [3, [1, 0, 5, 2, 1, 6, 3, 4, 2]],
    [4, [1, 2, 0, 1, 0, 1, 3, 2, 4, 0, 1, 1, 2, 5, 1, 3]],
  ])('a mat%d times its inverse is the identity', async (size, values) => {
    const scalars = values.map((_, index) => `data.v[${index}]`);
    const body = `mat${size} m = mat${size}(${scalars.join()}), p = m * inverse(m);
      for (int i = 0; i < ${values.length}; i++) data.v[i] = p[i / ${size}][i % ${size}];`;
    const identity = values.map((_, index) => expect.closeTo(index % (size + 1) === 0 ? 1 : 0, 4));
    await expectData(glsl({ type: 'float', body }), Float32Array.from(values), identity);
  });

  test('an outer product has a column for each component of its second vector', async () => {
    const body = `mat3x2 m = outerProduct(vec2(data.v[0], 2), vec3(10, 100, 1000));
      for (int i = 0; i < 6; i++) data.v[i] = m[i / 2][i % 2];`;
    await expectData(glsl({ type: 'float', body }), new Float32Array(6).fill(1), [10, 20, 100, 200, 1000, 2000]);
  });

  test("'precise' keeps a product and a sum apart", async () => {
    const body = 'precise float result = data.v[0] * data.v[0] + data.v[1]; data.v[1] = result;';
    const x = 1 + 2 ** -13;
    await expectData(glsl({ type: 'float', body }), Float32Array.of(x, -Math.fround(x * x)), [x, 0]);
  });

  test('atomics on shared memory, between barriers', async () => {
    const body = `uint lane = gl_LocalInvocationIndex;
      if (lane == 0) total = 0;
      barrier();
      atomicAdd(total, lane + 1);
      barrier();
      atomicCompSwap(data.v[lane], 1, total);`;
    const text = glsl({ size: 4, declarations: 'shared uint total;', body });
    await expectData(text, Uint32Array.of(1, 0, 1, 2), [10, 0, 10, 2]);
  });

  test.each([
    ['subgroupExclusiveAdd(lane)', [0, 0, 1, 3, 6, 10, 15, 21]],
    ['subgroupInclusiveMin(3 - int(lane % 6)) + 2', [5, 4, 3, 2, 1, 0, 0, 0]],
    ['subgroupClusteredAdd(lane, 2)', [1, 1, 5, 5, 9, 9, 13, 13]],
    ['subgroupInclusiveXor(lane != 2)', [1, 0, 0, 1, 0, 1, 0, 1]],
    ['subgroupShuffleXor(lane < 3, 1)', [1, 1, 0, 1, 0, 0, 0, 0]],
    ['subgroupQuadSwapVertical(lane)', [2, 3, 0, 1, 6, 7, 4, 5]],
    ['subgroupBallotExclusiveBitCount(subgroupBallot(lane % 2 == 0))', [0, 1, 1, 2, 2, 3, 3, 4]],
    ['subgroupInverseBallot(uvec4(0x131))', [1, 0, 0, 0, 1, 1, 0, 0]],
    ['subgroupBallotFindMSB(gl_SubgroupLeMask)', [0, 1, 2, 3, 4, 5, 6, 7]],
    ['gl_SubgroupGtMask.x + gl_SubgroupEqMask.x', [255, 254, 252, 248, 240, 224, 192, 128]],
    ['uint(subgroupAllEqual(uvec2(1, lane))) + 2 * uint(subgroupAllEqual(lane / 8))', Array(8).fill(2)],
  ])('%s', async (expression, expected) => {
    const features = ['arithmetic', 'ballot', 'clustered', 'quad', 'shuffle', 'vote'];
    const extensions = features.map((name) => `KHR_shader_subgroup_${name}`);
    const body = `uint lane = gl_LocalInvocationIndex; data.v[lane] = uint(${expression});`;
    await expectData(glsl({ size: 8, extensions, body }), new Uint32Array(8), expected);
  });

  test('bytes and 64-bit integers', async () => {
    const extensions = ['EXT_shader_8bit_storage', 'EXT_shader_explicit_arithmetic_types'];
    const body = `int64_t wide = int64_t(int8_t(data.v[0])) << 40;
      data.v[1] = uint8_t(wide >> 44);
      data.v[2] += uint8_t(data.v.length());`;
    await expectData(glsl({ type: 'uint8_t', extensions, body }), Uint8Array.of(0x80, 0, 254, 9), [0x80, 0xf8, 2, 9]);
  });

  test('a computed index chooses among buffers, and out of range chooses none', async () => {
    const declarations = 'layout(binding = 1) buffer Part { uint value; } parts[2];';
    const body = 'uint lane = gl_LocalInvocationIndex; data.v[lane] = parts[lane].value++;';
    const bindings = { data: Uint32Array.of(9, 9, 9), 'parts[0]': Uint32Array.of(10), 'parts[1]': Uint32Array.of(20) };
    for (const outputs of await outputsOf(glsl({ size: 3, declarations, body }), bindings))
      expect(Object.values(outputs).map((array) => [...array])).toEqual([[10, 20, 0], [11], [21]]);
  });

  test('specialisation constants reach expressions, and the layout of a local array', async () => {
    const declarations = `layout(constant_id = 3) const int N = 2;
      const ivec2 PAIR = ivec2(N % 3, -N / 2);
      struct Row { int cells[N + 1]; };`;
    const body = `Row rows[2];
      for (int i = 0; i < 2 * (N + 1); i++) rows[i / (N + 1)].cells[i % (N + 1)] = i;
      data.v[0] = rows[1].cells[N]; data.v[1] = PAIR.x; data.v[2] = PAIR.y;`;
    const text = glsl({ type: 'int', declarations, body });
    await expectData(text, new Int32Array(3), [5, 2, -1]);
    await expectData(text, new Int32Array(3), [15, 1, -3], { constants: { N: 7 } });
  });
});
