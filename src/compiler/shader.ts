/** Source text to a module, and a module's entry point to something that can be compiled. */
import type { Diagnostic } from '../base/diagnostics.ts';
import { errorAt, HeddleError } from '../base/diagnostics.ts';
import { Source } from '../base/source.ts';
import { roundUp } from '../ir/layout.ts';
import type { EntryPoint, Module, Stage, Triple } from '../ir/module.ts';
import { boundAs } from '../ir/module.ts';
import { scalarOf } from '../ir/types.ts';
import type { Printing } from '../ir/printing.ts';
import { findPrinting } from '../ir/printing.ts';
import type { Literal, Override, Variable } from '../ir/values.ts';
import { Constant, constant } from '../ir/values.ts';
import type { Frame } from '../passes/lower/frame.ts';
import type { BoundHandle } from '../passes/lower/handles.ts';
import { readWgsl } from '../readers/wgsl/index.ts';
import { recordOrigin, recordTwinOrigin } from './origins.ts';
import type { OverrideValues } from './overrides.ts';
import { givenOverrides } from './overrides.ts';
import { listNames } from './wording.ts';

export { WGSL_LANGUAGE_FEATURES } from '../readers/wgsl/index.ts';

export interface Shader {
  readonly module: Module;
  readonly warnings: readonly Diagnostic[];
}

export interface ReadOptions {
  /** What diagnostics call the source. */
  readonly name?: string | undefined;
  /** The extensions that the source may enable, by WGSL's names. By default, all. */
  readonly features?: ReadonlySet<string> | undefined;
}

export function readShader(text: string, { name = 'shader', features }: ReadOptions = {}): Shader {
  const shader = readWgsl(new Source(name, text), { features });
  recordOrigin(shader.module, 'wgsl', text);
  return shader;
}

/** An entry point with its overrides resolved. Making one finds every pipeline-creation error, and compiles nothing. */
export interface Pipeline {
  readonly module: Module;
  readonly entryPoint: EntryPoint;
  readonly overrides: ReadonlyMap<Override, Literal>;
  readonly workgroupSize: Triple;
  /** As WebGPU counts them against its limit. */
  readonly workgroupBytes: number;
  /** The buffers, textures and samplers that it uses. A binding's slot is its index here. */
  readonly bindings: readonly Variable[];
  /** Present if it prints or asserts. The runtime then binds one more buffer, after all others. */
  readonly printing?: Printing | undefined;
  /** Set by `withStates`, without which textures and samplers cannot be compiled: what is bound, and that as text. */
  readonly handles?: ReadonlyMap<Variable, readonly BoundHandle[]> | undefined;
  readonly boundStates?: string | undefined;
  /** For a vertex or fragment shader: the kernel round it. */
  readonly frame?: Frame | undefined;
}

/** The module with the array lengths that `constants` give it. Its entry points and functions keep their order. */
export function resizeModule(module: Module, constants: OverrideValues): Module {
  const given = givenOverrides(module, constants);
  const twin = module.resize?.(given);
  if (!twin) return module;
  recordTwinOrigin(twin, module, module.overrides.map((override) => given.get(override)?.bits).join());
  return twin;
}

export function createPipeline(module: Module, entryPoint: EntryPoint, constants: OverrideValues = {}): Pipeline {
  const twin = module.resize ? resizeModule(module, constants) : module;
  if (twin !== module) return createPipeline(twin, twin.entryPoints[module.entryPoints.indexOf(entryPoint)], constants);
  return resolvePipeline(module, entryPoint, givenOverrides(module, constants));
}

/** The pipeline with new values for overrides that only its entry point has, such as an OpenCL kernel's local size. */
export function withOverrides({ module, entryPoint, overrides }: Pipeline, values: Map<Override, number>): Pipeline {
  const given = new Map<Override, Constant>();
  for (const [override, value] of overrides)
    if (override.declaration && value instanceof Constant) given.set(override, value);
  for (const [override, value] of values) given.set(override, constant(scalarOf(override.type), value));
  return resolvePipeline(module, entryPoint, given);
}

function resolvePipeline(module: Module, entryPoint: EntryPoint, given: ReadonlyMap<Override, Constant>): Pipeline {
  const overrides = module.resolveOverrides(entryPoint, given);
  const whole = (value: Constant | Override): number => {
    const resolved = value.kind === 'override' ? overrides.get(value) : value;
    if (resolved instanceof Constant && resolved.value >= 1) return resolved.value;
    throw errorAt('invalid-constant', 'a workgroup size or an array length must be at least 1', entryPoint.span);
  };
  const [x = 1, y = 1, z = 1] = entryPoint.workgroupSize.map(whole);
  let workgroupBytes = 0;
  for (const { type } of entryPoint.variables) {
    if (type.kind !== 'pointer' || type.space !== 'workgroup') continue;
    const count = type.layout.type.kind === 'array' ? type.layout.type.count : undefined;
    workgroupBytes += roundUp(type.layout.size * (typeof count === 'object' ? whole(count) : 1), 16);
  }
  const bindings = entryPoint.variables
    .filter((variable) => variable.bindingPoint)
    .map((variable) => boundAs(variable, entryPoint, overrides));
  const printing = findPrinting(module, entryPoint.func, entryPoint.stage);
  return { module, entryPoint, overrides, workgroupSize: [x, y, z], workgroupBytes, bindings, printing };
}

export function findComputeEntryPoint(module: Module, name?: string): EntryPoint {
  return findEntryPoint(module, 'compute', name);
}

/** The stage's entry point of that name, or the only one. */
export function findEntryPoint(module: Module, stage: Stage, name?: string): EntryPoint {
  const candidates = module.entryPoints.filter((entryPoint) => entryPoint.stage === stage);
  const found = name === undefined ? candidates : candidates.filter((entryPoint) => entryPoint.name === name);
  if (found.length === 1) return found[0];
  if (candidates.length === 0) throw new HeddleError('invalid-argument', `the shader has no ${stage} entry point`);
  const problem = name === undefined ? 'name the entry point to run' : `there is no ${stage} entry point '${name}'`;
  throw new HeddleError('invalid-argument', `${problem}; the shader has ${listNames(candidates)}`);
}

/** `purpose` ends the sentence "OpenCL cannot …". */
export function openClRefusal(purpose: string): HeddleError {
  return new HeddleError('unsupported', `OpenCL cannot ${purpose}: its pointers are physical`);
}

/** Refuses what has a meaning only on the CPU. */
export function checkPortable({ addressType, cpuOnly }: Module, purpose: string): void {
  if (addressType) throw openClRefusal(purpose);
  if (cpuOnly) throw errorAt('unsupported', `${cpuOnly.what} cannot ${purpose}`, cpuOnly.span);
}
