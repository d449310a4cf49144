/** The pipeline that runs a fragment shader for every pixel. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { createPipeline, findEntryPoint, readShader } from '../compiler/shader.ts';
import type { EntryPoint, Module, StageVariable } from '../ir/module.ts';
import type { TexelFormat } from '../ir/textures.ts';
import type { Type } from '../ir/types.ts';
import { f32, partCount, scalarOf, typeName } from '../ir/types.ts';
import type { RenderPipelineDescription } from '../raster/index.ts';
import type { PipelineOptions } from './shader-file.ts';

export interface FullScreenOptions extends PipelineOptions {
  readonly vertices?: number;
}

export type FullScreen = RenderPipelineDescription & { readonly fragment: Pipeline };

const atLocations = (variables: readonly StageVariable[]) => variables.filter(({ location }) => location !== undefined);
const describe = ({ name, type, location }: StageVariable) =>
  `'${name}', the ${typeName(type)} at location ${location}`;
const isFloats = (type: Type) =>
  (type.kind === 'vector' || type.kind === 'scalar') && scalarOf(type).family === 'float';

export function fullScreen(module: Module, options: FullScreenOptions, format: TexelFormat): FullScreen {
  const constants = Object.fromEntries(options.constant ?? []);
  const fragment = findEntryPoint(module, 'fragment', options.entry);
  const inputs = atLocations(fragment.inputs);
  const own =
    options.vertices !== undefined || (inputs.length > 0 && module.entryPoints.some(({ stage }) => stage === 'vertex'));
  const vertex = own ? createPipeline(module, findEntryPoint(module, 'vertex'), constants) : coveringTriangle(inputs);
  checkVertexStage(vertex.entryPoint, inputs);
  const targets = [{ format, blend: undefined, writeMask: writeMaskOf(fragment) }];
  return {
    vertex,
    fragment: createPipeline(module, fragment, constants),
    buffers: [],
    topology: 'triangle-list',
    frontFace: 'ccw',
    cullMode: 'none',
    unclippedDepth: false,
    depthBias: { constant: 0, slopeScale: 0, clamp: 0 },
    output: { targets, depth: undefined, stencil: undefined, sampleCount: 1, sampleMask: 1, alphaToCoverage: false },
  };
}

/** Each input runs from (0, 0) at the top left to (1, 1) at the bottom right. */
function coveringTriangle(inputs: readonly StageVariable[]): Pipeline {
  const unfit = inputs.find(({ type }) => type.kind !== 'vector' || type.count !== 2 || type.element !== f32);
  if (unfit) refuse(`nothing gives ${describe(unfit)}: without a vertex stage, an input must be two floats`);
  const members = inputs.map(({ location }, index) => `@location(${location}) uv${index}: vec2f,`);
  const { module } = readShader(`
    struct Corner { @builtin(position) position: vec4f, ${members.join(' ')} }
    @vertex fn main(@builtin(vertex_index) index: u32) -> Corner {
      let uv = vec2f(vec2u(index >> 1, index & 1)) * 2;
      return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), ${'uv,'.repeat(inputs.length)});
    }`);
  return createPipeline(module, module.entryPoints[0]);
}

function checkVertexStage({ name, inputs, outputs }: EntryPoint, wanted: readonly StageVariable[]): void {
  const [attribute] = atLocations(inputs);
  if (attribute) refuse(`'${name}' reads ${describe(attribute)}, and the command has no vertex buffers`);
  for (const input of wanted) {
    if (!outputs.some(({ location, type }) => location === input.location && type === input.type))
      refuse(`'${name}' does not give ${describe(input)}`);
  }
}

function writeMaskOf({ name, outputs }: EntryPoint): number {
  const color = outputs.find(({ location, blendSource }) => location === 0 && !blendSource);
  if (!color || !isFloats(color.type)) refuse(`'${name}' must give a colour, in floats at location 0`);
  return 2 ** (color.type.kind === 'vector' ? partCount(color.type) : 1) - 1;
}

function refuse(message: string): never {
  throw new HeddleError('invalid-shader', message);
}
