import { compile } from '../../src/api/index.ts';

/** Gives the findings of one run. */
export async function findingsOf(source, bindings, size, options = {}) {
  const program = await compile(source, { sanitize: true, ...options });
  return (await program.kernel().run(bindings, size)).findings;
}

/** `body` is line 2 and onwards. It has the buffer `data`, of eight words, and the ids `i` (local) and `g` (global). */
export function inWgsl(declarations, body, { size = 4, workgroups = 1, ...options } = {}) {
  const source = `${declarations} @group(0) @binding(0) var<storage, read_write> data: array<i32>; @compute @workgroup_size(${size}) fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) { let g = id.x; _ = &data;
    ${body} }`;
  return findingsOf(source, { data: new Int32Array(8) }, { workgroups }, options);
}

/** As `inWgsl`, but `body` starts at line 3. */
export function inGlsl(declarations, body, { size = 4, workgroups = 1, ...options } = {}) {
  const source = `#version 450\n#extension GL_KHR_shader_subgroup_basic : enable
    layout(local_size_x = ${size}) in; layout(binding = 0) coherent buffer Data { int data[]; }; ${declarations} void main() { uint i = gl_LocalInvocationIndex, g = gl_GlobalInvocationID.x; ${body} }`;
  return findingsOf(source, { Data: new Int32Array(8) }, { workgroups }, { language: 'glsl', ...options });
}

/** As `inWgsl`, with a second buffer, `more`, of four words. */
export function inOpenCl(body, { global = 4, local = 4, offset, ...options } = {}) {
  const source = `kernel void run(global int* data, global int* more) { int i = get_local_id(0), g = get_global_id(0);
    ${body} }`;
  return findingsOf(
    source,
    [new Int32Array(8), new Int32Array(4)],
    { global, local, offset },
    { language: 'opencl', ...options },
  );
}

export const messagesOf = async (findings) => (await findings).map(({ message }) => message);

export const summaryOf = async (findings) =>
  (await findings).map(
    ({ kind, variable, line, other }) => `${kind} ${variable} ${other ? `${other.line}/` : ''}${line}`,
  );
