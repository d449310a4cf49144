/** The inputs and outputs of entry points. */

import type { Span } from '../../../base/source.ts';
import type { Stage } from '../../../ir/module.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import type { StageIo, UserFunction } from '../tree.ts';
import { F32, isInteger, isNumericScalarOrVector, leafOf, type StructType, type Type, VOID } from '../types.ts';
import { type AttributeName, type Attributes, integerArgument } from './attributes.ts';
import type { Context } from './context.ts';

export const IO_ATTRIBUTES: readonly AttributeName[] = ['builtin', 'location', 'interpolate', 'invariant'];

type Direction = 'input' | 'output';

interface BuiltinValue {
  readonly type: string;
  readonly uses: readonly `${Stage} ${Direction}`[];
  readonly extension?: string;
}

const CLIP_DISTANCES_TYPE = 'array<f32, N> with N at most 8';

const BUILTIN_VALUES: Record<string, BuiltinValue> = {
  vertex_index: { type: 'u32', uses: ['vertex input'] },
  instance_index: { type: 'u32', uses: ['vertex input'] },
  clip_distances: { type: CLIP_DISTANCES_TYPE, uses: ['vertex output'], extension: 'clip_distances' },
  position: { type: 'vec4<f32>', uses: ['vertex output', 'fragment input'] },
  front_facing: { type: 'bool', uses: ['fragment input'] },
  frag_depth: { type: 'f32', uses: ['fragment output'] },
  primitive_index: { type: 'u32', uses: ['fragment input'], extension: 'primitive_index' },
  sample_index: { type: 'u32', uses: ['fragment input'] },
  sample_mask: { type: 'u32', uses: ['fragment input', 'fragment output'] },
  local_invocation_id: { type: 'vec3<u32>', uses: ['compute input'] },
  local_invocation_index: { type: 'u32', uses: ['compute input'] },
  global_invocation_id: { type: 'vec3<u32>', uses: ['compute input'] },
  workgroup_id: { type: 'vec3<u32>', uses: ['compute input'] },
  num_workgroups: { type: 'vec3<u32>', uses: ['compute input'] },
  subgroup_invocation_id: { type: 'u32', uses: ['compute input', 'fragment input'], extension: 'subgroups' },
  subgroup_size: { type: 'u32', uses: ['compute input', 'fragment input'], extension: 'subgroups' },
};

function hasBuiltinType(type: Type, wanted: string): boolean {
  if (wanted !== CLIP_DISTANCES_TYPE) return type.kind !== 'struct' && type.name === wanted;
  return type.kind === 'array' && type.element === F32 && typeof type.count === 'number' && type.count <= 8;
}

function checkBuiltinValue(context: Context, { words: [word] }: ast.Attribute, type: Type): string {
  const name = word.text;
  if (!Object.hasOwn(BUILTIN_VALUES, name)) fail(`there is no built-in value '${name}'`, word);
  const { type: wanted, extension } = BUILTIN_VALUES[name];
  if (extension) context.requireExtension(extension, `'${name}'`, word);
  if (!hasBuiltinType(type, wanted)) fail(`the type of '${name}' is ${wanted}, not '${type.name}'`, word);
  return name;
}

function checkInterpolation({ words }: ast.Attribute): StageIo['interpolation'] {
  const [{ text: type }] = words;
  const sampling = words.at(1)?.text;
  if (!['perspective', 'linear', 'flat'].includes(type)) fail('expected perspective, linear or flat', words[0]);
  const allowed = type === 'flat' ? ['first', 'either'] : ['center', 'centroid', 'sample'];
  if (sampling && !allowed.includes(sampling))
    fail(`the sampling of '${type}' is one of ${allowed.join(', ')}`, words[1]);
  return { type, sampling };
}

