/** The CPU pipeline: from an entry point to the machine-level kernel that a back end prints. */
import type { InlinedUniforms } from '../analysis/uniforms.ts';
import { withinStack } from '../base/limits.ts';
import type { Kernel } from '../ir/module.ts';
import type { Func } from '../ir/nodes.ts';
import { countNodes, functionsOf } from '../ir/walk.ts';
import { cloneKernel } from '../passes/clone.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { dropZeroFills } from '../passes/drop-zero-fills.ts';
import { emulateFma } from '../passes/emulate-fma.ts';
import { fuseMultiplyAdd } from '../passes/fuse-multiply-add.ts';
import { hoistInvariants } from '../passes/hoist-invariants.ts';
import { inlineUniforms } from '../passes/inline-uniforms.ts';
import { insertPolls } from '../passes/insert-polls.ts';
import { checkFootprint } from '../passes/lower/footprint.ts';
import { lower } from '../passes/lower/index.ts';
import { narrowCounters } from '../passes/narrow-counters.ts';
import { promoteMemories } from '../passes/promote-memories.ts';
import { regroupOffsets } from '../passes/regroup-offsets.ts';
import { simplify } from '../passes/simplify.ts';
import { unrollLoops } from '../passes/unroll-loops.ts';
import { holdInWords } from '../passes/words/index.ts';
import { vectorise } from '../simd/index.ts';
import type { Target } from '../simd/target.ts';
import type { Pipeline } from './shader.ts';

export interface CompilerSettings {
  readonly math: 'fast' | 'strict';
  readonly target: Target;
  readonly afterPass?: (name: string, kernel: Kernel) => void;
}

export interface VariantOptions {
  /** `quick` gives narrow code in little time, and `full` the fastest code. */
  readonly effort: 'quick' | 'full';
  /** Whether a writable binding overlaps another. */
  readonly aliased: boolean;
  readonly uniforms?: InlinedUniforms | undefined;
  /** Overrides the choice of width. */
  readonly lanes?: number | undefined;
}

/** Unrolling a loop can give the loops inside it trip counts, and make indices constant. */
const UNROLLING_ROUNDS = 4;
/** In instructions. Past this, the code for unusual vectors is not worth unrolling too. */
const MOST_GROWTH_OF_GENERAL_CODE = 600;
/** In instructions of one function. */
const LARGEST_OPTIMISED = 32_768;

/** Throws, without compiling, where the pipeline is plainly past a limit of the compiler. */
export function checkCompilable({ module, entryPoint }: Pipeline): void {
  checkFootprint(module, entryPoint);
}

/** Lowered and not optimised at all, for the reference interpreter or the sanitiser. */
export function lowerPipeline(pipeline: Pipeline, sanitize: boolean | 'all' = false): Kernel {
  return withinStack(() => lower({ ...pipeline, sanitize }, true), pipeline.entryPoint.span);
}

export class KernelCompiler {
  readonly #pipeline: Pipeline;
  readonly #settings: CompilerSettings;
  #general: Kernel | undefined;
  #aliased: Kernel | undefined;

  constructor(pipeline: Pipeline, settings: CompilerSettings) {
    this.#pipeline = pipeline;
    this.#settings = settings;
  }

  /** What every variant starts from. Nothing after this changes a result's bits. */
  get general(): Kernel {
    return (this.#general ??= withinStack(() => this.#prepare(false), this.#pipeline.entryPoint.span));
  }

  #prepare(aliased: boolean): Kernel {
    const { math, target } = this.#settings;
    const { addressType, forbidsFusing } = this.#pipeline.module;
    const mayFuse = math === 'fast' && target.fusedMultiplyAdd;
    // C's compiler has marked each place where the language allows fusing.
    const lowered = this.#after('lower', lower(this.#pipeline, aliased, mayFuse && addressType !== undefined));
    if (!target.fusedMultiplyAdd) this.#runOnEach(lowered, emulateFma);
    const kernel = this.#after('hold-in-words', holdInWords(lowered));
    this.#run(kernel, promoteMemories);
    this.#runOnEach(kernel, simplify, removeDeadCode);
    this.#narrowCounters(kernel);
    if (mayFuse && !forbidsFusing) this.#runOnEach(kernel, fuseMultiplyAdd, removeDeadCode);
    return kernel;
  }

  #specialised({ aliased, uniforms }: VariantOptions): Kernel {
    const kernel = cloneKernel(aliased ? (this.#aliased ??= this.#prepare(true)) : this.general);
    if (uniforms?.length) {
      inlineUniforms(kernel, uniforms);
      this.#runOnEach(kernel, removeDeadCode);
      this.#narrowCounters(kernel);
    }
    return kernel;
  }

  /** Only C counts in 64 bits as a matter of course, so other languages are spared the search. */
  #narrowCounters(kernel: Kernel): void {
    if (this.#pipeline.module.addressType) this.#runOnEach(kernel, narrowCounters);
  }

  /** A variant as it is just before it is vectorised. */
  optimised(options: VariantOptions): Kernel {
    const kernel = this.#specialised(options);
    if (options.effort === 'full') {
      for (let round = 0; round < UNROLLING_ROUNDS && functionsOf(kernel).map(unrollLoops).includes(true); round++) {
        this.#after('unroll-loops', kernel);
        this.#run(kernel, promoteMemories);
        this.#runOnEach(kernel, simplify, removeDeadCode);
      }
      this.#run(kernel, dropZeroFills);
    }
    this.#run(kernel, insertPolls);
    return kernel;
  }

  /** A huge kernel gains little from full effort, and the engines' own optimisers take more than linear time on it. */
  effortFor({ effort }: VariantOptions): VariantOptions['effort'] {
    const isHuge =
      effort === 'full' && functionsOf(this.general).some(({ body }) => countNodes(body) > LARGEST_OPTIMISED);
    return isHuge ? 'quick' : effort;
  }

  machine(options: VariantOptions): Kernel {
    return withinStack(
      () => this.#machine({ ...options, effort: this.effortFor(options) }),
      this.#pipeline.entryPoint.span,
    );
  }

  #machine(options: VariantOptions): Kernel {
    const { effort, lanes } = options;
    const { target } = this.#settings;
    const scalar = this.optimised(options);
    const hasGrown = countNodes(scalar.entry.body) > countNodes(this.general.entry.body) + MOST_GROWTH_OF_GENERAL_CODE;
    const compact = hasGrown ? this.optimised({ ...options, effort: 'quick' }) : undefined;
    const kernel = this.#after('vectorise', vectorise(scalar, { target, lanes, compact, fast: effort === 'full' }));
    if (effort === 'full') {
      // The vectoriser's cells become values first, so that the masks in them can fold.
      this.#run(kernel, promoteMemories);
      this.#runOnEach(kernel, removeDeadCode, hoistInvariants, regroupOffsets, hoistInvariants, simplify);
    }
    this.#runOnEach(kernel, removeDeadCode);
    return kernel;
  }

  #run(kernel: Kernel, pass: (kernel: Kernel) => unknown): void {
    pass(kernel);
    this.#after(pass.name, kernel);
  }

  #runOnEach(kernel: Kernel, ...passes: ((func: Func) => unknown)[]): void {
    for (const pass of passes) {
      for (const func of functionsOf(kernel)) pass(func);
      this.#after(pass.name, kernel);
    }
  }

  #after(name: string, kernel: Kernel): Kernel {
    this.#settings.afterPass?.(name, kernel);
    return kernel;
  }
}
