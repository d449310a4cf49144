import { HeddleError } from '../base/diagnostics.ts';
import type { EntryPointReport, ExplainSettings } from '../compiler/explain.ts';
import { explainPipeline } from '../compiler/explain.ts';
import { createPipeline, findComputeEntryPoint, resizeModule } from '../compiler/shader.ts';
import { writeBits } from '../ir/bits.ts';
import type { Layout } from '../ir/layout.ts';
import { roundUp } from '../ir/layout.ts';
import type { Module } from '../ir/module.ts';
import type { Variable } from '../ir/values.ts';
import { resolveSettings, SETTING_NAMES } from '../runtime/index.ts';
import { checkArrayKind, visitGivenScalars } from '../values/index.ts';
import { checkOptions, checkRecord, invalidArgument } from './arguments.ts';
import type { Bindings } from './bindings.ts';
import { keysOf } from './bindings.ts';
import type { CompileOptions } from './program.ts';
import type { ShaderSource } from './sources.ts';
import { readSource, SOURCE_OPTION_NAMES } from './sources.ts';

export type { AccessReport, EntryPointReport, InductionVariableReport, LoopReport } from '../compiler/explain.ts';

export interface ExplainOptions extends CompileOptions {
  /** By default, every compute entry point. */
  readonly entry?: string | undefined;
  /** Values of uniform buffers, as for `run`. A struct may leave members out. */
  readonly uniforms?: Bindings | undefined;
}

export interface Explanation {
  readonly entryPoints: EntryPointReport[];
}

/** A binding's words by their byte offsets, where they were given. */
type GivenWords = (offset: number) => number | undefined;

/** Reports a shader's loops, the uniforms that it would be specialised on, and how its accesses lie in memory. */
export async function explain(source: ShaderSource, options: ExplainOptions = {}): Promise<Explanation> {
  checkOptions(options, 'explain', [...SOURCE_OPTION_NAMES, 'constants', 'entry', 'uniforms', ...SETTING_NAMES]);
  return explainModule((await readSource(source, options)).module, options);
}

export function explainModule(declared: Module, options: ExplainOptions): Explanation {
  const { entry, constants = {}, uniforms = {} } = options;
  if (entry !== undefined && typeof entry !== 'string') throw invalidArgument("the option 'entry'", 'a string', entry);
  for (const [option, value] of Object.entries({ constants, uniforms })) checkRecord(value, `the option '${option}'`);
  const { specialize } = resolveSettings(options);
  const module = resizeModule(declared, constants);
  const given = readUniforms(module, uniforms);
  const all = module.entryPoints.filter(({ stage }) => stage === 'compute');
  const entryPoints = entry === undefined && all.length > 0 ? all : [findComputeEntryPoint(module, entry)];
  return {
    entryPoints: entryPoints.map((entryPoint) => {
      const pipeline = createPipeline(module, entryPoint, constants);
      const uniform: ExplainSettings['uniform'] = (read) =>
        read.kind === 'word' ? given.get(pipeline.bindings[read.slot])?.(read.offset) : undefined;
      return explainPipeline(pipeline, { specialize, uniform });
    }),
  };
}

function readUniforms(module: Module, uniforms: Bindings): Map<Variable, GivenWords> {
  const variables = module.variables.filter(({ type }) => type.kind === 'pointer' && type.space === 'uniform');
  const given = new Map<Variable, GivenWords>();
  for (const [key, value] of Object.entries(uniforms)) {
    const matching = variables.filter((variable) => keysOf(variable).includes(key));
    if (matching.length === 0) {
      const known = variables.map(({ name }) => `'${name}'`).join(', ') || 'none';
      throw new HeddleError('invalid-binding', `the shader has no uniform buffer '${key}'; it has ${known}`);
    }
    for (const variable of matching) {
      const { name, type } = variable;
      if (value !== undefined && type.kind === 'pointer') given.set(variable, wordsOf(name, type.layout, value));
    }
  }
  return given;
}

function wordsOf(name: string, layout: Layout, value: unknown): GivenWords {
  if (ArrayBuffer.isView(value)) {
    checkArrayKind(layout, value, name);
    const view = new DataView(value.buffer, value.byteOffset, value.byteLength);
    return (offset) => (offset + 4 <= view.byteLength ? view.getUint32(offset, true) : undefined);
  }
  const view = new DataView(new ArrayBuffer(roundUp(layout.size, 4)));
  const known = new Set<number>();
  visitGivenScalars(layout, value, name, (offset, type, bits) => {
    writeBits(view, offset, type, bits);
    known.add(offset & ~3);
  });
  return (offset) => (known.has(offset) ? view.getUint32(offset, true) : undefined);
}
