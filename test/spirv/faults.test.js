import { expect, test } from 'vitest';
import { lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { verifyKernel, verifyModule } from '../../src/ir/verifier.ts';
import { readSpirv } from '../../src/readers/spirv/index.ts';
import { assembly, bytesOf, errorOf, glsl, withTools } from './support.js';

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

/** A second buffer, whose struct `%Block` has these members. */
const block = (members, ...decorations) => ({
  decorations: decorations
    .map((text) => (/^\d/.test(text) ? `OpMemberDecorate %Block ${text}` : `OpDecorate ${text}`))
    .join('\n'),
  declarations: `
    %Matrix = OpTypeMatrix %vec2 3
    %Array = OpTypeArray %vec3 %u3
    %Block = OpTypeStruct ${members}
    %BlockPtr = OpTypePointer StorageBuffer %Block
    %block = OpVariable %BlockPtr StorageBuffer`,
});

const nestedStructs = (count, members) => ({
  declarations: `%s0 = OpTypeStruct\n${lines(count, (index) => `%s${index + 1} = OpTypeStruct ${`%s${index} `.repeat(members)}`)}`,
});

const INVALID = [
  ['a missing offset', block('%uint'), /has no Offset \(OpVariable/],
  ['a misaligned member', block('%uint', '0 Offset 2'), /Offset 2 .* no multiple of 4/],
  ['members that overlap', block('%vec3 %uint', '0 Offset 0', '1 Offset 8'), /'member1' overlaps 'member0'/],
  ['a member within a runtime array', block('%uint %Words', '0 Offset 64', '1 Offset 0'), /overlaps 'member1'/],
  ['a runtime array that is not last', block('%Words %uint'), /must be the last member \(OpTypeStruct/],
  ['a nested runtime array', block('%Data', '0 Offset 0'), /holds a runtime array/],
  ['a missing array stride', block('%Array', '0 Offset 0'), /has no ArrayStride/],
  ['a short array stride', block('%Array', '0 Offset 0', '%Array ArrayStride 8'), /is 8, .* at least 12/],
  [
    'a stride too short for rows',
    block('%Matrix', '0 Offset 0', '0 RowMajor', '0 MatrixStride 8'),
    /is 8, .* at least 12/,
  ],
  ['a bool in a buffer', block('%bool', '0 Offset 0'), /cannot hold a bool/],
  ['floats added as integers', { body: '%x = OpIAdd %float %u1 %u1' }, /f32 is not .* \(OpIAdd/],
  ['a wrong result type', { body: '%x = OpLoad %float %p0' }, /types are wrong.* \(OpLoad/],
  ['a wrong pointer type', { body: '%x = OpAccessChain %DataPtr %data %u0 %u0' }, /found u32 \(OpAccessChain/],
  ['a member that does not exist', { body: '%x = OpAccessChain %WordPtr %data %u1' }, /selects no part/],
  ['a load of a runtime array', { body: '%x = OpLoad %Data %data' }, /runtime array .* \(OpLoad/],
  ['an undefined id', { body: 'OpStore %p0 %nowhere' }, /is not a value .* \(OpStore/],
  ['a pointer used as a number', { body: 'OpStore %p0 %p1' }, /is a pointer/],
  [
    'a store to a read-only buffer',
    { decorations: 'OpDecorate %data NonWritable', body: 'OpStore %p0 %u0' },
    /'data' is read-only/,
  ],
  ['recursion', { body: '%x = OpFunctionCall %void %main' }, /cannot call itself.* \(OpFunctionCall/],
  ['a block without an end', { body: '%next = OpLabel' }, /has no end \(OpLabel/],
];

const TOO_LARGE = [
  [
    'a vast output',
    {
      declarations: `%n = OpConstant %uint 16000000
    %Vast = OpTypeArray %uint %n
    %ToVast = OpTypePointer Output %Vast
    %vast = OpVariable %ToVast Output`,
    },
    /number of locations/,
  ],
  ['deeply nested types', nestedStructs(100, 1), /nested SPIR-V types is limited to 64/],
  ['a type that doubles forty times', nestedStructs(40, 2), /members in a whole SPIR-V type/],
  ['a stride that overflows', block('%Array', '0 Offset 0', '%Array ArrayStride 2147483644'), /SPIR-V type in bytes/],
  [
    'a vast array',
    { declarations: '%n = OpConstant %uint 4000000000\n%Vast = OpTypeArray %uint %n' },
    /SPIR-V type in bytes/,
  ],
];

const UNSUPPORTED = [
  ['a capability', { capabilities: 'OpCapability InputAttachment' }, /the capability InputAttachment is not/],
  ['an extension', { capabilities: '%set = OpExtInstImport "SPV_AMD_gcn_shader"' }, /SPV_AMD_gcn_shader/],
];

const VARIED = glsl({
  size: 4,
  extensions: ['KHR_shader_subgroup_arithmetic'],
  declarations: `
    layout(constant_id = 0) const int N = 3;
    struct Item { mat2x3 m; ivec2 list[N]; };
    layout(binding = 1, row_major) uniform Items { Item items[2]; };
    shared uint total;
    float weigh(Item item, inout int steps) {
      while (steps < item.list[steps].y) if (++steps > N + 1) return inverse(transpose(item.m) * item.m)[1].x;
      return length(item.m[steps].zx);
    }`,
  body: `int steps = 0; uint lane = gl_GlobalInvocationID.x;
    switch (data.v[lane]) { case 1: steps = 2; case 5: atomicMax(total, subgroupAdd(lane)); }
    barrier();
    data.v[lane] = total > 2 && lane < data.v.length() ? uint(weigh(items[lane], steps)) : packHalf2x16(vec2(steps));`,
});

/** Reads, verifies and lowers. Gives the error's code, if there is one. */
function outcomeOf(words) {
  let module;
  try {
    ({ module } = readSpirv(new Uint8Array(words.buffer)));
    verifyModule(module);
    const entryPoints = module.entryPoints.filter(({ stage }) => stage === 'compute');
    for (const entryPoint of entryPoints) verifyKernel(lowerPipeline(createPipeline(module, entryPoint)));
    return 'accepted';
  } catch (error) {
    if (error.name !== 'HeddleError' || !(module || /at word \d+/.test(error.message))) throw error;
    return error.code;
  }
}

withTools('a faulty module', () => {
  for (const [code, cases] of Object.entries({
    'invalid-shader': INVALID,
    'limit-exceeded': TOO_LARGE,
    unsupported: UNSUPPORTED,
  })) {
    test.each(cases)(`with %s is ${code}`, (_, parts, message) => {
      const error = errorOf(bytesOf(assembly(parts)));
      expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
      expect(error.message).toMatch(/^test\.spv: .* \(Op\w+ at word \d+\)$/);
    });
  }

  test('is blamed at the right word', () => {
    const words = new Uint32Array(bytesOf(assembly({ body: 'OpStore %p0 %u0' })).buffer);
    const store = words.length - 5;
    words[store] &= 0xffff;
    expect(errorOf(new Uint8Array(words.buffer)).message).toBe(
      `test.spv: the word count is 0 (OpStore at word ${store})`,
    );
  });

  test('of a later version, or of no SPIR-V at all, says so', () => {
    expect(errorOf(bytesOf(assembly({})).with(5, 7)).message).toMatch(/SPIR-V 1\.7 is not supported/);
    expect(errorOf(new TextEncoder().encode('#version 450')).message).toMatch(/magic number/);
  });

  test('that is cut short anywhere is refused', () => {
    const bytes = bytesOf(assembly({ body: 'OpStore %p0 %u0' }));
    for (let length = 0; length < bytes.length; length++)
      expect(errorOf(bytes.subarray(0, length))).toMatchObject({
        code: 'invalid-shader',
        message: expect.stringMatching(/at word/),
      });
  });

  test('made by changing any one word is refused, or lowers to well-formed code', () => {
    const words = new Uint32Array(bytesOf(VARIED).buffer);
    expect(outcomeOf(words)).toBe('accepted');
    const changes = [(word) => word + 1, (word, at) => (word & 0xffff0000) | (at % words[3]), (word) => ~word];
    const outcomes = [...words].flatMap((word, at) =>
      changes.map((change) => outcomeOf(words.with(at, change(word, at)))),
    );
    expect(new Set(outcomes)).toEqual(new Set(['accepted', 'invalid-shader', 'unsupported', 'limit-exceeded']));
  }, 30_000);
});
