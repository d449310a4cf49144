/** A pipeline that can be dispatched, on whichever back end the settings name. */
import { HeddleError } from '../base/diagnostics.ts';
import { Recent } from '../base/recent.ts';
import type { HandleState } from '../compiler/bound-states.ts';
import { areSpelledAlike, spellStates, withStates } from '../compiler/bound-states.ts';
import type { VariantOptions } from '../compiler/kernel-compiler.ts';
import { lowerPipeline } from '../compiler/kernel-compiler.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { withTracing } from '../compiler/tracing.ts';
import { blocking } from '../host/blocking.ts';
import type { Kernel, Triple } from '../ir/module.ts';
import { MOST_INVOCATIONS_ALONG_AXIS } from '../ir/module.ts';
import { slotsOf } from '../ir/printing.ts';
import { checkLengths } from './bindings.ts';
import type { PreparedDispatch } from './compiled-kernel.ts';
import { CompiledKernel } from './compiled-kernel.ts';
import { engineFor } from './engines.ts';
import type { GpuKernel } from './gpu/index.ts';
import { dispatchInterpreted, interpretNow } from './interpreted.ts';
import { runPrinting } from './printing.ts';
import type { Binding, DispatchRequest, Listeners } from './request.ts';
import { abortError, workgroupTotal } from './request.ts';
import type { Resource, ResourceRequest } from './resources.ts';
import { separateStates } from './resources.ts';
import type { Settings } from './settings.ts';

const ONE_WORKGROUP: Triple = [1, 1, 1];

/** An engine binds textures of a few formats to one pipeline, with a few samplers. */
const MOST_BOUND_STATES = 64;

/** Its code is compiled when first needed, and freed once the kernel is collected. */
export class RunnableKernel {
  readonly pipeline: Pipeline;
  readonly #settings: Settings;
  /** Where the code depends on the textures and samplers that are bound. */
  readonly #byStates: Recent<RunnableKernel> | undefined;
  /** Draws in a row mostly have the same states. */
  #lastBound: { readonly states: readonly HandleState[]; readonly kernel: RunnableKernel } | undefined;
  #traced: RunnableKernel | undefined;
  #lowered: Kernel | undefined;
  #compiled: CompiledKernel | undefined;
  #onGpu: Promise<GpuKernel> | undefined;

  constructor(pipeline: Pipeline, settings: Settings) {
    this.pipeline = pipeline;
    this.#settings = settings;
    const awaitsStates = !pipeline.handles && pipeline.bindings.some(({ type }) => type.kind === 'handle');
    this.#byStates = awaitsStates ? new Recent(MOST_BOUND_STATES) : undefined;
  }

  /** The variants that have been compiled, in order. */
  get variants(): readonly VariantOptions[] {
    return this.#compiled?.compiled ?? [...(this.#byStates?.values() ?? [])].flatMap(({ variants }) => variants);
  }

