import { extname } from 'node:path';
import type { Diagnostic } from '../base/diagnostics.ts';
import { formatDiagnostic, HeddleError } from '../base/diagnostics.ts';
import type { Assignments } from './arguments.ts';
import { readText } from './files.ts';

const OTHER_LANGUAGES: Readonly<Record<string, string>> = {
  '.spv': 'SPIR-V',
  '.comp': 'GLSL',
  '.vert': 'GLSL',
  '.frag': 'GLSL',
  '.cl': 'OpenCL C',
  '.json': 'a function graph',
};

/** The options of every command that reads a shader. */
export interface SourceOptions {
  readonly language?: 'wgsl';
}

/** The options of every command that works on an entry point. */
export interface PipelineOptions extends SourceOptions {
  readonly entry?: string;
  readonly constant?: Assignments<number | boolean>;
}

export function readShaderText(path: string, { language }: SourceOptions): string {
  const other = language ? undefined : OTHER_LANGUAGES[extname(path).toLowerCase()];
  if (other) throw new HeddleError('unsupported', `by its extension ${path} is ${other}, and only WGSL is supported`);
  return readText(path);
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}
