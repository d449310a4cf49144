/** From a file to a kernel. Unlike the library's callers, the command also needs the pipeline, for its layouts. */
import { Kernel } from '../api/kernel.ts';
import { keysOf } from '../api/bindings.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { createPipeline, findComputeEntryPoint } from '../compiler/shader.ts';
import { listNames } from '../compiler/wording.ts';
import type { Variable } from '../ir/values.ts';
import type { Settings } from '../runtime/index.ts';
import type { PipelineOptions } from './shader-file.ts';
import { readShaderFile } from './shader-file.ts';

export async function openKernel(
  path: string,
  options: PipelineOptions,
  settings: Settings,
): Promise<[Kernel, Pipeline]> {
  const { module } = await readShaderFile(path, options);
  const constants = Object.fromEntries(options.constant ?? []);
  const pipeline = createPipeline(module, findComputeEntryPoint(module, options.entry), constants);
  return [new Kernel(pipeline, settings), pipeline];
}

/** By name or by `group:binding`, which entry points may share: the pipeline's own bindings come first. */
export function findBinding({ bindings, module }: Pipeline, key: string): Variable {
  const declared = module.variables.filter(({ bindingPoint }) => bindingPoint);
  const found = [...bindings, ...declared].find((variable) => keysOf(variable).includes(key));
  if (found) return found;
  throw new HeddleError('invalid-binding', `the shader has no binding '${key}'; it has ${listNames(declared)}`);
}
