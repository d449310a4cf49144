import { withUsualStates } from '../compiler/bound-states.ts';
import type { EntryPointReport, ExplainSettings } from '../compiler/explain.ts';
import { explainPipeline } from '../compiler/explain.ts';
import { createPipeline, findComputeEntryPoint, resizeModule } from '../compiler/shader.ts';
import type { Module } from '../ir/module.ts';
import { resolveSettings, SETTING_NAMES } from '../runtime/index.ts';
import { checkOptional, checkOptions, checkRecord } from './arguments.ts';
import type { Bindings } from './bindings.ts';
import type { CompileOptions } from './program.ts';
import type { ShaderSource } from './sources.ts';
import { readSource, SOURCE_OPTION_NAMES } from './sources.ts';
import { readUniforms } from './uniforms.ts';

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

/** Reports a shader's loops, the uniforms that it would be specialised on, and how its accesses lie in memory. */
export async function explain(source: ShaderSource, options: ExplainOptions = {}): Promise<Explanation> {
  checkOptions(options, 'explain', [...SOURCE_OPTION_NAMES, 'constants', 'entry', 'uniforms', ...SETTING_NAMES]);
  return explainModule((await readSource(source, options)).module, options);
}

export function explainModule(declared: Module, options: ExplainOptions): Explanation {
  const { entry, constants = {}, uniforms = {} } = options;
  checkOptional(entry, "the option 'entry'", 'string');
  for (const [option, value] of Object.entries({ constants, uniforms })) checkRecord(value, `the option '${option}'`);
  const { specialize } = resolveSettings(options);
  const module = resizeModule(declared, constants);
  const given = readUniforms(module, uniforms);
  const all = module.entryPoints.filter(({ stage }) => stage === 'compute');
  const entryPoints = entry === undefined && all.length > 0 ? all : [findComputeEntryPoint(module, entry)];
  return {
    entryPoints: entryPoints.map((entryPoint) => {
      const pipeline = withUsualStates(createPipeline(module, entryPoint, constants));
      const uniform: ExplainSettings['uniform'] = (read) => {
        if (read.kind !== 'word') return undefined;
        const values = given.get(pipeline.bindings[read.slot]);
        return values?.has(read.offset, 4) ? values.view.getUint32(read.offset, true) : undefined;
      };
      return explainPipeline(pipeline, { specialize, uniform });
    }),
  };
}
