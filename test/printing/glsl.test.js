import { describe, expect, test } from 'vitest';
import { translate } from '../../src/api/index.ts';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';
import { describeOnEachBackend, printedBy } from './support.js';

const glsl = (body) => `#version 450
#extension GL_EXT_debug_printf : require
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 2) in;
void main() { uint i = gl_GlobalInvocationID.x; ${body} }`;
const GLSL = { language: 'glsl' };

describe.skipIf(!hasSpirvTools)('debugPrintfEXT (needs glslang)', () => {
  describeOnEachBackend('in SPIR-V', (settings) => {
    test('prints a line for each call', async () => {
      const code = spirvOf(
        glsl(`debugPrintfEXT("%u: %1.2v3f %d%%", i, vec3(i, 2.5, -3), i > 0);
          debugPrintfEXT("%lx %v2i\\n", uint64_t(i + 1) << 40, ivec2(-1, i));`),
      );
      expect(await printedBy(code, settings)).toBe(
        '0: 0.00, 2.50, -3.00 0%\n10000000000 -1, 0\n1: 1.00, 2.50, -3.00 1%\n20000000000 -1, 1\n',
      );
    });
  });

  test.each([
    ['"%f", i', /%f, cannot print u32/],
    ['"%v2u", i', /%v2u, cannot print/],
    ['"%u %u", i', /no argument for conversion 2/],
    ['"%u", uint64_t(i)', /needs %lu/],
    ['"%s", i', /nothing that %s can print/],
  ])('refuses (%s) at its line', async (operands, message) => {
    await expect(printedBy(glsl(`debugPrintfEXT(${operands});`), GLSL)).rejects.toMatchObject({
      code: 'invalid-shader',
      diagnostics: [{ line: 5, message: expect.stringMatching(message) }],
    });
  });

  test.each(['wgsl', 'hlsl', 'msl'])('is left out of %s', async (to) => {
    const [printing, silent] = await Promise.all(
      ['debugPrintfEXT("here");', ''].map((body) => translate(glsl(body), { ...GLSL, to })),
    );
    expect(printing).toBe(silent);
  });
});
