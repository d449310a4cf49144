/** A whole shader: the functions are printed first, and show which extensions, structs and helpers go before them. */
import type { Module } from '../../ir/module.ts';
import { vulkanPlacements } from '../placements.ts';
import type { Written } from '../target.ts';
import { printFunction } from '../text/function-printer.ts';
import { GlslDialect } from './dialect.ts';
import { SpecialisationConstants } from './overrides.ts';
import { declareStage, placeOf } from './stage.ts';
import { declareVariable, nameVariables } from './variables.ts';

/** Neighbouring declarations of one line each make one paragraph. */
function paragraph(declarations: readonly string[]): string {
  const isLong = (text: string) => text.includes('\n');
  return declarations
    .map((text, index) => (index > 0 && (isLong(text) || isLong(declarations[index - 1])) ? `\n${text}` : text))
    .join('\n');
}

export function writeGlsl(module: Module): Written {
  const entryPoint = module.entryPoints.at(0);
  const glsl = new GlslDialect(entryPoint?.stage, module.forbidsFusing ?? false);
  for (const [stageVariable, variable] of entryPoint?.standIns ?? [])
    glsl.places.set(variable, placeOf(glsl, stageVariable, entryPoint?.outputs.includes(stageVariable) === true));
  const declarations = nameVariables(
    glsl,
    module.variables.filter((variable) => !glsl.places.has(variable)),
  );
  const constants = new SpecialisationConstants(glsl, module);
  const names = module.functions.map((func) => (func === entryPoint?.func ? 'main' : glsl.names.of(func)));
  const stage = entryPoint ? [...constants.workgroupSize(entryPoint), ...declareStage(glsl, entryPoint)] : [];
  const overrides = constants.declarations();
  const functions = module.functions.map((func, index) =>
    printFunction(glsl, func, (parameters) => ({ header: glsl.copyingHeader(func, names[index], parameters) })),
  );
  const variables = declarations.map((declaration) => declareVariable(glsl, declaration));
  const head = ['#version 450', ...[...glsl.extensions].sort().map((name) => `#extension ${name} : require`)];
  const parts = [
    head,
    overrides,
    [...glsl.structs.values()],
    stage,
    glsl.helpers,
    variables,
    ...functions.map((text) => [text]),
  ];
  return {
    code: `${parts.map(paragraph).filter(Boolean).join('\n\n')}\n`,
    bindings: vulkanPlacements(module.variables, (variable) => glsl.leaf(variable).text),
    entryPointNames: entryPoint ? ['main'] : [],
    overrides: constants.placements,
  };
}
