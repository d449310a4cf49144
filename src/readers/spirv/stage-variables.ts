/** What an `Input` or `Output` variable carries into or out of a stage. */
import { checkLimit } from '../../base/limits.ts';
import type { Stage, StageVariable } from '../../ir/module.ts';
import { INTEGER, isOf, lengthOf } from '../../ir/ops/definition.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, i32, partCount, scalarOf, typeName, u32, vector, withScalar } from '../../ir/types.ts';
import type { Annotation, Annotations } from './annotations.ts';
import type { Instruction } from './binary.ts';
import { enumerant } from './grammar.ts';
import type { DataType } from './types.ts';

/** Each builtin's name in the IR. Those of a compute stage also have their number of 32-bit integers. */
export const BUILTINS: Readonly<Record<string, readonly [string, number?] | undefined>> = {
  GlobalInvocationId: ['global_invocation_id', 3],
  LocalInvocationId: ['local_invocation_id', 3],
  WorkgroupId: ['workgroup_id', 3],
  NumWorkgroups: ['num_workgroups', 3],
  LocalInvocationIndex: ['local_invocation_index', 1],
  SubgroupLocalInvocationId: ['subgroup_invocation_id', 1],
  SubgroupId: ['subgroup_id', 1],
  SubgroupSize: ['subgroup_size', 1],
  NumSubgroups: ['num_subgroups', 1],
  SubgroupEqMask: ['subgroup_eq_mask', 4],
  SubgroupGeMask: ['subgroup_ge_mask', 4],
  SubgroupGtMask: ['subgroup_gt_mask', 4],
  SubgroupLeMask: ['subgroup_le_mask', 4],
  SubgroupLtMask: ['subgroup_lt_mask', 4],
  VertexIndex: ['vertex_index'],
  InstanceIndex: ['instance_index'],
  BaseVertex: ['base_vertex'],
  BaseInstance: ['base_instance'],
  DrawIndex: ['draw_index'],
  Position: ['position'],
  PointSize: ['point_size'],
  ClipDistance: ['clip_distances'],
  CullDistance: ['cull_distances'],
  FragCoord: ['position'],
  PointCoord: ['point_coord'],
  FrontFacing: ['front_facing'],
  HelperInvocation: ['helper_invocation'],
  PrimitiveId: ['primitive_index'],
  SampleId: ['sample_index'],
  SamplePosition: ['sample_position'],
  SampleMask: ['sample_mask'],
  FragDepth: ['frag_depth'],
};

const OUTPUT_BUILTINS: Readonly<Record<Stage, readonly string[]>> = {
  compute: [],
  vertex: ['position', 'point_size', 'clip_distances', 'cull_distances'],
  fragment: ['frag_depth', 'sample_mask'],
};

export function canLeave(stage: Stage, { builtin }: StageVariable): boolean {
  return builtin === undefined || OUTPUT_BUILTINS[stage].includes(builtin);
}

export function isComputeInput({ builtin }: StageVariable): boolean {
  return Object.values(BUILTINS).some((entry) => entry && entry[0] === builtin && entry.length > 1);
}

function builtinVariable(instruction: Instruction, name: string, type: Type, number: number): StageVariable {
  const source = enumerant('BuiltIn', number).name;
  const [builtin, integers] = BUILTINS[source] ?? instruction.refuse(`the builtin ${source}`);
  const suits =
    integers === undefined
      ? suitsGraphics(builtin, type)
      : isOf(type, INTEGER) && scalarOf(type).bits === 32 && lengthOf(type) === integers;
  if (!suits) instruction.fail(`${source} cannot be a ${typeName(type)}`);
  return { name, type: integers === undefined ? type : withScalar(type, u32), builtin };
}

/** The code round a stage reads and writes its builtins unchecked. */
function suitsGraphics(builtin: string, type: Type): boolean {
  const isWord = (part: Type) => part === i32 || part === u32;
  switch (builtin) {
    case 'position':
      return type === vector(f32, 4);
    case 'point_coord':
    case 'sample_position':
      return type === vector(f32, 2);
    case 'point_size':
    case 'frag_depth':
      return type === f32;
    case 'front_facing':
    case 'helper_invocation':
      return type === bool;
    case 'clip_distances':
    case 'cull_distances':
      return type.kind === 'array' && type.element === f32;
    case 'sample_mask':
      return type.kind === 'array' && isWord(type.element);
    default:
      return isWord(type);
  }
}

function locationsIn(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, member) => sum + locationsIn(member.type), 0);
  if (type.kind === 'array' || type.kind === 'matrix') return partCount(type) * locationsIn(type.element);
  return Math.ceil((lengthOf(type) * scalarOf(type).bits) / 128);
}

function hasEmptyStruct(type: Type): boolean {
  if (type.kind === 'array') return hasEmptyStruct(type.element);
  if (type.kind !== 'struct') return false;
  return type.members.length === 0 || type.members.some((member) => hasEmptyStruct(member.type));
}

function interpolationOf(has: (decoration: string) => boolean): StageVariable['interpolation'] {
  const type = has('Flat') ? 'flat' : has('NoPerspective') ? 'linear' : 'perspective';
  const sampling = has('Sample') ? 'sample' : has('Centroid') ? 'centroid' : undefined;
  return sampling ? { type, sampling } : type === 'perspective' ? undefined : { type };
}

/** One for each member of a struct, or one for anything else. */
export function stageVariables(
  instruction: Instruction,
  { id, type }: DataType,
  annotations: Annotations,
): StageVariable[] {
  const whole = annotations.of(instruction.word(1));
  checkLimit('number of locations in a SPIR-V input or output', locationsIn(type), instruction);
  let nextLocation = whole.get('Location');
  const describe = (name: string, held: Type, own: Annotation): StageVariable => {
    const has = (decoration: string) => own.has(decoration) || whole.has(decoration);
    const invariant = has('Invariant') || undefined;
    const builtin = own.get('BuiltIn');
    if (builtin !== undefined) return { ...builtinVariable(instruction, name, held, builtin), invariant };
    if (hasEmptyStruct(held)) instruction.refuse(`an empty struct in the input or output '${name}'`);
    const location = own.get('Location') ?? nextLocation ?? instruction.fail(`'${name}' has no Location`);
    nextLocation = location + locationsIn(held);
    const [component, blendSource] = [own.get('Component'), own.get('Index')];
    return { name, type: held, location, component, blendSource, interpolation: interpolationOf(has), invariant };
  };
  if (type.kind !== 'struct') return [describe(whole.name ?? `variable${instruction.word(1)}`, type, whole)];
  const prefix = whole.name ? `${whole.name}.` : '';
  return type.members.map((member, index) => describe(prefix + member.name, member.type, annotations.of(id, index)));
}
