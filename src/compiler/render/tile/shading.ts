/** From a covered pixel to the attachments: the tests, the shader and the colours, in the order that the plan gives. */
import type { OutputMerger, Sample } from '../../../builtins/output/index.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Region, Value } from '../../../ir/nodes.ts';
import { bool, u32 } from '../../../ir/types.ts';
import type { Memory } from '../../../ir/values.ts';
import { constant } from '../../../ir/values.ts';
import type { FrameTools } from '../../../passes/lower/frame.ts';
import { anyOf } from './coverage.ts';
import type { Liveness } from './helpers.ts';
import { inAnyOfQuad } from './helpers.ts';
import type { Fragment } from './inputs.ts';
import { FragmentInputs } from './inputs.ts';
import { FragmentOutputs } from './outputs.ts';
import type { TilePlan } from './plan.ts';

export interface ShadingParts {
  readonly plan: TilePlan;
  readonly merger: OutputMerger;
  readonly liveness: Liveness;
  /** Where each lane counts the samples that pass, if they are counted. */
  readonly counter: Memory | undefined;
}

export class Shading {
  readonly #builder: Builder;
  readonly #shade: FrameTools['shade'];
  readonly #parts: ShadingParts;

  constructor({ builder, shade }: FrameTools, parts: ShadingParts) {
    this.#builder = builder;
    this.#shade = shade;
    this.#parts = parts;
  }

  draw(fragment: Fragment): void {
    const builder = this.#builder;
    const all = fragment.samples;
    const invoke = (samples: readonly Sample[]) =>
      void builder.block([], (done) => this.#invoke(fragment, samples, done));
    if (!this.#parts.plan.shadesEachSample) return invoke(all);
    builder.count(0, all.length, 1, (index) => {
      const choices = all.map((sample) => builder.and(sample.covered, builder.compare('eq', index, sample.index)));
      invoke([{ index, covered: anyOf(builder, choices) }]);
    });
  }

  #invoke(fragment: Fragment, rasterised: readonly Sample[], done: Region): void {
    const builder = this.#builder;
    const { plan, merger } = this.#parts;
    const { pixel, frontFacing } = fragment;
    let samples: readonly Sample[] = merger.mask(rasterised, constant(u32, plan.output.sampleMask));
    const inputs = new FragmentInputs(builder, plan, fragment, samples);
    const depths = samples.map(({ index }) => inputs.depthAt(index));
    if (plan.tests === 'early') samples = merger.testAndWrite(pixel, samples, depths, frontFacing);
    if (plan.tests === 'twice') samples = merger.test(pixel, samples, depths, frontFacing);
    const isTested = plan.tests !== 'late' && (plan.output.depth ?? plan.output.stencil) !== undefined;
    if (isTested || plan.shadesEachSample) this.#leaveIfNone(samples, done);

    const outputs = new FragmentOutputs(builder, plan.entryPoint.outputs);
    this.#runShader(inputs, outputs, this.#anyCovered(samples));
    if (!builder.reachable) return;
    const colors = outputs.colors();
    samples = merger.coverByAlpha(this.#keptByShader(samples, outputs), colors);
    if (plan.tests !== 'early') {
      const own = outputs.builtin('frag_depth');
      samples = merger.testAndWrite(pixel, samples, own ? depths.map(() => own) : depths, frontFacing);
      this.#leaveIfNone(samples, done);
    }
    this.#count(samples);
    merger.writeColors(pixel, samples, colors);
  }

  /**
   * A mask costs time, so lanes that cover nothing run too, unless they could write or loop for long on inputs from
   * outside the primitive. Where helpers are needed, only quads that cover nothing can be left out.
   */
  #runShader(inputs: FragmentInputs, outputs: FragmentOutputs, isLive: Value): void {
    const builder = this.#builder;
    const { plan, liveness } = this.#parts;
    const { seesNeighbours, writesMemory, loops } = plan.traits;
    liveness.start(builder, isLive);
    builder.block([], (shader) => {
      if (seesNeighbours && loops) builder.exitIf(builder.not(inAnyOfQuad(builder, isLive)), shader);
      if (!seesNeighbours && (loops || writesMemory)) builder.exitIf(builder.not(isLive), shader);
      this.#shade({
        isLive,
        position: () => inputs.pixel(),
        input: (variable) => inputs.input(variable),
        interpolate: (variable, at) => inputs.interpolate(variable, at),
        output: (variable, scalars) => outputs.keep(variable, scalars),
        discard: (terminates) => {
          liveness.end(builder);
          if (terminates || !seesNeighbours) builder.exit(shader);
        },
      });
    });
  }

  #keptByShader(samples: readonly Sample[], outputs: FragmentOutputs): readonly Sample[] {
    const builder = this.#builder;
    const { plan, merger, liveness } = this.#parts;
    const mask = outputs.builtin('sample_mask');
    const kept = mask ? merger.mask(samples, builder.bitcast(mask, u32)) : samples;
    if (!plan.traits.discards) return kept;
    const isLive = liveness.isLive(builder);
    return kept.map(({ index, covered }) => ({ index, covered: builder.and(covered, isLive) }));
  }

  #count(samples: readonly Sample[]): void {
    const [builder, { counter }] = [this.#builder, this.#parts];
    if (!counter) return;
    const passed = samples.map(({ covered }) => builder.convert(covered, u32));
    builder.write(
      counter,
      0,
      passed.reduce((sum, one) => builder.add(sum, one), builder.read(u32, counter, 0)),
    );
  }

  #anyCovered(samples: readonly Sample[]): Value {
    return anyOf(
      this.#builder,
      samples.map(({ covered }) => covered),
    );
  }

  #leaveIfNone(samples: readonly Sample[], done: Region): void {
    const builder = this.#builder;
    builder.exitIf(builder.not(builder.emit('inAnyLane', bool, [this.#anyCovered(samples)])), done);
  }
}
