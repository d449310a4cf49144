/** Entry points: their inputs, their outputs and their execution modes. */
import { errorAt } from '../../base/diagnostics.ts';
import type { EntryPoint, Stage, StageVariable } from '../../ir/module.ts';
import { INTEGER, isOf } from '../../ir/ops/definition.ts';
import { u32, vector } from '../../ir/types.ts';
import { numberOf } from '../../readers/spirv/grammar.ts';
import { BUILTINS } from '../../readers/spirv/stage-variables.ts';
import type { Assembly } from './assembly.ts';
import { withString } from './assembly.ts';
import type { Globals, Place } from './globals.ts';
import { convert } from './instructions/arithmetic.ts';
import { ConstantEmitter } from './overrides.ts';
import { allowNarrowScalars, declareVariable } from './variables.ts';

type Direction = 'Input' | 'Output';

const MODELS: Readonly<Record<Stage, string>> = { compute: 'GLCompute', vertex: 'Vertex', fragment: 'Fragment' };
const DEPTH_MODES = { greater: 'DepthGreater', less: 'DepthLess', unchanged: 'DepthUnchanged' };

/** Of the two that are `position`, the later one, `FragCoord`, is kept. */
const BUILTIN_NAMES = new Map(Object.entries(BUILTINS).map(([name, entry]) => [entry?.[0], name]));

const BUILTIN_CAPABILITIES: readonly (readonly [RegExp, string])[] = [
  [/Subgroup/, 'GroupNonUniform'],
  [/^(Base|Draw)/, 'DrawParameters'],
  [/^Sample(Id|Position)/, 'SampleRateShading'],
  [/^Primitive/, 'Geometry'],
  [/^Clip/, 'ClipDistance'],
  [/^Cull/, 'CullDistance'],
];

function decorateBuiltin(assembly: Assembly, id: number, builtin: string, { stage, span }: EntryPoint): void {
  const name = builtin === 'position' && stage === 'vertex' ? 'Position' : BUILTIN_NAMES.get(builtin);
  if (!name) throw errorAt('unsupported', `SPIR-V has no builtin '${builtin}'`, span);
  assembly.decorate(id, 'BuiltIn', numberOf('BuiltIn', name));
  for (const [names, capability] of BUILTIN_CAPABILITIES) if (names.test(name)) assembly.require(capability);
}

function decorateInterpolation(
  assembly: Assembly,
  id: number,
  { type, sampling }: NonNullable<StageVariable['interpolation']>,
): void {
  if (type !== 'perspective') assembly.decorate(id, type === 'flat' ? 'Flat' : 'NoPerspective');
  if (sampling === 'centroid') assembly.decorate(id, 'Centroid');
  if (sampling !== 'sample') return;
  assembly.decorate(id, 'Sample');
  assembly.require('SampleRateShading');
}

function decorateStageVariable(
  assembly: Assembly,
  id: number,
  variable: StageVariable,
  direction: Direction,
  entryPoint: EntryPoint,
): void {
  const { type, builtin, location, component, blendSource, interpolation, invariant } = variable;
  const isInterpolated =
    (entryPoint.stage === 'fragment') === (direction === 'Input') && entryPoint.stage !== 'compute';
  if (builtin) decorateBuiltin(assembly, id, builtin, entryPoint);
  if (location !== undefined) assembly.decorate(id, 'Location', location);
  if (component !== undefined) assembly.decorate(id, 'Component', component);
  if (blendSource !== undefined) assembly.decorate(id, 'Index', blendSource);
  if (invariant && direction === 'Output') assembly.decorate(id, 'Invariant');
  if (!isInterpolated) return;
  if (interpolation) decorateInterpolation(assembly, id, interpolation);
  else if (isOf(type, INTEGER)) assembly.decorate(id, 'Flat');
}

function declareStageVariable(
  globals: Globals,
  variable: StageVariable,
  storage: Direction,
  entryPoint: EntryPoint,
): void {
  const { assembly, constants, types, stageVariables } = globals;
  if (stageVariables.has(variable)) return;
  // WGSL's mask is the first word of SPIR-V's.
  const isWrapped = variable.builtin === 'sample_mask' && variable.type.kind === 'scalar';
  const type = types.of(variable.type);
  const base = declareVariable(globals, storage, isWrapped ? types.array(type, 1) : type, variable.name);
  allowNarrowScalars(globals, storage, variable.type);
  decorateStageVariable(assembly, base, variable, storage, entryPoint);
  stageVariables.set(variable, { storage, base, indices: isWrapped ? [constants.word(0)] : [] });
}

export function declareInterface(globals: Globals, entryPoint: EntryPoint): void {
  for (const input of entryPoint.inputs) declareStageVariable(globals, input, 'Input', entryPoint);
  for (const output of entryPoint.outputs) declareStageVariable(globals, output, 'Output', entryPoint);
}

/** This constant holds for every entry point of the module, in place of its `LocalSize`. */
function specialiseWorkgroupSize(globals: Globals, { workgroupSize }: EntryPoint): void {
  const emitter = new ConstantEmitter(globals);
  const parts = workgroupSize.map((size) =>
    size.kind === 'constant' ? globals.constants.word(size.value) : convert(emitter, size, u32),
  );
  const id = emitter.emit('CompositeConstruct', vector(u32, 3), parts);
  globals.assembly.decorate(id, 'BuiltIn', numberOf('BuiltIn', 'WorkgroupSize'));
}

/** Once its function is written. */
export function declareEntryPoint(globals: Globals, entryPoint: EntryPoint): void {
  const { assembly, functions, stageVariables } = globals;
  const { stage, name, inputs, outputs, workgroupSize, earlyFragmentTests, depthPromise } = entryPoint;
  const id = functions.get(entryPoint.func) as number;
  const listed = [...inputs, ...outputs].map((variable) => (stageVariables.get(variable) as Place).base);
  assembly.entryPoints.add('EntryPoint', [
    ...withString([numberOf('ExecutionModel', MODELS[stage]), id], name),
    ...listed,
  ]);
  const setMode = (mode: string, ...operands: number[]) =>
    assembly.modes.add('ExecutionMode', [id, numberOf('ExecutionMode', mode), ...operands]);
  if (stage === 'compute')
    setMode('LocalSize', ...workgroupSize.map((size) => (size.kind === 'constant' ? size.value : 1)));
  if (workgroupSize.some((size) => size.kind === 'override')) specialiseWorkgroupSize(globals, entryPoint);
  if (stage === 'fragment') setMode('OriginUpperLeft');
  if (earlyFragmentTests) setMode('EarlyFragmentTests');
  if (outputs.some(({ builtin }) => builtin === 'frag_depth')) setMode('DepthReplacing');
  if (depthPromise) setMode(DEPTH_MODES[depthPromise]);
}
