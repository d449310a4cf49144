/** The kernels that clear and resolve attachments. Workgroup (x, y) does that tile, and an invocation one pixel. */
import { resolveSamples } from '../../builtins/output/resolve.ts';
import { sampleOf } from '../../builtins/output/texel.ts';
import { channelType, encodeTexel } from '../../builtins/texels/index.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Triple } from '../../ir/module.ts';
import { MOST_INVOCATIONS_ALONG_AXIS } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { u32 } from '../../ir/types.ts';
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

const TILE: Triple = [2 * TILE_SIZE, TILE_SIZE / 2, 1];

/** Binds the job, and then the samples to fill. */
export function clearPipeline(format: TexelFormat, samples: number): Pipeline {
  const variables = [boundWords('the clear', false), boundWords('an attachment', true)];
  return fixedPipeline(`clear ${format.name} ${samples}`, variables, TILE, (builder, [job, memory]) => {
    const value = format.bits.map((_, channel) =>
      builder.read(channelType(format), job, 4 * (ATTACHMENT_JOB.value + channel)),
    );
    const words = encodeTexel(builder, format, value);
    forEachPixel(builder, job, (pixel) => {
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
  return fixedPipeline(`resolve ${format.name} ${samples}`, variables, TILE, (builder, [job, memory, target]) => {
    forEachPixel(builder, job, (pixel) => {
      const read = (sample: number) => sampleOf(builder, { memory, format, samples }, pixel, sample).words;
      const mean = resolveSamples(builder, format, [...Array(samples).keys()].map(read));
      sampleOf(builder, { memory: target, format, samples: 1 }, pixel, 0).replace(mean);
    });
  });
}

function forEachPixel(builder: Builder, job: Value, visit: (pixel: Value) => void): void {
  const [x, row] = ([0, 1] as const).map((axis) =>
    builder.emit('id', u32, [], { of: 'global', axis, below: MOST_INVOCATIONS_ALONG_AXIS }),
  );
  const [rowLength, rows] = [ATTACHMENT_JOB.rowLength, ATTACHMENT_JOB.rows].map((word) =>
    builder.read(u32, job, 4 * word),
  );
  builder.if(builder.and(builder.compare('lt', x, rowLength), builder.compare('lt', row, rows)), [], () =>
    visit(builder.add(builder.mul(row, rowLength), x)),
  );
}
