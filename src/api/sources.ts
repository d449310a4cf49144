/** From what a caller gives as a source, in any language, to a shader. */
import { HeddleError } from '../base/diagnostics.ts';
import { isGraph, readGlslShader, readGraphShader, readSpirvShader } from '../compiler/languages.ts';
import type { Shader } from '../compiler/shader.ts';
import { readShader } from '../compiler/shader.ts';
import type { GlslOptions } from '../host/glslang.ts';
import type { Stage } from '../ir/module.ts';
import { checkRecord, invalidArgument, kindOf } from './arguments.ts';

export const LANGUAGES = ['wgsl', 'glsl', 'spirv', 'graph', 'opencl'] as const;
export const STAGES: readonly Stage[] = ['compute', 'vertex', 'fragment'];

export type Language = (typeof LANGUAGES)[number];

/** Text, the bytes or words of SPIR-V, or a graph. */
export type ShaderSource = string | Uint8Array | Uint32Array | object;

export interface SourceOptions {
  /** By default `spirv` for bytes, `graph` for a graph or its JSON, and `wgsl` for any other string. */
  readonly language?: Language | undefined;
  /** What diagnostics call the source, such as its file's name. */
  readonly name?: string | undefined;
  /** GLSL only. By default `compute`. */
  readonly stage?: Stage | undefined;
  /** GLSL only: macros, by name. A boolean is 1 or 0. */
  readonly defines?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** GLSL only: the folders in which `#include` looks, in order. */
  readonly includePaths?: readonly string[] | undefined;
}

const GLSL_OPTION_NAMES = ['stage', 'defines', 'includePaths'] as const;
export const SOURCE_OPTION_NAMES = ['language', 'name', ...GLSL_OPTION_NAMES];

const SPIRV_KINDS = ['Uint8Array', 'Uint32Array'];

/** Checks the options that are its own, and ignores any others. */
export async function readSource(source: unknown, options: SourceOptions): Promise<Shader> {
  const { language = languageOf(source), name } = options;
  checkChoice('language', language, LANGUAGES);
  if (name !== undefined && typeof name !== 'string') throw invalidArgument("the option 'name'", 'a string', name);
  if (language === 'opencl')
    throw new HeddleError('unsupported', "the language 'opencl' is not supported; give WGSL, GLSL, SPIR-V or a graph");
  const misplaced = language !== 'glsl' && GLSL_OPTION_NAMES.find((option) => options[option] !== undefined);
  if (misplaced)
    throw new HeddleError(
      'invalid-argument',
      `the option '${misplaced}' is for GLSL, and the language is '${language}'`,
    );
  if (language === 'graph') return readGraphShader(source, name);
  if (language === 'spirv') {
    if (ArrayBuffer.isView(source) && SPIRV_KINDS.includes(kindOf(source))) return readSpirvShader(source, name);
    throw invalidArgument('SPIR-V', 'a Uint8Array or a Uint32Array', source);
  }
  if (typeof source !== 'string') throw invalidArgument(`${language.toUpperCase()} source`, 'a string', source);
  return language === 'wgsl' ? readShader(source, { name }) : readGlslShader(source, glslOptionsOf(options), name);
}

function languageOf(source: unknown): Language {
  if (ArrayBuffer.isView(source) || kindOf(source) === 'ArrayBuffer') return 'spirv';
  return isGraph(source) ? 'graph' : 'wgsl';
}

function checkChoice(option: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw invalidArgument(`the option '${option}'`, `one of ${choices.join(', ')}`, value);
}

function glslOptionsOf({ stage = 'compute', defines = {}, includePaths = [] }: SourceOptions): GlslOptions {
  checkChoice('stage', stage, STAGES);
  checkRecord(defines, "the option 'defines'");
  if (!isPathList(includePaths)) throw invalidArgument("the option 'includePaths'", 'a list of folders', includePaths);
  const macros = Object.entries(defines).map(([name, value]) => [name, macroText(name, value)] as const);
  return { stage, defines: new Map(macros), includePaths };
}

function isPathList(value: unknown): boolean {
  return Array.isArray(value) && value.every((path) => typeof path === 'string' && !path.includes('\0'));
}

/** A line break, or a backslash that joins lines, would let a value reach beyond its own `#define`. */
function macroText(name: string, value: unknown): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw invalidArgument("a define's name", 'an identifier', name);
  if (typeof value === 'boolean' || (typeof value === 'number' && Number.isFinite(value))) return `${Number(value)}`;
  if (typeof value === 'string' && !/[\r\n\0]|\\$/.test(value)) return value;
  throw invalidArgument(`the define '${name}'`, 'a finite number, a boolean or one line of text', value);
}
