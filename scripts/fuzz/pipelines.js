/** The kernels that the doors would build round a function or an entry point, with the plainest state that fits it. */
import { mapFunction } from '../../src/compiler/map-function.ts';
import { packedLayout } from '../../src/compiler/map-layouts.ts';
import { mapPipeline } from '../../src/compiler/map-pipeline.ts';
import { layOutVertex } from '../../src/compiler/render/records.ts';
import { tilePipeline } from '../../src/compiler/render/tile-pipeline.ts';
import { vertexPipeline } from '../../src/compiler/render/vertex-pipeline.ts';
import { withUsualStates } from '../../src/compiler/bound-states.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { roundUp } from '../../src/ir/layout.ts';
import { texelFormat } from '../../src/ir/textures.ts';
import { scalarOf } from '../../src/ir/types.ts';
import { rowsOf } from '../../src/webgpu/render/stage-io.ts';

const MOST_LOCATIONS = 16;

const locationsOf = (variables) => rowsOf(variables, { locations: MOST_LOCATIONS }, 'locations');

/** As `map` has it, with an array for each input and output. */
export function functionPipeline(module, name) {
  const mapped = mapFunction(module, name, {});
  const ports = [...mapped.inputs, ...mapped.outputs];
  const numbers = ports.map((_, port) => port);
  const shape = {
    selection: 'range',
    inputs: numbers.slice(0, mapped.inputs.length),
    outputs: numbers.slice(mapped.inputs.length),
    fields: ports.map(({ type }, buffer) => ({ type, buffer, offset: 0 })),
    buffers: ports.map(({ name, type }, port) => ({
      name,
      stride: roundUp(packedLayout(type).size, 4),
      writable: port >= mapped.inputs.length,
      hasGaps: false,
    })),
  };
  return withUsualStates(mapPipeline(mapped, shape));
}

/** By location, `float`, `uint` or `sint`. */
function channelsOf(variables) {
  const channels = [];
  for (const { location, type } of locationsOf(variables))
    channels[location] = { unsigned: 'uint', signed: 'sint' }[scalarOf(type).family] ?? 'float';
  return channels;
}

function vertexStage(shader) {
  const { inputs, outputs } = shader.entryPoint;
  const attributes = channelsOf(inputs).flatMap((channel, shaderLocation) => ({
    shaderLocation,
    format: `${channel}32x4`,
    offset: 16 * shaderLocation,
  }));
  const buffers = [{ arrayStride: 16 * MOST_LOCATIONS, stepMode: 'vertex', attributes }];
  return vertexPipeline(shader, { buffers, layout: layOutVertex(outputs, outputs), unclippedDepth: false });
}

function fragmentStage(shader, target) {
  const { inputs, outputs } = shader.entryPoint;
  const colorTarget = (channel) => channel && { format: texelFormat(`rgba32${channel}`), writeMask: 15 };
  const output = {
    targets: Array.from(channelsOf(outputs), colorTarget),
    depth: { format: texelFormat('depth32float'), compare: 'less', writes: true },
    sampleCount: 1,
    sampleMask: 1,
    alphaToCoverage: false,
  };
  const state = { output, layout: layOutVertex([], inputs), edges: 3, countsSamples: false, fusesPlanes: false };
  return tilePipeline(shader, state, target);
}

export function stagePipeline(module, entryPoint, target) {
  const shader = withUsualStates(createPipeline(module, entryPoint));
  if (entryPoint.stage === 'compute') return shader;
  // WebGPU refuses what it has no locations for before anything is compiled.
  locationsOf([...entryPoint.inputs, ...entryPoint.outputs]);
  return entryPoint.stage === 'vertex' ? vertexStage(shader) : fragmentStage(shader, target);
}
