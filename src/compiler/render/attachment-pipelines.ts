/** The kernels that fill and resolve attachments. Workgroup (x, y) does that tile, a vector at a time. */
import { resolveSamples } from '../../builtins/output/resolve.ts';
import { sampleOf } from '../../builtins/output/texel.ts';
import { channelType, encodeTexel } from '../../builtins/texels/index.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { Block } from '../../ir/nodes.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import { QUAD_BLOCK } from '../../ir/textures.ts';
import { u32, vector } from '../../ir/types.ts';
import type { Constant } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import { lowerInput } from '../../passes/lower/inputs.ts';
import { SimplifyingBuilder } from '../../passes/simplifying-builder.ts';
import type { Pipeline } from '../shader.ts';
import { boundUniform, boundWords, fixedPipeline } from './fixed-pipeline.ts';
import { TILE_SIZE } from './records.ts';

/**
 * The first binding of both kernels, in words. A row is a row of quads, so two of pixels. Its length and that of a
 * tile's part of it are in words for a fill, and in texels for a resolve.
 */
export const ATTACHMENT_JOB = {
  rowLength: 0,
  tileLength: 1,
  rows: 2,
  /** The rest are for a fill. */
  samples: 3,
  imageBytes: 4,
  /** A word for each lane. */
  pattern: 16,
  size: 32,
} as const;

const RESOLVE_LANES = 8;

/** As wide as will divide every padded row. */
export function fillLanes({ bytes }: TexelFormat): number {
  return Math.min((QUAD_BLOCK.width * QUAD_BLOCK.height * bytes) / 4, ATTACHMENT_JOB.size - ATTACHMENT_JOB.pattern);
}

/** The words of a texel. They come of folding the code that a draw would run, so both round alike. */
export function encodeClearValue(format: TexelFormat, value: readonly number[]): number[] {
  const channels = format.bits.map((_, channel) => constant(channelType(format), value[channel]));
  return encodeTexel(new SimplifyingBuilder(new Block()), format, channels).map((word) => (word as Constant).value);
}

/** Binds the job, and then the samples. It knows no format, so one kernel does for nearly all clears. */
export function fillPipeline(lanes: number): Pipeline {
  const variables = [boundUniform('the fill', ATTACHMENT_JOB.size), boundWords('an attachment', true)];
  return fixedPipeline(`fill ${lanes}`, variables, lanes, (builder, [job, memory]) => {
    const [lane] = idOf(builder, 'local_invocation_id', lanes);
    const word = builder.read(u32, job, builder.mul(builder.add(lane, ATTACHMENT_JOB.pattern), 4));
    const imageBytes = fieldOf(builder, job, 'imageBytes');
    builder.count(0, fieldOf(builder, job, 'samples'), 1, (sample) =>
      walkTile(builder, job, lanes, (index) =>
        builder.write(memory, builder.add(builder.mul(sample, imageBytes), builder.mul(index, 4)), word),
      ),
    );
  });
}

/** Binds the job, the samples, and then the image for their mean. */
export function resolvePipeline(format: TexelFormat, samples: number): Pipeline {
  const variables = [
    boundUniform('the resolve', ATTACHMENT_JOB.size),
    boundWords('an attachment', false),
    boundWords('a resolve target', true),
  ];
  const build = (builder: Builder, [job, memory, target]: Value[]) =>
    walkTile(builder, job, RESOLVE_LANES, (pixel) => {
      const read = (sample: number) => sampleOf(builder, { memory, format, samples }, pixel, sample).words;
      const mean = resolveSamples(builder, format, [...Array(samples).keys()].map(read));
      sampleOf(builder, { memory: target, format, samples: 1 }, pixel, 0).replace(mean);
    });
  return fixedPipeline(`resolve ${format.name} ${samples}`, variables, RESOLVE_LANES, build);
}

/** Hands `visit` the number within an image of each of the tile's words or texels. */
function walkTile(builder: Builder, job: Value, lanes: number, visit: (index: Value) => void): void {
  const [lane] = idOf(builder, 'local_invocation_id', lanes);
  const [tileX, tileY] = idOf(builder, 'workgroup_id', lanes);
  const rowLength = fieldOf(builder, job, 'rowLength');
  // Counting from zero to at most `size` shows the runtime that the loops are short.
  const across = (tile: Value, size: Value, end: Value, step: number, body: (at: Value) => void) => {
    const start = builder.mul(tile, size);
    builder.count(0, builder.apply('min', builder.sub(end, start), size), step, (at) => body(builder.add(start, at)));
  };
  across(tileY, constant(u32, TILE_SIZE / 2), fieldOf(builder, job, 'rows'), 1, (row) =>
    across(tileX, fieldOf(builder, job, 'tileLength'), rowLength, lanes, (x) =>
      visit(builder.add(builder.add(builder.mul(row, rowLength), x), lane)),
    ),
  );
}

function fieldOf(builder: Builder, job: Value, name: keyof typeof ATTACHMENT_JOB): Value {
  return builder.read(u32, job, 4 * ATTACHMENT_JOB[name]);
}

function idOf(builder: Builder, builtin: string, lanes: number): Value[] {
  return lowerInput(builder, { name: builtin, type: vector(u32, 3), builtin }, [lanes, 1, 1]);
}
