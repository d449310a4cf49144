/** A source in each language to a module, with its origin recorded. */
import { checkSourceLength } from '../base/limits.ts';
import { Source } from '../base/source.ts';
import type { OpenClOptions } from '../host/clang/index.ts';
import { compileOpenCl } from '../host/clang/index.ts';
import type { GlslOptions } from '../host/glslang.ts';
import { compileGlsl } from '../host/glslang.ts';
import type { Module } from '../ir/module.ts';
import { readerOf } from '../readers/optional.ts';
import { recordOrigin, spellData } from './origins.ts';
import type { Shader } from './shader.ts';

export { isGraph } from '../readers/graph/recognise.ts';
export { loadReader } from '../readers/optional.ts';

export function readSpirvShader(code: ArrayBufferView, name = 'shader'): Shader {
  // A detached buffer counts as empty, but cannot be viewed.
  const isEmpty = code.buffer.byteLength === 0;
  // A copy, because the caller may change its own before the code is cached under it.
  const bytes = isEmpty ? new Uint8Array() : new Uint8Array(code.buffer, code.byteOffset, code.byteLength).slice();
  const shader = readerOf('spirv')(bytes, { name });
  recordOrigin(shader.module, 'spirv', bytes);
  return shader;
}

/** Its origin is the SPIR-V, which has the includes and the defines in it. */
export async function readGlslShader(text: string, options: GlslOptions, name = 'shader'): Promise<Shader> {
  const { bytes, warnings, sources, hasMain } = await compileGlsl(sourceOf(name, text), options);
  const read = readerOf('spirv')(bytes, { name, sources });
  const module = hasMain ? read.module : withoutEntryPoint(read.module);
  recordOrigin(module, 'spirv', bytes);
  return { module, warnings: [...warnings, ...read.warnings] };
}

export async function readOpenClShader(text: string, options: OpenClOptions, name = 'shader'): Promise<Shader> {
  const { bytes, warnings, sources, relaxed } = await compileOpenCl(sourceOf(name, text), options);
  const read = readerOf('spirv')(bytes, { name, sources, relaxedMath: relaxed });
  recordOrigin(read.module, relaxed ? 'relaxed spirv' : 'spirv', bytes);
  return { module: read.module, warnings: [...warnings, ...read.warnings] };
}

function sourceOf(name: string, text: string): Source {
  const source = new Source(name, text);
  checkSourceLength(source);
  return source;
}

function withoutEntryPoint(module: Module): Module {
  const [{ func: main }] = module.entryPoints;
  const library = { ...module, functions: module.functions.filter((func) => func !== main), entryPoints: [] };
  if (!module.resize) return library;
  return { ...library, resize: (given) => withoutEntryPoint(module.resize?.(given) ?? module) };
}

export function readGraphShader(graph: unknown, name?: string): Shader {
  const shader = readerOf('graph')(graph, name);
  const input = spellData(graph);
  if (input !== undefined) recordOrigin(shader.module, 'graph', input);
  return shader;
}
