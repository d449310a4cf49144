/** Kernels that have no shader in them. */
import { Builder } from '../../ir/builder.ts';
import { naturalLayout, scalarLayout } from '../../ir/layout.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import { Func } from '../../ir/nodes.ts';
import { array, pointer, u32 } from '../../ir/types.ts';
import { constant, Variable } from '../../ir/values.ts';
import type { Frame } from '../../passes/lower/frame.ts';
import { stridedLayout } from '../map-layouts.ts';
import { recordOrigin } from '../origins.ts';
import type { Pipeline } from '../shader.ts';
import { createPipeline } from '../shader.ts';

/** A storage binding of any length, for lowered code. */
export function boundWords(name: string, writable: boolean): Variable {
  return bound(new Variable(pointer('storage', stridedLayout(scalarLayout(u32))), name, writable));
}

/** Words from which the runtime can bound a kernel's work. */
export function boundUniform(name: string, words: number): Variable {
  return bound(new Variable(pointer('uniform', naturalLayout(array(u32, words))), name, false));
}

function bound(variable: Variable): Variable {
  variable.bindingPoint = { group: -2, binding: 0 };
  return variable;
}

/**
 * `build` emits lowered code on the variables' memories, for a workgroup of `lanes` that runs in lockstep. `name` tells
 * it from all other code, in the disk cache.
 */
export function fixedPipeline(
  name: string,
  variables: readonly Variable[],
  lanes: number,
  build: (builder: Builder, memories: Value[]) => void,
): Pipeline {
  const func = new Func(name, [], []);
  new Builder(func.body).return();
  const entryPoint: EntryPoint = {
    name,
    stage: 'compute',
    func,
    inputs: [],
    outputs: [],
    workgroupSize: [lanes, 1, 1].map((count) => constant(u32, count)),
    variables,
    overrides: [],
    span: undefined,
  };
  const module: Module = {
    functions: [func],
    variables,
    overrides: [],
    entryPoints: [entryPoint],
    resolveOverrides: () => new Map(),
  };
  recordOrigin(module, 'fixed', name);
  const frame: Frame = {
    build: ({ builder, memoryOf }) => build(builder, variables.map(memoryOf)),
    finish: (kernel) => ({ ...kernel, lockstep: true }),
  };
  return { ...createPipeline(module, entryPoint), frame };
}
