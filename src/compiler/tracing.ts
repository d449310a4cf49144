import { findSteps } from '../analysis/trace/steps.ts';
import { Printing } from '../ir/printing.ts';
import type { Pipeline } from './shader.ts';

/** The compute pipeline that also records the steps of whichever invocation a dispatch names. */
export function withTracing(pipeline: Pipeline): Pipeline {
  const { module, entryPoint, printing } = pipeline;
  const sites = [...(printing?.sites ?? []), ...findSteps(module, entryPoint)];
  // A copy of the entry point has no origin, so it does not share the untraced code on disk.
  return { ...pipeline, entryPoint: { ...entryPoint }, printing: new Printing(sites, 'compute') };
}
