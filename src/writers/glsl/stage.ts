/** An entry point's inputs and outputs, which in GLSL are variables of the module. */
import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { f32, f64, i32, scalarOf, u32 } from '../../ir/types.ts';
import type { Expression } from '../text/expression.ts';
import { atom, subscript } from '../text/expression.ts';
import type { GlslContext } from './context.ts';

interface Builtin {
  readonly name: string;
  /** For an integer: the type of its components in GLSL. */
  readonly scalar?: ScalarType;
  readonly extension?: string;
  /** Its name as an output, where that differs. */
  readonly output?: string;
}

const SUBGROUPS = 'GL_KHR_shader_subgroup_basic';
const DRAW_PARAMETERS = 'GL_ARB_shader_draw_parameters';

const BUILTINS: Readonly<Record<string, Builtin | undefined>> = {
  global_invocation_id: { name: 'gl_GlobalInvocationID' },
  local_invocation_id: { name: 'gl_LocalInvocationID' },
  local_invocation_index: { name: 'gl_LocalInvocationIndex' },
  workgroup_id: { name: 'gl_WorkGroupID' },
  num_workgroups: { name: 'gl_NumWorkGroups' },
  subgroup_invocation_id: { name: 'gl_SubgroupInvocationID', scalar: u32, extension: SUBGROUPS },
  subgroup_id: { name: 'gl_SubgroupID', extension: SUBGROUPS },
  subgroup_size: { name: 'gl_SubgroupSize', scalar: u32, extension: SUBGROUPS },
  num_subgroups: { name: 'gl_NumSubgroups', extension: SUBGROUPS },
  vertex_index: { name: 'gl_VertexIndex', scalar: i32 },
  instance_index: { name: 'gl_InstanceIndex', scalar: i32 },
  base_vertex: { name: 'gl_BaseVertexARB', scalar: i32, extension: DRAW_PARAMETERS },
  base_instance: { name: 'gl_BaseInstanceARB', scalar: i32, extension: DRAW_PARAMETERS },
  draw_index: { name: 'gl_DrawIDARB', scalar: i32, extension: DRAW_PARAMETERS },
  position: { name: 'gl_FragCoord', output: 'gl_Position' },
  point_size: { name: 'gl_PointSize' },
  clip_distances: { name: 'gl_ClipDistance' },
  cull_distances: { name: 'gl_CullDistance' },
  point_coord: { name: 'gl_PointCoord' },
  front_facing: { name: 'gl_FrontFacing' },
  helper_invocation: { name: 'gl_HelperInvocation' },
  primitive_index: { name: 'gl_PrimitiveID', scalar: i32 },
  sample_index: { name: 'gl_SampleID', scalar: i32 },
  sample_position: { name: 'gl_SamplePosition' },
  sample_mask: { name: 'gl_SampleMaskIn[0]', output: 'gl_SampleMask[0]', scalar: i32 },
  frag_depth: { name: 'gl_FragDepth' },
};

function builtinOf(glsl: GlslContext, { builtin = '' }: StageVariable): Builtin {
  const found = BUILTINS[builtin];
  if (!found) throw glsl.unsupported(`GLSL has no builtin for '${builtin}'`);
  if (found.extension) glsl.extensions.add(found.extension);
  return found;
}

/** Whether GLSL's variable has the same type, so that code can use it as it is. */
export function isPlace({ builtin = '', type }: StageVariable): boolean {
  return (BUILTINS[builtin]?.scalar ?? type) === type;
}

export function placeOf(glsl: GlslContext, variable: StageVariable, isOutput: boolean): string {
  if (!variable.builtin) return glsl.names.of(variable);
  const { name, output = name } = builtinOf(glsl, variable);
  return isOutput ? output : name;
}

/** SPIR-V's sample mask is an array of words, of which a GPU fills the first. */
export function printInput(glsl: GlslContext, input: StageVariable): Expression {
  const { type, builtin = '' } = input;
  const [name, scalar] = [placeOf(glsl, input, false), BUILTINS[builtin]?.scalar];
  if (!scalar) return atom(name);
  if (type.kind !== 'array') return glsl.bitcast(atom(name), scalar, type);
  return glsl.construct(type, [glsl.bitcast(atom(name), scalar, type.element)]);
}

export function printOutput(glsl: GlslContext, output: StageVariable, value: Expression): Expression {
  const { type, builtin = '' } = output;
  const [place, scalar] = [placeOf(glsl, output, true), BUILTINS[builtin]?.scalar];
  if (!scalar) return atom(`${place} = ${value.text}`);
  const [word, held] = type.kind === 'array' ? [subscript(value, atom('0')), type.element] : [value, type];
  return atom(`${place} = ${glsl.bitcast(word, scalarOf(held), scalar).text}`);
}

function canInterpolate(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every((member) => canInterpolate(member.type));
  return 'element' in type ? canInterpolate(type.element) : scalarOf(type).family === 'float' && type !== f64;
}

function interpolationOf({ type, interpolation }: StageVariable): string[] {
  if (interpolation?.type === 'flat' || !canInterpolate(type)) return ['flat'];
  const { sampling } = interpolation ?? {};
  return [
    ...(interpolation?.type === 'linear' ? ['noperspective'] : []),
    ...(sampling === 'centroid' || sampling === 'sample' ? [sampling] : []),
  ];
}

function declareBuiltin(glsl: GlslContext, variable: StageVariable, direction: 'in' | 'out'): string[] {
  const { name, output = name } = BUILTINS[variable.builtin ?? ''] ?? builtinOf(glsl, variable);
  const { type, invariant } = variable;
  if (type.kind === 'array' && type.element === f32) return [`${direction} ${glsl.declarator(name, type)};`];
  return invariant && direction === 'out' ? [`invariant ${output};`] : [];
}

function declare(glsl: GlslContext, { stage }: EntryPoint, variable: StageVariable, direction: 'in' | 'out'): string[] {
  if (variable.builtin) return declareBuiltin(glsl, variable, direction);
  const { location, component, blendSource: index, invariant, type } = variable;
  const layout = Object.entries({ location, component, index }).flatMap(([key, value]) =>
    value === undefined ? [] : `${key} = ${value}`,
  );
  const isBetweenStages = (stage === 'vertex') === (direction === 'out');
  const qualifiers = [
    ...(invariant && direction === 'out' ? ['invariant'] : []),
    ...(isBetweenStages ? interpolationOf(variable) : []),
    direction,
  ];
  return [`layout(${layout.join(', ')}) ${qualifiers.join(' ')} ${glsl.declarator(glsl.names.of(variable), type)};`];
}

export function declareStage(glsl: GlslContext, entryPoint: EntryPoint): string[] {
  const { inputs, outputs, earlyFragmentTests, depthPromise, span } = entryPoint;
  glsl.span = span;
  return [
    ...(earlyFragmentTests ? ['layout(early_fragment_tests) in;'] : []),
    ...inputs.flatMap((input) => declare(glsl, entryPoint, input, 'in')),
    ...outputs.flatMap((output) => declare(glsl, entryPoint, output, 'out')),
    ...(depthPromise ? [`layout(depth_${depthPromise}) out float gl_FragDepth;`] : []),
  ];
}
