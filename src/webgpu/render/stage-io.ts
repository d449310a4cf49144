/** What enters and leaves a stage by location, and how a vertex stage's outputs must suit a fragment stage's inputs. */
import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import type { TexelFormat } from '../../ir/textures.ts';
import type { ScalarFamily, ScalarType, Type, VectorType } from '../../ir/types.ts';
import { partCount, partType, scalarOf, typeName } from '../../ir/types.ts';
import { refuse } from '../errors.ts';
import type { LimitName, Limits } from '../limits.ts';
import { checkLimit } from '../limits.ts';

/** A variable's part in one location. Only in SPIR-V can a variable take several. */
export interface Row {
  readonly variable: StageVariable;
  readonly location: number;
  readonly type: ScalarType | VectorType;
}

/** Together these take up one of a fragment stage's input variables, as in the CTS. The specification counts each. */
const COUNTED_BUILTINS = ['front_facing', 'sample_index', 'sample_mask', 'primitive_index'];

/** The rows of the variables, whose locations must be under the limit. */
export function rowsOf(variables: readonly StageVariable[], limits: Limits, limit: LimitName): Row[] {
  const rows: Row[] = [];
  for (const variable of variables) {
    let { location } = variable;
    if (location === undefined) continue;
    for (const type of leavesOf(variable.type)) {
      checkLimit(limits, limit, `the number of locations that '${variable.name}' needs`, location + 1);
      if (scalarOf(type).bits === 64) refuse(`'${variable.name}' has 64-bit components, which WebGPU does not have`);
      rows.push({ variable, location: location++, type });
    }
  }
  return rows;
}

function* leavesOf(type: Type): Generator<Row['type']> {
  if (type.kind === 'scalar' || type.kind === 'vector') yield type;
  else for (let index = 0; index < partCount(type); index++) yield* leavesOf(partType(type, index));
}

export function describeRow({ variable, location, type }: Row): string {
  return `'${variable.name}', the ${typeName(type)} at @location(${location})`;
}

export function hasBuiltin(variables: readonly StageVariable[], name: string): boolean {
  return variables.some(({ builtin }) => builtin === name);
}

function countLocations(rows: readonly Row[]): number {
  return new Set(rows.map(({ location }) => location)).size;
}

/** Gives the outputs that have locations. */
export function checkVertexOutputs(limits: Limits, { outputs }: EntryPoint, topology: GPUPrimitiveTopology): Row[] {
  const rows = rowsOf(outputs, limits, 'maxInterStageShaderVariables');
  const distances = outputs.find(({ builtin }) => builtin === 'clip_distances');
  const forDistances = distances ? Math.ceil(partCount(distances.type) / 4) : 0;
  const forPoints = topology === 'point-list' ? 1 : 0;
  const reach = Math.max(0, ...rows.map(({ location }) => location + 1));
  const needed = Math.max(reach, countLocations(rows) + forPoints) + forDistances;
  checkLimit(limits, 'maxInterStageShaderVariables', "the room that the vertex stage's outputs need", needed);
  return rows;
}

/** `agreeOnInterpolation` is WGSL's rule. In SPIR-V only the fragment stage's word counts. */
export function checkFragmentInputs(
  limits: Limits,
  { inputs }: EntryPoint,
  outputs: readonly Row[],
  agreeOnInterpolation: boolean,
): void {
  const rows = rowsOf(inputs, limits, 'maxInterStageShaderVariables');
  for (const input of rows) {
    const output = outputs.find((candidate) => placeOf(candidate) === placeOf(input));
    if (output?.type !== input.type) {
      const given = output ? describeRow(output) : 'nothing there';
      refuse(`the fragment stage takes ${describeRow(input)}, but the vertex stage gives ${given}`);
    }
    const [taken, given] = [interpolationOf(input), interpolationOf(output)];
    if (agreeOnInterpolation && taken !== given)
      refuse(`${describeRow(input)}, has @interpolate(${taken}), but the vertex stage has @interpolate(${given})`);
  }
  const needed = countLocations(rows) + (COUNTED_BUILTINS.some((name) => hasBuiltin(inputs, name)) ? 1 : 0);
  checkLimit(limits, 'maxInterStageShaderVariables', "the room that the fragment stage's inputs need", needed);
}

function placeOf({ location, variable }: Row): number {
  return 4 * location + (variable.component ?? 0);
}

function interpolationOf({ variable: { interpolation } }: Row): string {
  const type = interpolation?.type ?? 'perspective';
  return `${type}, ${interpolation?.sampling ?? (type === 'flat' ? 'first' : 'center')}`;
}

/** The kind of scalar that a shader sees of an attribute or gives to a target. */
export function familyOf({ encoding }: TexelFormat): ScalarFamily {
  return encoding === 'uint' ? 'unsigned' : encoding === 'sint' ? 'signed' : 'float';
}
