/** A module to another language: cut down, legalised by the target's passes, and written. */
import { HeddleError } from '../base/diagnostics.ts';
import type { EntryPoint, Module } from '../ir/module.ts';
import type { Pass } from '../passes/legalise/pass.ts';
import { selectEntryPoints } from '../passes/legalise/select-entry-points.ts';
import type { Target, Written } from '../writers/target.ts';
import type { OverrideValues } from './overrides.ts';

export interface TranslationOptions {
  readonly entry?: string | undefined;
  readonly constants?: OverrideValues | undefined;
  readonly boundsChecks?: boolean | undefined;
  /** Sees the module after each of the target's passes, and before the first. */
  readonly observe?: ((module: Module, pass: Pass | undefined) => void) | undefined;
}

export interface Translation extends Written {
  /** What was written. */
  readonly module: Module;
}

export function translateModule(source: Module, target: Target, options: TranslationOptions = {}): Translation {
  const { entry, boundsChecks = false, observe } = options;
  const entryPoints = chooseEntryPoints(source, target, entry);
  let module = selectEntryPoints(source, entryPoints, entryPoints.length > 0 ? undefined : source.functions);
  observe?.(module, undefined);
  for (const pass of target.passes) {
    module = pass(module, { boundsChecks });
    observe?.(module, pass);
  }
  return { ...target.write(module, { boundsChecks }), module };
}

function chooseEntryPoints({ entryPoints }: Module, target: Target, entry: string | undefined): readonly EntryPoint[] {
  const chosen = entryPoints.filter(({ name }) => entry === undefined || name === entry);
  if (entry === undefined ? chosen.length <= 1 || !target.hasOneEntryPoint : chosen.length > 0) return chosen;
  const names = entryPoints.map(({ name }) => `'${name}'`).join(', ') || 'none';
  const problem =
    entry === undefined ? `${target.name} holds one entry point, so name it` : `there is no entry point '${entry}'`;
  throw new HeddleError('invalid-argument', `${problem}; the shader has ${names}`);
}
