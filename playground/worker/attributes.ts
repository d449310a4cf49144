/** Vertex attributes, each in a vertex buffer of its own. */
import { HeddleError } from '../../src/api/index.ts';
import { packedLayout, stridedLayout } from '../../src/compiler/map-layouts.ts';
import type { StageVariable } from '../../src/ir/module.ts';
import { f32, scalarOf, typeName, vector } from '../../src/ir/types.ts';
import type { RenderPipelineDescription } from '../../src/raster/index.ts';
import type { Input } from './job.ts';
import { readBuffer } from './patterns.ts';

export interface Attribute extends Input {
  readonly buffer: NonNullable<RenderPipelineDescription['buffers'][number]>;
}

/** The first attribute is taken for a position, and the others for colours. */
const CORNERS = [
  [0, 0.7, 0, 1],
  [-0.6, -0.7, 0, 1],
  [0.6, -0.7, 0, 1],
];
const COLORS = [
  [1, 0, 0, 1],
  [0, 1, 0, 1],
  [0, 0, 1, 1],
];

export function attributesOf(inputs: readonly StageVariable[], vertexCount: number): Attribute[] {
  const located = inputs.filter(({ location }) => location !== undefined);
  return located.map(({ name, type, location = 0 }, index) => {
    const count = type.kind === 'vector' ? type.count : 1;
    const isFloat = scalarOf(type).family === 'float';
    const scalar = isFloat ? f32 : scalarOf(type);
    const layout = stridedLayout(packedLayout(count > 1 ? vector(scalar, count) : scalar));
    const encoding = isFloat ? 'float' : scalar.name === 'u32' ? 'uint' : 'sint';
    const format = `${encoding}32${count > 1 ? `x${count}` : ''}` as GPUVertexFormat;
    const triangle = (index === 0 ? CORNERS : COLORS).map((row) => `[${row.slice(0, count).join(', ')}]`);
    return {
      key: `attribute ${location}`,
      label: name,
      hint: `${typeName(type)} for each vertex`,
      fallback: !isFloat ? 'ramp' : count > 1 && vertexCount === 3 ? `[${triangle.join(', ')}]` : 'random',
      buffer: {
        arrayStride: layout.stride,
        stepMode: 'vertex',
        attributes: [{ format, offset: 0, shaderLocation: location }],
      },
      read(text) {
        const { bytes } = readBuffer(name, layout, text, [vertexCount, 1, 1]);
        const given = bytes.length / layout.stride;
        if (given >= vertexCount) return { name, value: bytes };
        throw new HeddleError(
          'invalid-data',
          `'${name}' needs a value for each of ${vertexCount} vertices, and has ${given}`,
        );
      },
    };
  });
}
