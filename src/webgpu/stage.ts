/** One stage of a pipeline: a module, an entry point and the values of overrides. */
import { checkCompilable } from '../compiler/kernel-compiler.ts';
import type { Pipeline } from '../compiler/shader.ts';
import { createPipeline } from '../compiler/shader.ts';
import { listNames } from '../compiler/wording.ts';
import type { EntryPoint, Module, Stage } from '../ir/module.ts';
import { isInteger } from '../ir/types.ts';
import type { Device } from './device.ts';
import { refuse } from './errors.ts';
import type { Invalid } from './objects.ts';
import { toInner, usable } from './objects.ts';
import { pipelineKey } from './pipeline.ts';
import type { Program, ShaderModule } from './shader-module.ts';
import { GPUShaderModule } from './shader-module.ts';
import { optional, required, toDictionary, toDouble, toEntries, toText } from './webidl.ts';

export interface StageDescriptor {
  readonly module: ShaderModule | Invalid;
  readonly entryPoint: string | undefined;
  readonly constants: readonly (readonly [string, number])[];
}

export function toStageDescriptor(value: unknown, name: string): StageDescriptor {
  const { module, entryPoint, constants } = toDictionary(required(value, name), name);
  return {
    constants: toEntries(constants, 'constants').map(([key, number]) => [key, toDouble(number, `constants.${key}`)]),
    entryPoint: optional(entryPoint, 'entryPoint', toText),
    module: toInner(module, 'module', GPUShaderModule),
  };
}

export interface ResolvedStage {
  readonly program: Program;
  readonly pipeline: Pipeline;
  /** Equal for stages of the same source, entry point and values. */
  readonly key: string;
}

export function resolveStage(device: Device, stage: Stage, descriptor: StageDescriptor): ResolvedStage {
  const shader = usable(descriptor.module, device);
  const { program } = shader;
  const entryPoint = findEntryPoint(shader, stage, descriptor.entryPoint);
  const constants = toOverrideValues(program.module, descriptor.constants);
  const key = pipelineKey(program.id, stage, entryPoint.name, constants);
  const pipeline = program.stages.get(key, () => {
    const created = createPipeline(program.module, entryPoint, constants);
    // Code is made at the first submit, when a refusal could only lose the device.
    checkCompilable(created);
    return created;
  });
  if (pipeline.printing?.has('assertion')) device.expectAssertions();
  return { program, pipeline, key };
}

function findEntryPoint(shader: ShaderModule, stage: Stage, name: string | undefined): EntryPoint {
  const candidates = shader.program.module.entryPoints.filter((entryPoint) => entryPoint.stage === stage);
  const found = candidates.filter((entryPoint) => name === undefined || entryPoint.name === name);
  if (found.length === 1) return found[0];
  const names = listNames(candidates);
  const problem = name === undefined ? 'entryPoint must be given' : `there is no entry point '${name}'`;
  refuse(`${problem}; for the ${stage} stage, ${shader.name} has ${names}`);
}

/** WebGPU is stricter than the compiler about keys, since an id replaces the name, and laxer about fractions. */
function toOverrideValues(module: Module, constants: StageDescriptor['constants']): Record<string, number> {
  if (constants.length === 0) return {};
  const byKey = new Map(module.overrides.map((override) => [`${override.declaration?.id ?? override.name}`, override]));
  const known = () => [...byKey.keys()].map((key) => `'${key}'`).join(', ') || 'none';
  return Object.fromEntries(
    constants.map(([key, value]) => {
      const { type } = byKey.get(key) ?? refuse(`no override has the key '${key}'; the shader has ${known()}`);
      return [key, isInteger(type) ? Math.trunc(value) : value];
    }),
  );
}
