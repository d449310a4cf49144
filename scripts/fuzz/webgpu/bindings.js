/**
 * What a shader is bound to. A slot is `{ type, space, layout, resource() }`, and a use is `{ slots, code }`: statements
 * that call the slots `$0` and `$1`, reach into them by the wild `at` and `x`, and add to `sum`.
 */
import { ShaderStage } from '../../../src/webgpu/flags.ts';
import { times } from '../../../test/random/generator/random.js';
import { bufferFor, formatFor, randomSampler, randomTexture, randomView } from './resources.js';

const OFFSET_ALIGNMENT = 256;
const AXES = { '1d': 1, '2d': 2, '2d-array': 2, '3d': 3, cube: 3, 'cube-array': 3 };
const SAMPLE_TYPES = { f32: 'float', u32: 'uint', i32: 'sint' };

function bufferUse(script) {
  const { random } = script;
  const [kind, space, type, code] = random.pick([
    ['uniform', 'uniform', 'array<vec4f, 4>', 'sum += $0[at % 6].y;'],
    ['read-only-storage', 'storage', 'array<vec3f>', 'sum += $0[at].z;'],
    ['storage', 'storage, read_write', 'array<u32>', 'sum += f32($0[at]); $0[at * 3 - 2] = at;'],
    ['storage', 'storage, read_write', 'array<atomic<u32>>', 'sum += f32(atomicAdd(&$0[at], 1));'],
  ]);
  const hasDynamicOffset = random.chance(0.4);
  const resource = () => {
    const [offset, size] = [random.pick([0, OFFSET_ALIGNMENT]), random.pick([64, 68, 400])];
    const needed = offset + size + (hasDynamicOffset ? OFFSET_ALIGNMENT : 0);
    const buffer = bufferFor(script, kind === 'uniform' ? 'UNIFORM' : 'STORAGE', needed);
    // No two bindings may write one buffer.
    buffer.use = kind === 'uniform' ? buffer.use : 'bound';
    return { buffer, offset, size };
  };
  return {
    slots: [{ type, space: `<${space}>`, layout: { buffer: { type: kind, hasDynamicOffset } }, resource }],
    code,
  };
}

/** The coordinates of a texel, and its layer if there is one. */
function placeIn(dimension, scalar) {
  const parts = scalar === 'f32' ? ['x', 'x * 0.3', '1 - x'] : ['at', 'at / 3', 'at % 5'];
  const axes = AXES[dimension];
  const coordinates = axes === 1 ? parts[0] : `vec${axes}(${parts.slice(0, axes)})`;
  return dimension.endsWith('array') ? `${coordinates}, at % 7` : coordinates;
}

function textureSlot(script, { format, dimension, type, layout, use = 'TEXTURE_BINDING', samples }) {
  const mostLevels = use === 'TEXTURE_BINDING' ? Infinity : 1;
  const resource = () =>
    randomView(script, randomTexture(script, format, dimension, use, samples), dimension, mostLevels);
  return { type: type.replace('-', '_'), layout, resource };
}

function loadUse(script) {
  const isMultisampled = script.random.chance(0.25);
  const format = formatFor(script, isMultisampled ? 'multisample' : 'bind', 'bind');
  const dimension = isMultisampled ? '2d' : script.random.pick(['1d', '2d', '2d-array', '3d']);
  const sampleType = format.scalar === 'f32' ? 'unfilterable-float' : SAMPLE_TYPES[format.scalar];
  const slot = textureSlot(script, {
    format,
    dimension,
    samples: isMultisampled ? 4 : 1,
    type: `texture_${isMultisampled ? 'multisampled_' : ''}${dimension}<${format.scalar}>`,
    layout: { texture: { sampleType, viewDimension: dimension, multisampled: isMultisampled } },
  });
  return { slots: [slot], code: `sum += f32(textureLoad($0, ${placeIn(dimension, 'u32')}, at % 6).x);` };
}

