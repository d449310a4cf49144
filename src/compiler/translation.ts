/** A module to another language: cut down, legalised by the target's passes, and written. */
import { HeddleError } from '../base/diagnostics.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { passElementIndex } from '../passes/legalise/element-index.ts';
import type { Pass } from '../passes/legalise/pass.ts';
import { selectEntryPoints } from '../passes/legalise/select-entry-points.ts';
import type { GivenUniform } from '../passes/legalise/uniforms/index.ts';
import { inlineGivenUniforms } from '../passes/legalise/uniforms/index.ts';
import type { Target, Written } from '../writers/target.ts';
import { settleOverrides } from './kept-overrides.ts';
import type { OverrideValues } from './overrides.ts';
import { givenOverrides } from './overrides.ts';
import { checkPortable, resizeModule } from './shader.ts';
import { listNames } from './wording.ts';

export type { GivenUniform };

export interface LegalisingOptions {
  readonly boundsChecks?: boolean | undefined;
  /** Sees the module after each of the target's passes, and before the first. */
  readonly observe?: ((module: Module, pass: Pass | undefined) => void) | undefined;
}

export interface TranslationOptions extends LegalisingOptions {
  readonly entry?: string | undefined;
  readonly constants?: OverrideValues | undefined;
  /** Keyed by the variables of the module as `constants` resize it. */
  readonly uniforms?: ReadonlyMap<Variable, GivenUniform> | undefined;
}

export interface Translation extends Written {
  /** What was written. */
  readonly module: Module;
}

export function translateModule(declared: Module, target: Target, options: TranslationOptions = {}): Translation {
  const { entry, constants = {}, uniforms } = options;
  checkPortable(declared, 'be translated');
  const source = resizeModule(declared, constants);
  const entryPoints = chooseEntryPoints(source, target, entry);
  let module = selectEntryPoints(source, entryPoints);
  if (entryPoints.length === 0) module = passElementIndex(module);
  module = settleOverrides(module, givenOverrides(source, constants), target);
  if (uniforms?.size) module = inlineGivenUniforms(module, uniforms);
  return legaliseAndWrite(module, target, options);
}

/** The module must be a copy that passes may change, with only such overrides as the target keeps. */
export function legaliseAndWrite(copy: Module, target: Target, options: LegalisingOptions): Translation {
  const { boundsChecks = false, observe } = options;
  let module = copy;
  observe?.(module, undefined);
  for (const pass of target.passes) {
    module = pass(module, { boundsChecks });
    observe?.(module, pass);
  }
  return { ...target.write(module), module };
}

function chooseEntryPoints({ entryPoints }: Module, target: Target, entry: string | undefined): readonly EntryPoint[] {
  const chosen = entryPoints.filter(({ name }) => entry === undefined || name === entry);
  if (entry === undefined ? chosen.length <= 1 || !target.hasOneEntryPoint : chosen.length > 0) return chosen;
  const problem =
    entry === undefined ? `${target.name} holds one entry point, so name it` : `there is no entry point '${entry}'`;
  throw new HeddleError('invalid-argument', `${problem}; the shader has ${listNames(entryPoints)}`);
}
