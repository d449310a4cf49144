/** Draws with a fragment shader: over the triangles of the source's vertex stage, or else over the whole picture. */
import { Binder, resourceOf } from '../../src/api/bindings.ts';
import { HeddleError } from '../../src/api/index.ts';
import { fullScreen } from '../../src/cli/full-screen.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import type { EntryPoint } from '../../src/ir/module.ts';
import { RenderPipeline } from '../../src/raster/index.ts';
import { prepareRuntime, resolveSettings } from '../../src/runtime/index.ts';
import { attributesOf } from './attributes.ts';
import { bindingInputs, texelOutputs } from './bindings.ts';
import type { Job, JobContext } from './job.ts';
import { countOf, outputsOf, valuesOf } from './job.ts';
import { COLOR, DEPTH, paint } from './paint.ts';
import { sizeOf } from './sizes.ts';

const LONGEST_SIDE = 4096;

export function drawingJob(context: JobContext): Job {
  const { module, name, options } = context;
  const size = sizeOf(context, { key: 'size', label: 'Picture', hint: 'width x height', fallback: '640x400' });
  const vertices = sizeOf(context, { key: 'vertices', label: 'Vertices', hint: 'three to a triangle', fallback: '3' });
  const vertexStage = module.entryPoints.find(({ stage }) => stage === 'vertex');
  const attributes = attributesOf(vertexStage?.inputs ?? [], countOf(vertices.likely));
  const description = { ...describePipeline(context, vertexStage), buffers: attributes.map(({ buffer }) => buffer) };
  const { vertex, fragment } = description;
  const bindings = [...new Set([...vertex.bindings, ...fragment.bindings])];
  const binder = new Binder({ ...fragment, bindings });
  const settings = resolveSettings(options);
  let pipeline: RenderPipeline | undefined;
  return {
    sizes: vertexStage ? [size.field, vertices.field] : [size.field],
    inputs: [...attributes, ...bindingInputs(bindings, size.likely)],
    async run(given, listeners) {
      const extent = size.read();
      if (extent[2] > 1 || Math.max(...extent) > LONGEST_SIDE)
        throw new HeddleError('limit-exceeded', `a picture has a width and a height, of at most ${LONGEST_SIDE}`);
      prepareRuntime(settings);
      pipeline ??= new RenderPipeline(description, settings);
      const vertexData = given.slice(0, attributes.length).map(({ value }) => value as Uint8Array);
      const resources = binder.bind(valuesOf(given.slice(attributes.length))).map(resourceOf);
      const [vertexResources, fragmentResources] = [vertex, fragment].map((stage) =>
        stage.bindings.map((variable) => resources[bindings.indexOf(variable)]),
      );
      const count = vertexStage ? countOf(vertices.read()) : 3;
      const painting = { pipeline, vertexData, vertexResources, fragmentResources, count, extent };
      const texels = await paint(painting, settings, listeners);
      return () => [...texelOutputs(name, COLOR, texels, extent), ...outputsOf(given)];
    },
  };
}

/** That of `heddle render`, which for a vertex stage of the source's own also gets a depth test and smooth edges. */
function describePipeline({ module, name, options }: JobContext, vertexStage: EntryPoint | undefined) {
  const chosen = { entry: name, constant: new Map(Object.entries(options.constants ?? {})) };
  if (!vertexStage) return fullScreen(module, chosen, COLOR);
  // The command has no vertex buffers, so it is shown the stage without its attributes.
  const fragments = module.entryPoints.filter(({ stage }) => stage === 'fragment');
  const entryPoints = [{ ...vertexStage, inputs: [] }, ...fragments];
  const plain = fullScreen({ ...module, entryPoints, resize: undefined }, { ...chosen, vertices: 3 }, COLOR);
  const depth = { format: DEPTH, compare: 'less-equal', writes: true } as const;
  return {
    ...plain,
    vertex: createPipeline(module, vertexStage, options.constants),
    output: { ...plain.output, depth, sampleCount: 4, sampleMask: 0xf },
  };
}
