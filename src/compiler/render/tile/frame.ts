/**
 * The tile kernel. A workgroup draws one tile's primitives in order, a block at a time, and its invocations are the
 * pixels of that block. So the loops and all that belongs to a primitive are uniform, and become scalar code.
 */
import { smallToFloat } from '../../../builtins/expansion.ts';
import { OutputMerger } from '../../../builtins/output/index.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { QUAD_BLOCK } from '../../../ir/textures.ts';
import { f32, i32, u32 } from '../../../ir/types.ts';
import type { Variable } from '../../../ir/values.ts';
import { constant, Memory, TRUE } from '../../../ir/values.ts';
import type { Frame, FrameTools } from '../../../passes/lower/frame.ts';
import { DRAW, LIST, PRIMITIVE, PRIMITIVE_FLAG, TILE_SLOT } from '../records.ts';
import type { Point } from './coverage.ts';
import { Coverage } from './coverage.ts';
import { Liveness, silenceHelpers } from './helpers.ts';
import { Interpolation } from './interpolation.ts';
import type { TilePlan } from './plan.ts';
import { WordRecord } from './record.ts';
import { Shading } from './shading.ts';

/** `bindings` are by `TILE_SLOT`. */
export function tileFrame(plan: TilePlan, bindings: readonly Variable[]): Frame {
  const liveness = new Liveness();
  let memories: Memory[] = [];
  return {
    // Over primitives, rows and blocks.
    loopDepth: 3,
    build(tools) {
      memories = bindings.map(tools.memoryOf);
      new TileKernel(tools, plan, memories, liveness).drawList();
    },
    finish(kernel) {
      if (plan.traits.seesNeighbours && plan.traits.writesMemory) silenceHelpers(kernel, liveness, new Set(memories));
      return { ...kernel, lockstep: true };
    },
  };
}

class TileKernel {
  readonly #builder: Builder;
  readonly #plan: TilePlan;
  readonly #memories: readonly Memory[];
  readonly #shading: Shading;
  readonly #counter: Memory | undefined;
  readonly #lane: Value;
  /** The lane's pixel in its block, as `i32` and as `f32`. */
  readonly #place: Point;
  readonly #offset: Point;
  readonly #paddedWidth: Value;

  constructor(tools: FrameTools, plan: TilePlan, memories: readonly Memory[], liveness: Liveness) {
    const builder = (this.#builder = tools.builder);
    this.#plan = plan;
    this.#memories = memories;
    const draw = new WordRecord(builder, memories[TILE_SLOT.draw], 0);
    const merger = new OutputMerger(builder, plan.output, memories.slice(TILE_SLOT.attachments), {
      minDepth: draw.read(f32, DRAW.minDepth),
      maxDepth: draw.read(f32, DRAW.maxDepth),
      stencilReference: draw.read(u32, DRAW.stencilReference),
      blendConstant: [0, 1, 2, 3].map((channel) => draw.read(f32, DRAW.blendConstant + channel)),
    });
    this.#counter = plan.countsSamples ? new Memory('private', 'samples passed', 4) : undefined;
    this.#shading = new Shading(tools, { plan, merger, liveness, counter: this.#counter });
    this.#paddedWidth = builder.and(builder.add(draw.read(u32, DRAW.width), QUAD_BLOCK.width - 1), -QUAD_BLOCK.width);
    this.#lane = builder.emit('id', u32, [], { of: 'index', axis: 0, below: plan.lanes });
    const [lane, half] = [this.#lane, builder.shr(this.#lane, 1)].map((value) => builder.bitcast(value, i32));
    this.#place = { x: builder.or(builder.and(half, -2), builder.and(lane, 1)), y: builder.and(half, 1) };
    this.#offset = { x: builder.convert(this.#place.x, f32), y: builder.convert(this.#place.y, f32) };
  }

  drawList(): void {
    const [builder, counter] = [this.#builder, this.#counter];
    const [lists, primitives] = [this.#memories[TILE_SLOT.lists], this.#memories[TILE_SLOT.primitives]];
    const list = builder.mul(builder.emit('id', u32, [], { of: 'workgroup', axis: 0 }), 4 * LIST.size);
    if (counter) builder.perform('declare', [counter], true);
    builder.loop([new WordRecord(builder, lists, list).read(u32, LIST.first)], [], (loop) => {
      const primitive = new WordRecord(builder, primitives, loop.parameters[0]);
      this.#drawPrimitive(primitive);
      const next = primitive.read(u32, PRIMITIVE.next);
      builder.exitIf(builder.compare('eq', next, 0), loop);
      return [next];
    });
    if (!counter) return;
    const total = builder.add(list, 4 * LIST.samples);
    builder.write(lists, total, constant(u32, 0));
    builder.emit('update', u32, [lists, total, TRUE, builder.read(u32, counter, 0)], 'add');
  }

  #drawPrimitive(primitive: WordRecord): void {
    const builder = this.#builder;
    const interpolation = new Interpolation(builder, this.#plan, primitive, this.#memories[TILE_SLOT.vertices]);
    const frontFacing = builder.compare(
      'ne',
      builder.and(primitive.read(u32, PRIMITIVE.flags), PRIMITIVE_FLAG.frontFacing),
      0,
    );
    const primitiveIndex = primitive.read(u32, PRIMITIVE.index);
    new Coverage(builder, this.#plan, primitive, this.#place).forEachBlock((y) => {
      const planesAt = interpolation.alongRow(y, this.#offset);
      const [row, centreY] = [builder.mul(y, this.#paddedWidth), this.#centre(y, 'y')];
      return (x, covered) =>
        this.#shading.draw({
          centre: { x: this.#centre(x, 'x'), y: centreY },
          planes: planesAt(x),
          pixel: builder.add(builder.add(row, builder.shl(x, 1)), this.#lane),
          interpolation,
          samples: covered.map((each, index) => ({ index: constant(u32, index), covered: each })),
          frontFacing,
          primitiveIndex,
        });
    });
  }

  #centre(block: Value, axis: keyof Point): Value {
    const builder = this.#builder;
    return builder.add(smallToFloat(builder, block), builder.add(this.#offset[axis], 0.5));
  }
}
