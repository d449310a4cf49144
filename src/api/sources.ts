/** From what a caller gives as a source, in any language, to a shader. */
import { HeddleError } from '../base/diagnostics.ts';
import type { Shader } from '../compiler/shader.ts';
import { readShader } from '../compiler/shader.ts';
import type { Stage } from '../ir/module.ts';
import { checkRecord, invalidArgument } from './arguments.ts';

export type Language = 'wgsl' | 'glsl' | 'spirv' | 'graph' | 'opencl';

/** Text, the bytes or words of SPIR-V, or a graph. */
export type ShaderSource = string | Uint8Array | Uint32Array | object;

export interface SourceOptions {
  /** By default `wgsl` for a string, `spirv` for bytes and `graph` for an object. */
  readonly language?: Language | undefined;
  /** What diagnostics call the source, such as its file's name. */
  readonly name?: string | undefined;
  /** GLSL only. By default `compute`. */
  readonly stage?: Stage | undefined;
  /** GLSL only: macros, by name. */
  readonly defines?: Readonly<Record<string, string | number | boolean>> | undefined;
  /** GLSL only: the folders in which `#include` looks, in order. */
  readonly includePaths?: readonly string[] | undefined;
}

export const SOURCE_OPTION_NAMES = ['language', 'name', 'stage', 'defines', 'includePaths'];

/** Checks the options that are its own, and ignores any others. */
export function readSource(source: unknown, options: SourceOptions): Promise<Shader> {
  return new Promise((resolve) => {
    checkRecord(options, 'the options');
    const { language = 'wgsl', name }: SourceOptions = options;
    if (name !== undefined && typeof name !== 'string') throw invalidArgument("the option 'name'", 'a string', name);
    if (language !== 'wgsl') throw new HeddleError('unsupported', `the language '${language}' is not supported`);
    if (typeof source !== 'string') throw invalidArgument('WGSL source', 'a string', source);
    resolve(readShader(source, { name }));
  });
}