  /** The kernel for requests that have a `trace`. */
  get traced(): RunnableKernel {
    if (this.#settings.backend === 'gpu')
      throw new HeddleError('unsupported', "a trace is made on the CPU, so not on the 'gpu' back end");
    return (this.#traced ??= new RunnableKernel(withTracing(this.pipeline), { ...this.#settings, effort: 'quick' }));
  }

  /**
   * Gives `undefined` if the work is done already, and otherwise a promise. A failure is thrown or is the promise's,
   * and in both cases no thread touches the bindings afterwards.
   */
  dispatch(request: ResourceRequest): Promise<void> | undefined {
    if (!this.#byStates) return this.#dispatch(request as DispatchRequest);
    const { kernel, bindings } = this.#bind(this.#byStates, request.bindings);
    return kernel.#dispatch({ ...request, bindings });
  }

  /** Runs one workgroup to its end on the calling thread, however long that takes. */
  runNow(resources: readonly Resource[], listeners?: Listeners): void {
    if (!this.#byStates) return this.#runNow(resources as readonly Binding[], listeners);
    const { kernel, bindings } = this.#bind(this.#byStates, resources);
    kernel.#runNow(bindings, listeners);
  }

  /** For a `Sequence`, on a back end that compiles. */
  prepare({ bindings: resources, workgroups }: ResourceRequest, passes: number, isApart: boolean): PreparedDispatch {
    const { kernel, bindings } = this.#byStates
      ? this.#bind(this.#byStates, resources)
      : { kernel: this, bindings: resources as readonly Binding[] };
    checkLengths(kernel.pipeline.bindings, bindings);
    return kernel.#compile().prepare({ bindings, workgroups }, passes, isApart);
  }

  #bind(kernels: Recent<RunnableKernel>, resources: readonly Resource[]) {
    if (this.#settings.backend === 'gpu')
      throw new HeddleError('unsupported', "the 'gpu' back end cannot bind textures or samplers");
    const { states, bindings } = separateStates(this.pipeline.bindings, resources);
    if (!this.#lastBound || !areSpelledAlike(states, this.#lastBound.states)) {
      const make = () => new RunnableKernel(withStates(this.pipeline, states), this.#settings);
      this.#lastBound = { states, kernel: kernels.get(spellStates(states), make) };
    }
    return { kernel: this.#lastBound.kernel, bindings };
  }

  #dispatch(request: DispatchRequest): Promise<void> | undefined {
    const { pipeline } = this;
    checkLengths(pipeline.bindings, request.bindings);
    if (request.signal?.aborted) throw abortError(request.signal);
    if (workgroupTotal(request.workgroups) === 0) {
      request.onProgress?.(0, 0);
      return undefined;
    }
    checkSize(request.workgroups, pipeline.workgroupSize);
    if (this.#settings.backend === 'gpu') return this.#loadGpu().then((kernel) => kernel.dispatch(request));
    const { printing } = pipeline;
    return printing ? runPrinting(printing, request, (whole) => this.#start(whole)) : this.#start(request);
  }

  #start(request: DispatchRequest): Promise<void> | undefined {
    const { pipeline } = this;
    if (this.#settings.backend === 'interpreter') return dispatchInterpreted(this.#lower(), slotsOf(pipeline), request);
    return this.#compile().dispatch(request);
  }

  #runNow(bindings: readonly Binding[], listeners: Listeners | undefined): void {
    if (this.#settings.backend === 'gpu')
      throw new HeddleError('unsupported', "call is synchronous, and the 'gpu' back end is not: await map instead");
    checkLengths(this.pipeline.bindings, bindings);
    const request = { bindings, workgroups: ONE_WORKGROUP, onFindings: listeners?.onFindings };
    const { printing } = this.pipeline;
    if (printing) void runPrinting(printing, { ...request, ...listeners }, (whole) => this.#finishNow(whole));
    else this.#finishNow(request);
  }

  #finishNow(request: DispatchRequest): void {
    if (this.#settings.backend === 'interpreter') interpretNow(this.#lower(), request);
    else this.#compile().runNow(request);
  }

  /** It brings the WGSL writer with it, which no other back end should wait for. */
  #loadGpu(): Promise<GpuKernel> {
    const device = this.#settings.device as GPUDevice;
    return (this.#onGpu ??= import('./gpu/index.ts').then(({ GpuKernel }) => new GpuKernel(this.pipeline, device)));
  }

  #lower(): Kernel {
    return (this.#lowered ??= blocking(() => lowerPipeline(this.pipeline, this.#settings.sanitize)));
  }

  #compile(): CompiledKernel {
    return (this.#compiled ??= blocking(
      () => new CompiledKernel(this.pipeline, this.#settings, engineFor(this.#settings)),
    ));
  }
}

function checkSize(workgroups: Triple, workgroupSize: Triple): void {
  for (let axis = 0; axis < 3; axis++) {
    const invocations = workgroups[axis] * workgroupSize[axis];
    if (invocations <= MOST_INVOCATIONS_ALONG_AXIS) continue;
    const message = `${invocations} invocations along ${'xyz'[axis]} are more than the limit, ${MOST_INVOCATIONS_ALONG_AXIS}`;
    throw new HeddleError('limit-exceeded', message);
  }
  if (!Number.isSafeInteger(workgroupTotal(workgroups)))
    throw new HeddleError('limit-exceeded', `${workgroups.join(' × ')} workgroups are more than the limit, 2^53`);
}
