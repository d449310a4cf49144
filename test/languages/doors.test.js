/** SPIR-V and GLSL in the WebGPU API and the command. The hard cases run them through the first. */
import { describe, expect, test } from 'vitest';
import { create, globals } from '../../src/webgpu/index.ts';
import { workspace } from '../cli/command.js';
import { hasLlvm } from '../support/llvm.js';
import { hasSpirvTools, spirvOf } from '../support/spirv.js';

const storing = (value, declarations = '') => `#version 450
  #extension GL_GOOGLE_include_directive : require
  #extension GL_EXT_shader_explicit_arithmetic_types : require
  ${declarations}
  layout(binding = 0) buffer Out { int values[]; };
  void main() { values[0] = ${value}; }`;

const newDevice = async () => (await create().requestAdapter()).requestDevice();

describe.skipIf(!hasSpirvTools)('createShaderModule (needs glslang)', () => {
  test('checks SPIR-V against the pipeline layout', async () => {
    const device = await newDevice();
    const entries = [{ binding: 0, visibility: globals.GPUShaderStage.COMPUTE, buffer: { type: 'uniform' } }];
    const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
    const compute = { module: device.createShaderModule({ code: spirvOf(storing('1')) }) };
    await expect(device.createComputePipelineAsync({ layout, compute })).rejects.toThrow("a 'storage' buffer");
  });

  test('refuses push constants when a pipeline is made', async () => {
    const device = await newDevice();
    const code = spirvOf(storing('push.value', 'layout(push_constant) uniform Push { int value; } push;'));
    const descriptor = { layout: 'auto', compute: { module: device.createShaderModule({ code }) } };
    await expect(device.createComputePipelineAsync(descriptor)).rejects.toThrow("'push' holds push constants");
  });

  test('a truncated module is a validation error with a message', async () => {
    const device = await newDevice();
    device.pushErrorScope('validation');
    const module = device.createShaderModule({ code: spirvOf(storing('1')).subarray(0, 8) });
    expect(await device.popErrorScope()).toBeInstanceOf(globals.GPUValidationError);
    expect((await module.getCompilationInfo()).messages).toMatchObject([{ type: 'error' }]);
    expect(() => device.createShaderModule({ code: new Uint8Array(20) })).toThrow(TypeError);
  });
});

describe.skipIf(!hasSpirvTools)('the command (needs glslang)', () => {
  test('runs a .spv file', () => {
    const { succeed } = workspace({ 'a.spv': spirvOf(storing('5')) });
    expect(succeed('run a.spv --bind Out=zeros:2')).toBe('{"Out":{"values":[5,0]}}\n');
  });

  test('reads and prints row-major matrices by columns, and 64-bit integers exactly', () => {
    const block = 'layout(binding = 1, row_major) buffer Data { mat2x3 m; uint64_t big; };';
    const { succeed, read } = workspace({ 'a.comp': storing('int(m[1][0]++); big++', block) });
    const line = 'run a.comp --bind Out=zeros:1 --bind Data={"m":[[1,2,3],[4,5,6]],"big":"9007199254740994"}';
    expect(JSON.parse(succeed(line))).toEqual({
      Out: { values: [4] },
      Data: {
        m: [
          [1, 2, 3],
          [5, 5, 6],
        ],
        big: '9007199254740995',
      },
    });
    succeed(`${line} --out Data=data.bin`);
    expect([...new Float32Array(Uint8Array.from(read('data.bin')).buffer, 0, 6)]).toEqual([1, 5, 2, 5, 3, 6]);
  });

  test('takes the stage from the extension, and places errors', () => {
    const shader = '#version 450\nvoid main() {\n  discard;\n}';
    const { status, stdout, stderr } = workspace({ 'a.frag': shader, 'a.vert': shader }).attempt('check a.frag a.vert');
    expect({ status, stdout }).toEqual({ status: 1, stdout: 'a.frag: ok\n' });
    expect(stderr).toMatch(/^a\.vert:3:3: error: 'discard'/);
  });

  test("explain puts notes beside GLSL, and lists an included file's", () => {
    const header = 'layout(binding = 1) buffer In { int given; };\nint get() {\n  return given;\n}\n';
    const text = workspace({ 'a.comp': storing('get()', '#include "a.h"'), 'a.h': header }).succeed('explain a.comp');
    expect(text).toMatch(/values\[0\] = get\(\); \} +<- Out: uniform write/);
    expect(text).toMatch(/a\.h:3: In: uniform read/);
  });

  test("GLSL's options are refused for another language", () => {
    expect(workspace().attempt('check saxpy.wgsl -DA').status).toBe(2);
  });

  test('doctor shows glslang', () => {
    expect(workspace().succeed('doctor')).toMatch(/^glslang +available\n +version +\d+\.\d+/m);
  });

  test.skipIf(!hasLlvm)('cached code follows defines, includes and array lengths (needs libLLVM)', () => {
    const declarations = '#include "a.h"\nlayout(constant_id = 0) const int SIZE = 2; int slots[SIZE];';
    const { succeed, write } = workspace({
      'a.comp': storing('A + B + slots.length()', declarations),
      'a.h': '#define B 10\n',
    });
    const run = (options) =>
      JSON.parse(succeed(`run a.comp --backend llvm --bind Out=zeros:1 ${options}`)).Out.values[0];
    expect([run('-DA=100'), run('-DA=200'), run('-DA=200 --constant SIZE=3')]).toEqual([112, 212, 213]);
    write('a.h', '#define B 20\n');
    expect(run('-DA=200')).toBe(222);
  });
});