function sampleUse(script) {
  const compares = script.random.chance(0.3);
  const dimension = script.random.pick(['2d', '2d-array', 'cube', 'cube-array', compares ? '2d' : '3d']);
  const texture = textureSlot(script, {
    format: formatFor(script, compares ? 'depth' : 'filter'),
    dimension,
    type: compares ? `texture_depth_${dimension}` : `texture_${dimension}<f32>`,
    layout: { texture: { sampleType: compares ? 'depth' : 'float', viewDimension: dimension } },
  });
  const sampler = {
    type: compares ? 'sampler_comparison' : 'sampler',
    layout: { sampler: { type: compares ? 'comparison' : 'filtering' } },
    resource: () => randomSampler(script, compares),
  };
  const operands = `$0, $1, ${placeIn(dimension, 'f32')}, x`;
  const sample = compares ? `textureSampleCompareLevel(${operands})` : `textureSampleLevel(${operands}).x`;
  return { slots: [texture, sampler], code: `sum += ${sample};` };
}

function storeUse(script) {
  const format = formatFor(script, 'store');
  const dimension = script.random.pick(['1d', '2d', '2d-array', '3d']);
  const slot = textureSlot(script, {
    format,
    dimension,
    use: 'STORAGE_BINDING',
    type: `texture_storage_${dimension}<${format.name}, write>`,
    layout: { storageTexture: { format: format.name, viewDimension: dimension } },
  });
  return { slots: [slot], code: `textureStore($0, ${placeIn(dimension, 'u32')}, vec4(${format.scalar}(x)));` };
}

/** Gives `{ slots, code, groupLayout, layout }`. The code declares the slots and `fn touch(at: u32, x: f32) -> f32`. */
export function randomBindings(script) {
  const { random, device } = script;
  const slots = [];
  const statements = times(random.between(0, 3), () => {
    const use = random.pick([bufferUse, bufferUse, loadUse, sampleUse, storeUse])(script);
    const first = slots.push(...use.slots) - use.slots.length;
    return use.code.replace(/\$(\d)/g, (_, number) => `bound${first + Number(number)}`);
  });
  const declarations = slots.map(
    ({ space = '', type }, binding) => `@group(0) @binding(${binding}) var${space} bound${binding}: ${type};`,
  );
  const visibility = ShaderStage.FRAGMENT | ShaderStage.COMPUTE;
  const entries = slots.map(({ layout }, binding) => ({ binding, visibility, ...layout }));
  const groupLayout = script.make('groupLayout', {}, device, 'createBindGroupLayout', { entries });
  const layout = script.make('layout', {}, device, 'createPipelineLayout', { bindGroupLayouts: [groupLayout] });
  const touch = `fn touch(at: u32, x: f32) -> f32 { var sum = x; ${statements.join(' ')} return sum; }`;
  return { slots, groupLayout, layout, code: [...declarations, touch].join(' ') };
}

/** Sets the pipeline, and a group that suits it. */
export function setPipeline(script, encoder, pipeline) {
  const { random } = script;
  const { slots, groupLayout } = pipeline.bindings;
  const group = script.reuse(
    'group',
    (each) => each.groupLayout === groupLayout,
    () => {
      const layout = random.chance(0.2)
        ? script.make('groupLayout', {}, pipeline, 'getBindGroupLayout', 0)
        : groupLayout;
      const entries = slots.map(({ resource }, binding) => ({ binding, resource: resource() }));
      return script.make('group', { groupLayout }, script.device, 'createBindGroup', { layout, entries });
    },
  );
  const dynamic = slots.filter(({ layout }) => layout.buffer?.hasDynamicOffset);
  script.call(encoder, 'setPipeline', pipeline);
  script.call(
    encoder,
    'setBindGroup',
    0,
    group,
    dynamic.map(() => random.pick([0, OFFSET_ALIGNMENT])),
  );
}
