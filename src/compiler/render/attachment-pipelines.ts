/** The kernels that clear and resolve attachments. Workgroup (x, y) does that tile, a vector of pixels at a time. */
import { resolveSamples } from '../../builtins/output/resolve.ts';
import { sampleOf } from '../../builtins/output/texel.ts';
import { channelType, encodeTexel } from '../../builtins/texels/index.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { u32, vector } from '../../ir/types.ts';
import { lowerInput } from '../../passes/lower/inputs.ts';
import type { Pipeline } from '../shader.ts';
import { boundWords, fixedPipeline } from './fixed-pipeline.ts';
import { TILE_SIZE } from './records.ts';

/** The first binding of both kernels, in words. A row is a row of quads, so two of pixels. */
export const ATTACHMENT_JOB = {
  /** In texels. */
  rowLength: 0,
  rows: 1,
  /** For a clear: four channels, of the format's type. */
  value: 4,
  size: 8,
} as const;

/** Each divides the padded length of any row. A resolve has more values in registers. */
const LANES = { clear: 16, resolve: 8 } as const;

/** Binds the job, and then the samples to fill. */
export function clearPipeline(format: TexelFormat, samples: number): Pipeline {
  const variables = [boundWords('the clear', false), boundWords('an attachment', true)];
  return fixedPipeline(`clear ${format.name} ${samples}`, variables, LANES.clear, (builder, [job, memory]) => {
    const value = format.bits.map((_, channel) =>
      builder.read(channelType(format), job, 4 * (ATTACHMENT_JOB.value + channel)),
    );
    const words = encodeTexel(builder, format, value);
    forEachPixel(builder, job, LANES.clear, (pixel) => {
      for (let sample = 0; sample < samples; sample++)
        sampleOf(builder, { memory, format, samples }, pixel, sample).replace(words);
    });
  });
}

/** Binds the job, the samples, and then the image for their mean. */
export function resolvePipeline(format: TexelFormat, samples: number): Pipeline {
  const variables = [
    boundWords('the resolve', false),
    boundWords('an attachment', false),
    boundWords('a resolve target', true),
  ];
  return fixedPipeline(
    `resolve ${format.name} ${samples}`,
    variables,
    LANES.resolve,
    (builder, [job, memory, target]) => {
      forEachPixel(builder, job, LANES.resolve, (pixel) => {
        const read = (sample: number) => sampleOf(builder, { memory, format, samples }, pixel, sample).words;
        const mean = resolveSamples(builder, format, [...Array(samples).keys()].map(read));
        sampleOf(builder, { memory: target, format, samples: 1 }, pixel, 0).replace(mean);
      });
    },
  );
}

function forEachPixel(builder: Builder, job: Value, lanes: number, visit: (pixel: Value) => void): void {
  const input = (builtin: string) =>
    lowerInput(builder, { name: builtin, type: vector(u32, 3), builtin }, [lanes, 1, 1]);
  const [[lane], [tileX, tileY]] = ['local_invocation_id', 'workgroup_id'].map(input);
  const [rowLength, rows] = [ATTACHMENT_JOB.rowLength, ATTACHMENT_JOB.rows].map((word) =>
    builder.read(u32, job, 4 * word),
  );
  // Counting from zero to at most a constant shows the optimiser that the loops are short.
  const across = (tile: Value, size: number, end: Value, step: number, body: (at: Value) => void) => {
    const start = builder.mul(tile, size);
    builder.count(0, builder.apply('min', builder.sub(end, start), size), step, (at) => body(builder.add(start, at)));
  };
  across(tileY, TILE_SIZE / 2, rows, 1, (row) =>
    across(tileX, 2 * TILE_SIZE, rowLength, lanes, (x) =>
      visit(builder.add(builder.add(builder.mul(row, rowLength), x), lane)),
    ),
  );
}
