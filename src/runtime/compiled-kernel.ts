/** A pipeline on a back end that compiles: from a request to a variant, a plan and a job. */
import type { DispatchFacts } from '../analysis/dispatch-facts.ts';
import { rankUniforms } from '../analysis/uniforms.ts';
import { workEstimator } from '../analysis/work.ts';
import type { VariantOptions } from '../compiler/kernel-compiler.ts';
import { KernelCompiler } from '../compiler/kernel-compiler.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { blocking } from '../host/blocking.ts';
import { slotsOf } from '../ir/printing.ts';
import type { Variable } from '../ir/values.ts';
import { countNodes, functionsOf } from '../ir/walk.ts';
import { areAliased, asUsed, RequestFacts, writesUniforms } from './bindings.ts';
import { runAlone } from './alone.ts';
import type { Compiled } from './code.ts';
import { Code } from './code.ts';
import type { Engine, KernelSource } from './engine.ts';
import { execute } from './execution.ts';
import { Job } from './job.ts';
import { PlacedBindings } from './placement.ts';
import type { Plan } from './plan.ts';
import { planDispatch, suitsCaller } from './plan.ts';
import { pool } from './pool.ts';
import type { DispatchRequest } from './request.ts';
import { workgroupTotal } from './request.ts';
import type { Settings } from './settings.ts';
import type { Choice, VariantMaker } from './variants.ts';
import { Variants } from './variants.ts';

interface Variant {
  readonly code: Code;
  /** One thread's milliseconds for each instruction of the estimated work, lately. */
  pace: number;
}

/** A dispatch that has its code and its bindings, and that something else runs. */
export interface PreparedDispatch {
  readonly code: Code;
  readonly bindings: PlacedBindings;
  /** A proved bound on the instructions of one pass of a workgroup, which is one vector, or Infinity. */
  readonly passBound: number;
  /** A guess at how long one thread would take. */
  readonly milliseconds: number;
  /** Tells how long all threads together took. It holds the variant, whose code is not reaped until it is dropped. */
  readonly record: (busyMilliseconds: number, plan: Plan) => void;
}

/** Until it is measured. Several lanes run at once, and the estimate counts both arms of every branch. */
const GUESSED_PACE = 2e-7;
/** Where no bound is proved, each instruction is taken to run this often. */
const GUESSED_REPEATS = 16;
/** A bound this large says only that a counter has 32 bits. */
const LEAST_VACUOUS_BOUND = 2 ** 31;
const COMPILE_MILLISECONDS = { fixed: 15, eachNode: 0.3 };
/** A dispatch that is expected to take this long starts its workers before it compiles. */
const LONG_MILLISECONDS = 20;

const codeReaper = new FinalizationRegistry<Code>((code) => {
  pool.forget(code);
  code.free();
});

export class CompiledKernel {
  readonly compiled: VariantOptions[] = [];
  readonly #engine: Engine;
  readonly #settings: Settings;
  readonly #source: KernelSource;
  readonly #variables: readonly Variable[];
  readonly #boundOf: (facts: DispatchFacts) => number;
  readonly #nodes: number;
  #aliasedBoundOf: ((facts: DispatchFacts) => number) | undefined;
  #separate: Variants<Variant> | undefined;
  #aliased: Variants<Variant> | undefined;

  constructor(pipeline: Pipeline, settings: Settings, engine: Engine) {
    const compiler = new KernelCompiler(pipeline, { math: settings.math, target: engine.target });
    this.#engine = engine;
    this.#settings = settings;
    this.#source = { pipeline, compiler };
    const slots = slotsOf(pipeline);
    this.#variables = pipeline.module.addressType ? asUsed(slots, compiler.general) : slots;
    this.#boundOf = workEstimator(compiler.general, pipeline.frame?.loopDepth);
    this.#nodes = functionsOf(compiler.general).reduce((sum, func) => sum + countNodes(func.body), 1);
  }

