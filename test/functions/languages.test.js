import { describe, expect, test } from 'vitest';
import { hasSpirvTools } from '../support/spirv.js';
import { onEveryBackend } from './support.js';

const SOURCE = `#version 450
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  layout(constant_id = 0) const float bias = 1.0;
  layout(binding = 0) readonly buffer Table { float table[]; };
  float scale(float x) { return x * 2.0 + bias; }
  vec2 scale(vec2 x) { return x * table[1]; }
  void split(float x, out int whole, inout float sum) { whole = int(x); sum += fract(x); }
  int64_t widen(uint8_t small, double large) { return int64_t(small) + int64_t(large); }`;

describe.skipIf(!hasSpirvTools)('GLSL (needs glslang and SPIRV-Tools)', () => {
  onEveryBackend((functionOf) => {
    const glsl = (name) => functionOf(SOURCE, name, { language: 'glsl', constants: { bias: 3 } });

    test('tells overloads apart by number', async () => {
      expect((await glsl('scale')).call({ x: 2 })).toBe(7);
      const bindings = { '0:0': Float32Array.of(0, 10) };
      expect((await glsl('scale_1')).call({ x: [1, 2] }, { bindings })).toEqual([10, 20]);
    });

    test('gives out and inout parameters as outputs', async () => {
      const outputs = await (await glsl('split')).map({ x: Float32Array.of(1.5, 2.25), sum: 10 });
      expect(outputs).toEqual({ whole: Int32Array.of(1, 2), sum: Float32Array.of(10.5, 10.25) });
    });

    test('takes narrow and wide scalars', async () => {
      const widen = await glsl('widen');
      expect(widen.call({ small: 255, large: 2 ** 60 })).toBe(2n ** 60n + 255n);
      const inputs = { small: Uint8Array.of(1, 2, 3, 4), large: Float64Array.of(0, 2 ** 40, 0, -8) };
      expect(await widen.map(inputs, { indices: Uint32Array.of(3, 1) })).toEqual(
        BigInt64Array.of(0n, 2n ** 40n + 2n, 0n, -4n),
      );
    });
  });
});
