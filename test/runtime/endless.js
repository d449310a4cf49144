/** Shaders that do not end in any useful time while `data[0]` is 0, and that set `data[1]` to 7 if it is not. */

export function computeShader(body, declarations = '', size = 64) {
  return `
    @group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;
    fn isLong() -> bool { return atomicLoad(&data[0]) == 0; }
    fn stir(value: u32) -> u32 { return (value ^ (value >> 7)) * 69069 + 1; }
    ${declarations}
    @compute @workgroup_size(${size})
    fn main(@builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u) {
      var value = index;
      ${body}
      atomicStore(&data[2], value);
      atomicStore(&data[1], 7);
    }`;
}

/** Too many calls to inline. */
function doubling(depth, leaf) {
  const call = (level) => `fn f${level + 1}(x: u32) -> u32 { return f${level}(f${level}(x)); }`;
  return `fn f0(x: u32) -> u32 { ${leaf} }\n${Array.from({ length: depth }, (_, level) => call(level)).join('\n')}`;
}

const SHARED = 'var<workgroup> shared_value: u32; var<workgroup> flag: atomic<u32>;';

/** By what they do: the source, and how many workgroups to run. */
export const ENDLESS_SHADERS = {
  'an empty loop': [computeShader('if (isLong()) { while (true) {} }'), 64],
  'a spin on an atomic': [computeShader('while (isLong()) {}'), 64],
  'a spin on workgroup memory': [computeShader('if (isLong()) { while (atomicLoad(&flag) == 0) {} }', SHARED), 1],
  'a loop in one invocation': [computeShader('while (index == 37 && isLong()) { value = stir(value); }'), 2],
  'a loop with barriers': [
    computeShader(
      `if (index == 0) { shared_value = u32(isLong()); }
       while (workgroupUniformLoad(&shared_value) != 0) { value = stir(value); workgroupBarrier(); }`,
      SHARED,
    ),
    8,
  ],
  'short loops in each other': [
    computeShader(
      `if (isLong()) { ${'for (var i = 0; i < 200; i++) {'.repeat(6)} value = stir(value); ${'}'.repeat(6)} }`,
    ),
    8,
  ],
  'a loop in a function that stays a call': [
    computeShader('value = f14(value);', doubling(14, 'while (isLong()) {} return x;'), 1),
    1,
  ],
  'thirty functions that each call the last twice': [
    computeShader('if (isLong()) { value = f30(value); }', doubling(30, 'return stir(x);')),
    64,
  ],
  'short loops after many workgroups without any': [
    computeShader(
      'if (group.y < 4 || !isLong()) { atomicStore(&data[1], 7); return; } for (var i = 0; i < 5000; i++) { value = stir(value); }',
      '',
      256,
    ),
    [16, 65535, 65535],
  ],
  'a huge dispatch of short loops': [
    computeShader('for (var i = 0; i < 500; i++) { value = stir(value); }'),
    [65535, 65535, 65535],
  ],
  'a huge dispatch that only clears its memory': [
    computeShader('var big: array<u32, 200000>; big[atomicLoad(&data[2])] = 1; value = big[atomicLoad(&data[0])];'),
    [65535, 65535, 65535],
  ],
};

export function renderShader(inVertex, inFragment) {
  return `
    @group(0) @binding(0) var<storage> flag: u32;
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
      ${inVertex}
      return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[index % 3], 0.5, 1);
    }
    @fragment fn fragment() -> @location(0) vec4f { ${inFragment} return vec4f(1, f32(flag), 0, 1); }`;
}

export const SPIN = 'while (flag == 0) {}';
