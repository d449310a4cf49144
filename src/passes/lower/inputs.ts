/** A compute stage's built-in inputs, from the lowered ids. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { StageVariable, Triple } from '../../ir/module.ts';
import { MOST_INVOCATIONS_ALONG_AXIS, SUBGROUP_SIZE } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import type { Axis, InvocationId } from '../../ir/ops/execution.ts';
import { u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';

const AXES: readonly Axis[] = [0, 1, 2];

export function lowerInput(builder: Builder, { builtin, name }: StageVariable, size: Triple): Value[] {
  const invocations = size[0] * size[1] * size[2];
  const id = (of: InvocationId['of'], axis: Axis, below: number) =>
    below === 1 ? constant(u32, 0) : builder.emit('id', u32, [], { of, axis, below });
  const workgroup = (axis: Axis) => id('workgroup', axis, Math.floor(MOST_INVOCATIONS_ALONG_AXIS / size[axis]));
  switch (builtin) {
    case 'global_invocation_id':
      return AXES.map((axis) => (size[axis] === 1 ? workgroup(axis) : id('global', axis, MOST_INVOCATIONS_ALONG_AXIS)));
    case 'local_invocation_id':
      return AXES.map((axis) => id('local', axis, size[axis]));
    case 'workgroup_id':
      return AXES.map(workgroup);
    case 'num_workgroups':
      return AXES.map((axis) => builder.emit('workgroupCount', u32, [], axis));
    case 'local_invocation_index':
      return [id('index', 0, invocations)];
    case 'subgroup_invocation_id':
      return [builder.apply('rem', id('index', 0, invocations), SUBGROUP_SIZE)];
    case 'subgroup_id':
      return [builder.div(id('index', 0, invocations), SUBGROUP_SIZE)];
    case 'subgroup_size':
      return [constant(u32, SUBGROUP_SIZE)];
    case 'num_subgroups':
      return [constant(u32, Math.ceil(invocations / SUBGROUP_SIZE))];
    default:
      throw errorAt('unsupported', `the input '${builtin ?? name}' cannot run on the CPU`, builder.span);
  }
}
