/** From a file and the command's options to a shader. */
import { dirname, extname } from 'node:path';
import type { Language } from '../api/sources.ts';
import { readSource } from '../api/sources.ts';
import type { Diagnostic } from '../base/diagnostics.ts';
import { formatDiagnostic } from '../base/diagnostics.ts';
import type { Shader } from '../compiler/shader.ts';
import type { Stage } from '../ir/module.ts';
import type { Assignments } from './arguments.ts';
import { UsageError } from './arguments.ts';
import { readBytes, readText } from './files.ts';

const GLSL_STAGES: Readonly<Record<string, Stage>> = { '.comp': 'compute', '.vert': 'vertex', '.frag': 'fragment' };
const LANGUAGES: Readonly<Record<string, Language>> = {
  '.spv': 'spirv',
  '.glsl': 'glsl',
  '.cl': 'opencl',
  '.json': 'graph',
};

/** The options of every command that reads a shader. */
export interface SourceOptions {
  readonly language?: Language;
  readonly stage?: Stage;
  readonly define?: Assignments;
  readonly include?: readonly string[];
  readonly buildOptions?: string;
}

/** The options of every command that works on an entry point. */
export interface PipelineOptions extends SourceOptions {
  readonly entry?: string;
  readonly constant?: Assignments<number | bigint | boolean>;
}

export function languageOf(path: string, { language }: SourceOptions): Language {
  const extension = extname(path).toLowerCase();
  return language ?? (extension in GLSL_STAGES ? 'glsl' : (LANGUAGES[extension] ?? 'wgsl'));
}

/** A language's options would do nothing, unless one of the files is in it. */
export function checkLanguageOptions(paths: readonly string[], options: SourceOptions): void {
  const has = (language: Language): boolean => paths.some((path) => languageOf(path, options) === language);
  if (options.stage && !has('glsl'))
    throw new UsageError('--stage is for GLSL: use a .comp, .vert or .frag file, or add --language glsl');
  if ((options.define ?? options.include) && !has('glsl') && !has('opencl'))
    throw new UsageError('-D and -I are for GLSL and OpenCL: use a .comp, .vert, .frag or .cl file, or add --language');
  if (options.buildOptions !== undefined && !has('opencl'))
    throw new UsageError('--build-options is for OpenCL: use a .cl file, or add --language opencl');
}

/** Prints its warnings too. */
export async function readShaderFile(path: string, options: SourceOptions): Promise<Shader> {
  const language = languageOf(path, options);
  const glsl = language === 'glsl' && { stage: options.stage ?? GLSL_STAGES[extname(path).toLowerCase()] };
  const openCl = language === 'opencl' && { buildOptions: options.buildOptions };
  const preprocessor = (glsl || openCl) && {
    defines: Object.fromEntries(options.define ?? []),
    includePaths: [dirname(path), ...(options.include ?? [])],
  };
  const source = language === 'spirv' ? readBytes(path) : readText(path);
  const shader = await readSource(source, { language, name: path, ...glsl, ...openCl, ...preprocessor });
  printDiagnostics(shader.warnings);
  return shader;
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}
