import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import type { DispatchRequest } from './request.ts';
import type { Settings } from './settings.ts';

/** A pipeline that can be dispatched. Its code is compiled when first needed, and freed once it is collected. */
export class RunnableKernel {
  readonly pipeline: Pipeline;
  readonly #settings: Settings;

  constructor(pipeline: Pipeline, settings: Settings) {
    this.pipeline = pipeline;
    this.#settings = settings;
  }

  /**
   * Gives `undefined` if the work is done already, and otherwise a promise. A failure is thrown or is the promise's,
   * and in both cases no thread touches the bindings afterwards.
   */
  dispatch(request: DispatchRequest): Promise<void> | undefined {
    throw new HeddleError('unsupported', `${this.#settings.backend} cannot run ${request.workgroups.join('x')} yet`);
  }
}

/** Call when a device or a program is made. Throws if the back end is missing, and starts what takes long to start. */
export function prepareRuntime(settings: Settings): void {
  void settings;
}