/** The rules that hold in every stage, and even in a structure that no entry point uses. */
export function checkStageIo(context: Context, attributes: Attributes, type: Type): StageIo | undefined {
  const { builtin, location, interpolate, invariant, blend_src: blendSource } = attributes;
  if (builtin && location) fail("'@location' and '@builtin' exclude each other", location.span);
  const needsLocation = interpolate ?? blendSource;
  if (needsLocation && !location) fail(`'@${needsLocation.name}' needs '@location'`, needsLocation.span);
  if (invariant && builtin?.words[0].text !== 'position')
    fail("'@invariant' needs '@builtin(position)'", invariant.span);
  if (builtin) return { builtin: checkBuiltinValue(context, builtin, type), invariant: invariant !== undefined };
  if (!location) return undefined;
  if (!isNumericScalarOrVector(type))
    fail(`'@location' needs a numeric scalar or vector, not '${type.name}'`, location.span);
  if (blendSource) context.requireExtension('dual_source_blending', "'@blend_src'", blendSource.span);
  return {
    location: integerArgument(context, location, 0),
    blendSource: blendSource && integerArgument(context, blendSource, 0, 1),
    interpolation: interpolate && checkInterpolation(interpolate),
  };
}

/** A parameter, a return type or a member. */
interface Datum {
  readonly type: Type;
  readonly io?: StageIo;
  readonly span?: Span;
}

function checkDistinct(data: readonly Datum[], fallback: Span): void {
  const seen = new Set<string>();
  for (const { io, span = fallback } of data) {
    if (!io) continue;
    const blend = io.blendSource === undefined ? '' : ` @blend_src(${io.blendSource})`;
    const key = io.builtin ? `@builtin(${io.builtin})` : `@location(${io.location})${blend}`;
    if (seen.has(key)) fail(`'${key}' appears twice`, span);
    seen.add(key);
  }
}

export function checkMemberLocations({ members }: StructType, span: Span): void {
  const located = members.filter(({ io }) => io?.location !== undefined);
  checkDistinct(located, span);
  if (located.every(({ io }) => io?.blendSource === undefined)) return;
  const isPair = located.length === 2 && located.every(({ io }) => io?.location === 0 && io.blendSource !== undefined);
  if (!isPair) fail("dual source blending needs exactly two locations, both '@location(0)' with a '@blend_src'", span);
  if (located[0].type !== located[1].type) fail("the two '@blend_src' members must be of one type", span);
}

function checkDatum({ type, io }: Datum, stage: Stage, direction: Direction, span: Span): void {
  const use = `${stage} ${direction}` as const;
  if (!io) fail(`a ${use} needs '@builtin' or '@location'`, span);
  if (io.builtin) {
    if (!BUILTIN_VALUES[io.builtin].uses.includes(use)) fail(`'${io.builtin}' cannot be a ${use}`, span);
    return;
  }
  if (stage === 'compute') fail("a compute shader cannot use '@location'", span);
  if (io.blendSource !== undefined && use !== 'fragment output') fail(`'@blend_src' cannot be on a ${use}`, span);
  const isInterpolated = use === 'vertex output' || use === 'fragment input';
  if (isInterpolated && isInteger(leafOf(type)) && io.interpolation?.type !== 'flat') {
    fail(`an integer ${use} needs '@interpolate(flat)'`, span);
  }
}

function checkDirection(declared: readonly Datum[], stage: Stage, direction: Direction, span: Span): readonly Datum[] {
  const data = declared.flatMap((datum): readonly Datum[] =>
    datum.type.kind === 'struct' ? datum.type.members : [datum],
  );
  for (const datum of data) checkDatum(datum, stage, direction, datum.span ?? span);
  checkDistinct(data, span);
  return data;
}

export function checkStageInterface({ parameters, type, resultIo, span }: UserFunction, stage: Stage): void {
  checkDirection(parameters, stage, 'input', span);
  const outputs = checkDirection(type === VOID ? [] : [{ type, io: resultIo }], stage, 'output', span);
  if (stage === 'vertex' && !outputs.some(({ io }) => io?.builtin === 'position')) {
    fail("a vertex shader must return '@builtin(position)'", span);
  }
}
