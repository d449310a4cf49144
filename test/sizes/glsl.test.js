/** Every size from source to result, against JavaScript's doubles and big integers. */
import { describe, expect, test } from 'vitest';
import { compile } from '../../src/api/index.ts';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools } from '../support/spirv.js';

const SOURCE = `#version 450
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  layout(local_size_x = 16) in;
  layout(binding = 0) buffer Reals { double reals[]; };
  layout(binding = 1) buffer Longs { uint64_t longs[]; };
  layout(binding = 2) buffer Bytes { int8_t bytes[]; };
  void main() {
    uint i = gl_GlobalInvocationID.x;
    dvec2 point = dvec2(reals[i], 0.1lf);
    uint64_t state = longs[i];
    for (int8_t step = int8_t(0); step < bytes[i]; step++) {
      point = dvec2(sqrt(point.x) + point.y, fma(point.x, 0.3lf, point.y) / 3.0lf);
      state = state * 6364136223846793005ul + (state >> step) % 1000000000039ul;
    }
    reals[i] = ldexp(point.x, 600);
    longs[i] = state + uint64_t(point.y * 1e15lf);
    bytes[i] *= int8_t(37);
  }`;

function expectedOf(real, long, byte) {
  let [x, y, state] = [real, 0.1, long];
  for (let step = 0; step < byte; step++) {
    [x, y] = [Math.sqrt(x) + y, (x * 0.3 + y) / 3];
    state = BigInt.asUintN(64, state * 6364136223846793005n + ((state >> BigInt(step)) % 1000000000039n));
  }
  return [x * 2 ** 600, BigInt.asUintN(64, state + BigInt(Math.trunc(y * 1e15))), ((byte * 37) << 24) >> 24];
}

describe.for(['wasm', 'llvm'])('on %s (needs glslang and SPIRV-Tools)', (backend) => {
  test.skipIf(!hasSpirvTools || (backend === 'llvm' && !hasLlvm)).each(['quick', 'full'])(
    'at %s effort',
    async (effort) => {
      const length = 101;
      const Reals = Float64Array.from({ length }, (_, index) => index / 7);
      const Longs = BigUint64Array.from({ length }, (_, index) => BigInt(index) * 0x9e3779b97f4a7c15n);
      const Bytes = Int8Array.from({ length }, (_, index) => (index % 45) - 3);
      const rows = () => Array.from({ length }, (_, index) => [Reals[index], Longs[index], Bytes[index]]);
      const expected = rows().map((row) => expectedOf(...row));
      const program = await compile(SOURCE, { language: 'glsl', backend, effort, cache: false });
      await program.kernel().run({ Reals, Longs, Bytes }, { invocations: length });
      expect(rows()).toEqual(expected);
    },
  );
});