  dispatch(request: DispatchRequest): Promise<void> | undefined {
    const { workgroupSize } = this.#source.pipeline;
    const variables = this.#variables;
    const { threads } = this.#settings;
    const facts = new RequestFacts(request);
    const aliased = areAliased(variables, request.bindings);
    const workgroups = workgroupTotal(request.workgroups);
    const invocations = workgroupTotal(workgroupSize);
    const bound = this.#bound(request, facts, aliased);
    const work = workgroups * invocations * this.#likelyWork(bound);
    const workgroupBound = invocations * bound;
    const callerRuns = suitsCaller(workgroupBound, workgroups);
    if (work * GUESSED_PACE >= LONG_MILLISECONDS) pool.grow(Math.min(threads, workgroups) - (callerRuns ? 1 : 0));

    const choice = this.#variants(aliased).choose(facts, work * GUESSED_PACE);
    const { variant } = choice;
    const milliseconds = work * variant.pace;
    const plan = planDispatch({
      workgroups,
      workgroupWidth: workgroupSize[0],
      invocations,
      scratchBytes: variant.code.compiled.scratchBytes,
      workgroupBound,
      milliseconds,
      threads,
    });
    const bindings = new PlacedBindings(
      variables,
      request.bindings,
      this.#engine.space,
      callerRuns,
      request.overwritten,
    );
    // The job holds the variant through this closure, so its code is not reaped while it runs.
    const job = new Job(variant.code, plan, bindings, request, (busy) => account(choice, work, busy, plan));
    return execute(job, this.#engine.interruptible && milliseconds < LONG_MILLISECONDS);
  }

  /** With `isApart`, bindings that overlap are taken not to affect each other. */
  prepare(request: DispatchRequest, passes: number, isApart: boolean): PreparedDispatch {
    const facts = new RequestFacts(request);
    const aliased = !isApart && areAliased(this.#variables, request.bindings);
    const bound = this.#bound(request, facts, aliased);
    const work = passes * this.#likelyWork(bound);
    const choice = this.#variants(aliased).choose(facts, work * GUESSED_PACE);
    return {
      code: choice.variant.code,
      bindings: new PlacedBindings(this.#variables, request.bindings, this.#engine.space, false),
      passBound: bound,
      milliseconds: work * choice.variant.pace,
      record: (busy, plan) => account(choice, work, busy, plan),
    };
  }

  runNow(request: DispatchRequest): void {
    const variables = this.#variables;
    const variants = this.#variants(areAliased(variables, request.bindings));
    const { variant, record } = variants.choose(new RequestFacts(request), 0);
    const bindings = new PlacedBindings(variables, request.bindings, this.#engine.space, true);
    record(runAlone(variant.code, bindings, request.workgroups));
  }

  #likelyWork(bound: number): number {
    return bound >= LEAST_VACUOUS_BOUND ? this.#nodes * GUESSED_REPEATS : bound;
  }

  #bound(request: DispatchRequest, facts: DispatchFacts, aliased: boolean): number {
    const { compiler, pipeline } = this.#source;
    if (!aliased) return Math.max(1, this.#boundOf(facts));
    // A bound rests on the uniforms, and on what the optimiser has concluded from bindings being apart.
    if (writesUniforms(this.#variables, request.bindings)) return Infinity;
    this.#aliasedBoundOf ??= workEstimator(compiler.optimised({ effort: 'quick', aliased }), pipeline.frame?.loopDepth);
    return Math.max(1, this.#aliasedBoundOf(facts));
  }

  #variants(aliased: boolean): Variants<Variant> {
    if (aliased) return (this.#aliased ??= new Variants(this.#maker(), this.#settings, true));
    return (this.#separate ??= new Variants(this.#maker(), this.#settings, false));
  }

  #maker(): VariantMaker<Variant> {
    return {
      compileMilliseconds: COMPILE_MILLISECONDS.fixed + COMPILE_MILLISECONDS.eachNode * this.#nodes,
      isDrawn: this.#source.pipeline.frame !== undefined,
      compile: (options) =>
        this.#adopt(
          blocking(() => this.#engine.compile(this.#source, options)),
          options,
        ),
      recall: (options) => {
        const compiled = this.#engine.recall?.(this.#source, options);
        return compiled && this.#adopt(compiled, options);
      },
      rankUniforms: () => rankUniforms(this.#source.compiler.general).map(({ source }) => source),
    };
  }

  #adopt(compiled: Compiled, options: VariantOptions): Variant {
    const variant = { code: new Code(compiled), pace: GUESSED_PACE };
    codeReaper.register(variant, variant.code);
    this.compiled.push(options);
    return variant;
  }
}

function account({ variant, record }: Choice<Variant>, work: number, busy: number, plan: Plan): void {
  // It falls slowly, because work that depends on the data may be heavy again next time.
  variant.pace = Math.max(busy / work, variant.pace / 2);
  record(plan.brief ? busy : busy / plan.threads);
}
