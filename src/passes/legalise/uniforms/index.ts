/**
 * Puts given values in the place of reads of uniforms, folds what follows, and unrolls the loops that they count.
 *
 * The passes that do this for the CPU work on scalars at byte offsets, from which no readable code can be written.
 */
import type { Module } from '../../../ir/module.ts';
import type { Func, Value } from '../../../ir/nodes.ts';
import type { Variable } from '../../../ir/values.ts';
import { countUses } from '../../../ir/walk.ts';
import { FunctionCopier, rewriteBodies } from '../module-copier.ts';
import { variablesReachedFrom } from '../reach.ts';
import { selectEntryPoints } from '../select-entry-points.ts';
import { findCountedLoops } from './counted-loops.ts';
import type { GivenUniform } from './given-values.ts';
import { GivenValues } from './given-values.ts';
import { FlatteningBuilder, Specialiser } from './specialiser.ts';
import { removeUnused } from './unused.ts';

export type { GivenUniform } from './given-values.ts';

/** `uniforms` is keyed by the reader's variables. One that is no longer read is dropped. */
export function inlineGivenUniforms(module: Module, uniforms: ReadonlyMap<Variable, GivenUniform>): Module {
  const given = new Map<Value, GivenUniform>();
  for (const variable of module.variables) {
    const uniform = uniforms.get(variable.origin?.variable ?? variable);
    if (uniform) given.set(variable, uniform);
  }
  const reads = ({ body }: Func) => [...countUses(body).keys()].some((value) => given.has(value));
  const readers = new Set(module.functions.filter(reads));
  const inlined = rewriteBodies(module, (builder, modules, old) =>
    readers.has(old)
      ? new Specialiser(
          new FlatteningBuilder(builder.current),
          modules,
          new GivenValues(given),
          findCountedLoops(old, given),
        )
      : new FunctionCopier(builder, modules),
  );
  module.functions.forEach((old, index) => readers.has(old) && removeUnused(inlined.functions[index]));
  const entryPoints = inlined.entryPoints.map((entryPoint) => {
    const read = variablesReachedFrom(entryPoint.func);
    const variables = entryPoint.variables.filter((variable) => !given.has(variable) || read.has(variable));
    return { ...entryPoint, variables };
  });
  return selectEntryPoints(inlined, entryPoints);
}
