/** Render pipelines. A frame is what they draw into: `{ colors, depthStencil, samples }`, of which the first two are formats. */
import { times } from '../../../test/random/generator/random.js';
import { randomBindings } from './bindings.js';
import { COMPARISONS, FORMATS, formatFor, isDepthOrStencil } from './resources.js';

const VERTEX_FORMATS = ['float32x2', 'float32x4', 'float32x3', 'snorm8x4', 'unorm16x2', 'float16x4', 'unorm10-10-10-2'];
const TOPOLOGIES = ['triangle-list', 'triangle-list', 'triangle-strip', 'line-list', 'line-strip', 'point-list'];
const STENCIL_OPERATIONS = ['keep', 'replace', 'invert', 'increment-wrap', 'decrement-clamp'];
const BLEND_FACTORS = ['one', 'zero', 'src-alpha', 'one-minus-dst', 'constant'];

export function randomFrame(script) {
  const { random } = script;
  const samples = random.pick([1, 1, 4]);
  const uses = samples > 1 ? ['render', 'multisample'] : ['render'];
  const colors = times(random.pick([0, 1, 1, 1, 2]), () => formatFor(script, ...uses));
  const hasDepth = colors.length === 0 || random.chance(0.4);
  return { colors, samples, depthStencil: hasDepth ? random.pick(FORMATS.filter(isDepthOrStencil)) : undefined };
}

function shaderFor({ random }, { colors, depthStencil }, bindings) {
  const outputs = [
    ...colors.map(({ scalar }, at) => [`@location(${at}) color${at}: vec4<${scalar}>`, `vec4(${scalar}(sum))`]),
    ...(depthStencil?.can('depth') && random.chance(0.3) ? [['@builtin(frag_depth) depth: f32', 'sum']] : []),
    ['@builtin(sample_mask) mask: u32', '~0u'],
  ].slice(0, colors.length > 0 && random.chance(0.7) ? -1 : undefined);
  const position = random.pick([
    'place',
    'vec4f(place.xy + shift.xy, 0.5, 1)',
    'vec4f(f32(vertex % 2) * 4 - 1, f32(vertex / 2 % 2) * 4 - 1, shift.x, 1)',
  ]);
  return `${bindings.code}
    struct Varying { @builtin(position) position: vec4f, @location(0) x: f32, @location(1) @interpolate(flat) at: u32 }
    struct Output { ${outputs.map(([member]) => member)} }
    @vertex fn vertexMain(@builtin(vertex_index) vertex: u32, @location(0) place: vec4f, @location(1) shift: vec4f) -> Varying {
      return Varying(${position}, place.y, vertex);
    }
    @fragment fn fragmentMain(given: Varying) -> Output {
      let sum = touch(given.at + u32(given.position.x), given.x);
      ${random.chance(0.3) ? 'if sum > 0.7 { discard; }' : ''}
      return Output(${outputs.map(([, value]) => value)});
    }`;
}

function colorTarget({ random }, format) {
  const part = () => ({ srcFactor: random.pick(BLEND_FACTORS), dstFactor: random.pick(BLEND_FACTORS) });
  const blends = format.can('blend') && random.chance(0.5);
  return {
    format: format.name,
    writeMask: random.pick([15, 15, 5]),
    ...(blends && { blend: { color: part(), alpha: part() } }),
  };
}

function depthStencilState({ random }, format, topology) {
  const face = () => ({ compare: random.pick(COMPARISONS), passOp: random.pick(STENCIL_OPERATIONS) });
  const bias = { depthBias: random.between(-9, 9), depthBiasSlopeScale: 1.5, depthBiasClamp: 0 };
  return {
    format: format.name,
    ...(format.can('depth') && { depthWriteEnabled: random.chance(0.7), depthCompare: random.pick(COMPARISONS) }),
    ...(format.can('stencil') && { stencilFront: face(), stencilBack: face(), stencilWriteMask: 0x7f }),
    ...(topology.startsWith('triangle') && bias),
  };
}

export function createRenderPipeline(script, frame) {
  const { random, device } = script;
  const bindings = randomBindings(script);
  const module = script.make('module', {}, device, 'createShaderModule', { code: shaderFor(script, frame, bindings) });
  const buffers = ['vertex', 'instance'].map((stepMode, shaderLocation) => ({
    stepMode,
    arrayStride: random.pick([0, 20, 20, 32]),
    attributes: [{ shaderLocation, offset: random.pick([0, 4]), format: random.pick(VERTEX_FORMATS) }],
  }));
  const [topology, indexFormat] = [random.pick(TOPOLOGIES), random.pick(['uint16', 'uint32'])];
  const method = random.pick(['createRenderPipeline', 'createRenderPipelineAsync']);
  return script.make('renderPipeline', { bindings, frame, indexFormat }, device, method, {
    layout: bindings.layout,
    vertex: { module, buffers },
    fragment: { module, targets: frame.colors.map((format) => colorTarget(script, format)) },
    primitive: {
      topology,
      cullMode: random.pick(['none', 'none', 'back']),
      unclippedDepth: random.chance(0.2),
      ...(topology.endsWith('strip') && { stripIndexFormat: indexFormat }),
    },
    multisample: { count: frame.samples, mask: random.pick([2 ** 32 - 1, 2 ** 32 - 1, 5]) },
    ...(frame.depthStencil && { depthStencil: depthStencilState(script, frame.depthStencil, topology) }),
  });
}
