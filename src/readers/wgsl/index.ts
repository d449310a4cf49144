/** WGSL to the high-level IR: parse, check, analyse, emit. */

import type { Diagnostic } from '../../base/diagnostics.ts';
import { withinStack } from '../../base/limits.ts';
import type { Source } from '../../base/source.ts';
import type { Module } from '../../ir/module.ts';
import { checkAliasing } from './analysis/aliasing.ts';
import { checkUniformity } from './analysis/uniformity.ts';
import { checkProgram } from './check/program.ts';
import { emitModule } from './emit/module.ts';
import { parse } from './syntax/parser.ts';

export { WGSL_LANGUAGE_FEATURES } from './check/program.ts';

export interface WgslOptions {
  /** The extensions that the source may `enable`. By default, all. */
  readonly features?: ReadonlySet<string> | undefined;
}

/** Throws a `HeddleError` for the first shader-creation error. */
export function readWgsl(source: Source, options: WgslOptions = {}): { module: Module; warnings: Diagnostic[] } {
  return withinStack(() => {
    const { program, warnings } = checkProgram(parse(source), options.features);
    const functions = program.globals.filter((global) => global.kind === 'function');
    checkAliasing(functions);
    const uniformityWarnings = checkUniformity(functions);
    return { module: emitModule(program), warnings: [...warnings, ...uniformityWarnings] };
  });
}
