/** From what a caller gives as a source, in any language, to a shader. */
import { HeddleError } from '../base/diagnostics.ts';
import {
  isGraph,
  loadReader,
  readGlslShader,
  readGraphShader,
  readOpenClShader,
  readSpirvShader,
} from '../compiler/languages.ts';
import type { Shader } from '../compiler/shader.ts';
import { readShader } from '../compiler/shader.ts';
import { kindOf } from '../compiler/wording.ts';
import type { OpenClOptions } from '../host/clang/index.ts';
import type { GlslOptions } from '../host/glslang.ts';
import type { Stage } from '../ir/module.ts';
import type { SettingOptions } from '../runtime/index.ts';
import { cacheFolder, resolveSettings } from '../runtime/index.ts';
import { checkRecord, invalidArgument } from './arguments.ts';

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
  /** GLSL and OpenCL only: macros, by name. A boolean is 1 or 0. */
  readonly defines?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** GLSL and OpenCL only: the folders in which `#include` looks, in order. */
  readonly includePaths?: readonly string[] | undefined;
  /** OpenCL only: as for `clBuildProgram`, or a list of its words. */
  readonly buildOptions?: string | readonly string[] | undefined;
}

/** The options that only some languages take, and what messages call those. */
const LANGUAGE_OPTIONS = {
  stage: { glsl: 'GLSL' },
  defines: { glsl: 'GLSL', opencl: 'OpenCL' },
  includePaths: { glsl: 'GLSL', opencl: 'OpenCL' },
  buildOptions: { opencl: 'OpenCL' },
};
export const SOURCE_OPTION_NAMES = ['language', 'name', ...Object.keys(LANGUAGE_OPTIONS)];

const SPIRV_KINDS = ['Uint8Array', 'Uint32Array'];

/** Checks the options that are its own, and ignores any others. */
export async function readSource(source: unknown, options: SourceOptions & SettingOptions): Promise<Shader> {
  const { language = languageOf(source), name } = options;
  checkChoice('language', language, LANGUAGES);
  if (name !== undefined && typeof name !== 'string') throw invalidArgument("the option 'name'", 'a string', name);
  checkLanguageOptions(language, options);
  const loading = language === 'graph' || language === 'spirv' ? loadReader(language) : undefined;
  if (loading) await loading;
  if (language === 'graph') return readGraphShader(source, name);
  if (language === 'spirv') {
    if (ArrayBuffer.isView(source) && SPIRV_KINDS.includes(kindOf(source))) return readSpirvShader(source, name);
    throw invalidArgument('SPIR-V', 'a Uint8Array or a Uint32Array', source);
  }
  if (typeof source !== 'string') throw invalidArgument(`${language.toUpperCase()} source`, 'a string', source);
  if (language === 'opencl') return readOpenClShader(source, openClOptionsOf(options), name);
  return language === 'wgsl' ? readShader(source, { name }) : readGlslShader(source, glslOptionsOf(options), name);
}

function languageOf(source: unknown): Language {
  if (ArrayBuffer.isView(source) || kindOf(source) === 'ArrayBuffer') return 'spirv';
  return isGraph(source) ? 'graph' : 'wgsl';
}

function checkChoice(option: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) throw invalidArgument(`the option '${option}'`, `one of ${choices.join(', ')}`, value);
}

function checkLanguageOptions(language: Language, options: SourceOptions): void {
  for (const [option, owners] of Object.entries(LANGUAGE_OPTIONS)) {
    if (options[option as keyof SourceOptions] === undefined || language in owners) continue;
    const message = `the option '${option}' is for ${Object.values(owners).join(' and ')}, and the language is '${language}'`;
    throw new HeddleError('invalid-argument', message);
  }
}

function glslOptionsOf(options: SourceOptions): GlslOptions {
  const { stage = 'compute' } = options;
  checkChoice('stage', stage, STAGES);
  return { stage, ...preprocessorOptionsOf(options) };
}

function openClOptionsOf(options: SourceOptions & SettingOptions): OpenClOptions {
  const { buildOptions = [] } = options;
  if (typeof buildOptions !== 'string' && !isTextList(buildOptions))
    throw invalidArgument("the option 'buildOptions'", 'a string or a list of strings', buildOptions);
  return { buildOptions, cacheFolder: cacheFolder(resolveSettings(options)), ...preprocessorOptionsOf(options) };
}

function preprocessorOptionsOf({ defines = {}, includePaths = [] }: SourceOptions): Omit<GlslOptions, 'stage'> {
  checkRecord(defines, "the option 'defines'");
  if (!isTextList(includePaths)) throw invalidArgument("the option 'includePaths'", 'a list of folders', includePaths);
  const macros = Object.entries(defines).map(([name, value]) => [name, macroText(name, value)] as const);
  return { defines: new Map(macros), includePaths };
}

function isTextList(value: unknown): boolean {
  return Array.isArray(value) && value.every((text) => typeof text === 'string' && !text.includes('\0'));
}

/** A line break, or a backslash that joins lines, would let a value reach beyond its own `#define`. */
function macroText(name: string, value: unknown): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) throw invalidArgument("a define's name", 'an identifier', name);
  if (typeof value === 'boolean' || (typeof value === 'number' && Number.isFinite(value))) return `${Number(value)}`;
  if (typeof value === 'string' && !/[\r\n\0]|\\$/.test(value)) return value;
  throw invalidArgument(`the define '${name}'`, 'a finite number, a boolean or one line of text', value);
}
