import type { EntryPoint, StageVariable } from '../../ir/module.ts';
import { isFloat, scalarOf } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { printFunction } from '../text/function-printer.ts';
import { amongWords } from '../text/words.ts';
import type { WgslDialect } from './dialect.ts';
import type { Port } from './signature.ts';
import { signatureOf } from './signature.ts';

const isBuiltinValue =
  amongWords(`vertex_index instance_index clip_distances position front_facing frag_depth sample_index
sample_mask local_invocation_id local_invocation_index global_invocation_id workgroup_id num_workgroups
subgroup_invocation_id subgroup_size subgroup_id num_subgroups primitive_index`);

const LONGEST_HEADER = 100;

/** Each is followed by a space. */
function attributesOf(dialect: WgslDialect, variable: StageVariable, { stage, inputs, outputs }: EntryPoint): string {
  const { builtin, location, type, interpolation, invariant } = variable;
  if (builtin) {
    if (!isBuiltinValue(builtin)) throw dialect.unsupported(`WGSL has no built-in value ${builtin}`);
    if (builtin === 'clip_distances' && stage !== 'vertex')
      throw dialect.unsupported('WGSL cannot read clip distances');
    if (builtin.includes('subgroup')) dialect.extensions.add('subgroups');
    if (builtin === 'clip_distances' || builtin === 'primitive_index') dialect.extensions.add(builtin);
    return `@builtin(${builtin}) ${invariant && builtin === 'position' ? '@invariant ' : ''}`;
  }
  const blends = outputs.includes(variable) && outputs.some(({ blendSource }) => blendSource);
  if (blends) dialect.extensions.add('dual_source_blending');
  const isVarying = inputs.includes(variable) === (stage === 'fragment');
  const how =
    !isVarying || isFloat(scalarOf(type)) || interpolation?.type === 'flat' ? interpolation : { type: 'flat' };
  const sampling = how?.type === 'flat' && /centroid|sample/.test(how.sampling ?? '') ? undefined : how?.sampling;
  return [
    `@location(${location}) `,
    blends ? `@blend_src(${variable.blendSource ?? 0}) ` : '',
    how ? `@interpolate(${how.type}${sampling ? `, ${sampling}` : ''}) ` : '',
  ].join('');
}

function stageAttribute(dialect: WgslDialect, { stage, workgroupSize }: EntryPoint): string {
  if (stage !== 'compute') return `@${stage}`;
  const isMixed = new Set(workgroupSize.flatMap((size) => (size.kind === 'override' ? [size.type] : []))).size > 1;
  const sizes = workgroupSize.map((size) => {
    if (size.kind === 'constant') return `${size.value}`;
    return isMixed ? `u32(${dialect.leaf(size).text})` : dialect.leaf(size).text;
  });
  while (sizes.length > 1 && sizes.at(-1) === '1') sizes.pop();
  return `@compute @workgroup_size(${sizes.join(', ')})`;
}

/** `fn name(parameters) -> result`, with a line for each parameter if it is long. */
export function functionHeader(name: string, parameters: readonly string[], result: string | undefined): string {
  const withList = (list: string) => `fn ${name}(${list})${result ? ` -> ${result}` : ''}`;
  const header = withList(parameters.join(', '));
  return header.length <= LONGEST_HEADER ? header : withList(`\n${parameters.map((each) => `  ${each},\n`).join('')}`);
}

export function printEntryPoint(dialect: WgslDialect, entryPoint: EntryPoint): string {
  const { names, types } = dialect;
  dialect.span = entryPoint.span;
  if (entryPoint.earlyFragmentTests) throw dialect.unsupported('WGSL cannot ask for early fragment tests');
  const { func, parameters, result } = signatureOf(entryPoint, (struct, variables) => {
    const attributes = variables.map((variable) => attributesOf(dialect, variable, entryPoint));
    if (!types.stageAttributes.has(struct)) types.stageAttributes.set(struct, attributes);
    return types.stageAttributes.get(struct)?.join() === attributes.join();
  });
  const lead = ({ type, variables }: Port) =>
    type.kind === 'struct' ? '' : attributesOf(dialect, variables[0], entryPoint);
  const print = (idle: readonly Variable[]) =>
    printFunction(dialect, func, (parameterNames) => {
      const list = parameters.map((port, index) => `${lead(port)}${parameterNames[index]}: ${dialect.type(port.type)}`);
      const header = functionHeader(names.of(entryPoint), list, result && lead(result) + dialect.type(result.type));
      const prologue = idle.map(
        (variable) => `_ = ${variable.type.kind === 'pointer' ? '&' : ''}${names.of(variable)};`,
      );
      return { header: `${stageAttribute(dialect, entryPoint)}\n${header}`, prologue };
    });
  const text = print([]);
  dialect.endFunction(func);
  // A binding that no code is left to use is still mentioned, because a pipeline's layout is made from it.
  const mentioned = dialect.mentionedBy(func);
  const idle = entryPoint.variables.filter((variable) => variable.bindingPoint && !mentioned.has(variable));
  if (idle.length === 0) return text;
  const fuller = print(idle);
  dialect.endFunction(func);
  return fuller;
}
