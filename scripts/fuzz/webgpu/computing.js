/** Compute pipelines and passes. */
import { times } from '../../../test/random/generator/random.js';
import { randomBindings, setPipeline } from './bindings.js';
import { bufferFor, timing } from './resources.js';

function createPipeline(script) {
  const { random, device } = script;
  const bindings = randomBindings(script);
  const code = `${bindings.code} override width = 1u; override step = 1u; override scale = 1f;
    var<workgroup> tile: array<f32, width>;
    @compute @workgroup_size(width, ${random.pick([1, 1, 2])}) fn main(@builtin(global_invocation_id) id: vec3u) {
      ${random.chance(0.3) ? 'tile[id.x] = scale; workgroupBarrier(); _ = touch(id.y, tile[id.z]);' : ''}
      _ = touch(id.x * step + id.y, f32(id.x) * scale);
    }`;
  const module = script.make('module', {}, device, 'createShaderModule', { code });
  const constants = {
    width: random.pick([1, 3, 8, 64]),
    step: random.pick([1, 1, 5, 2 ** 30, 2 ** 32 - 1]),
    scale: random.pick([0.1, -3, 1e9, 3e38]),
  };
  const method = random.pick(['createComputePipeline', 'createComputePipelineAsync']);
  const descriptor = { layout: bindings.layout, compute: { module, entryPoint: 'main', constants } };
  return script.make('computePipeline', { bindings }, device, method, descriptor);
}

export function computePass(script, encoder) {
  const { random } = script;
  const pass = script.make('computePass', {}, encoder, 'beginComputePass', timing(script));
  times(random.between(0, 3), () => {
    setPipeline(
      script,
      pass,
      script.reuse('computePipeline', Boolean, () => createPipeline(script)),
    );
    if (random.chance(0.8))
      script.call(pass, 'dispatchWorkgroups', ...times(3, () => random.pick([0, 1, 1, 1, 2, 3, 9])));
    else script.call(pass, 'dispatchWorkgroupsIndirect', bufferFor(script, 'INDIRECT', 16), random.pick([0, 4]));
  });
  script.call(pass, 'end');
}
