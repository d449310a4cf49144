/** GLSL's 64-bit atomics, with the verifier after every pass and the interpreter on the words. */
import { expect, test } from 'vitest';
import { KernelCompiler } from '../../src/compiler/kernel-compiler.ts';
import { readGlslShader } from '../../src/compiler/languages.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { ENGINES } from '../backends/engines.js';
import { executed, interpreted, TARGETS } from '../random/agreement.js';
import { hasSpirvTools } from '../support/spirv.js';

const SOURCE = `#version 450
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  #extension GL_EXT_shader_atomic_int64 : require
  layout(local_size_x = 20) in;
  layout(binding = 0) buffer Data { int64_t total; int64_t least; int64_t kept[20]; };
  shared int64_t sum;
  void main() {
    uint id = gl_LocalInvocationIndex;
    int64_t value = (int64_t(id) - 5) * 0xc0000000l;
    atomicAdd(sum, value);
    atomicMin(least, value);
    int64_t old = atomicCompSwap(kept[id], 0x100000001l, value);
    barrier();
    if (id == 3) atomicExchange(total, sum);
    if (id % 2 == 1) atomicXor(kept[id], old);
  }`;

test.skipIf(!hasSpirvTools).each(['quick', 'full'])('at %s effort (needs glslang and SPIRV-Tools)', async (effort) => {
  const { module } = await readGlslShader(SOURCE, { stage: 'compute', defines: new Map(), includePaths: [] });
  const pipeline = createPipeline(module, module.entryPoints[0]);
  const afterPass = (_, kernel) => verifyKernel(kernel);
  const compiler = new KernelCompiler(pipeline, { math: 'strict', target: TARGETS[0], afterPass });
  const buffers = [{ bytes: new Uint8Array(new BigInt64Array(22).fill(0x100000001n).buffer) }];
  const values = Array.from({ length: 20 }, (_, id) => BigInt(id - 5) * 0xc0000000n);
  const kept = values.map((value, id) => (id % 2 === 1 ? value ^ 0x100000001n : value));
  const machine = compiler.machine({ effort, aliased: false });
  const results = [
    interpreted(compiler.general, buffers, [1, 1, 1]),
    ...ENGINES.filter(({ missing }) => !missing).map((engine) => executed(machine, engine, buffers, [1, 1, 1])),
  ];
  for (const [bytes] of results)
    expect([...new BigInt64Array(bytes.buffer)]).toEqual([values.reduce((a, b) => a + b), values[0], ...kept]);
});
