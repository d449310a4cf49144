/** Writes a legalised module. */
import type { Module } from '../../ir/module.ts';
import { vulkanPlacements } from '../placements.ts';
import type { Written } from '../target.ts';
import { withString } from './assembly.ts';
import { declareEntryPoint, declareInterface } from './entry-points.ts';
import { writeFunction } from './functions.ts';
import { Globals } from './globals.ts';
import { declareOverrides } from './overrides.ts';
import { declaredName, declareVariables, decorateCoherence } from './variables.ts';

const EXPORT = 0;

/** A module without entry points is for a linker, such as `spirv-link`. */
function exportFunctions({ assembly, functions }: Globals): void {
  assembly.require('Linkage');
  for (const [{ name }, id] of functions) assembly.decorate(id, 'LinkageAttributes', ...withString([], name), EXPORT);
}

export function writeModule(module: Module): Written {
  const { variables, functions, entryPoints } = module;
  const globals = new Globals(module.forbidsFusing ?? false);
  const overrides = declareOverrides(globals, module);
  declareVariables(globals, variables);
  for (const entryPoint of entryPoints) declareInterface(globals, entryPoint);
  for (const func of functions) writeFunction(globals, func);
  for (const entryPoint of entryPoints) declareEntryPoint(globals, entryPoint);
  if (entryPoints.length === 0) exportFunctions(globals);
  decorateCoherence(globals, variables);
  return {
    code: globals.assembly.finish(),
    bindings: vulkanPlacements(variables, declaredName),
    entryPointNames: entryPoints.map(({ name }) => name),
    overrides,
  };
}
