/** For a target with no builtin for the size of a dispatch: the caller gives it in a uniform, a `vec3<u32>`. */
import type { Builder } from '../../ir/builder.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { EntryPoint, Module, StageVariable } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { pointer, u32, vector } from '../../ir/types.ts';
import { Variable } from '../../ir/values.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';

const isCount = ({ builtin }: StageVariable) => builtin === 'num_workgroups';

class CountReader extends FunctionCopier {
  readonly #count: Variable;

  constructor(builder: Builder, modules: ModuleCopier, count: Variable) {
    super(builder, modules);
    this.#count = count;
  }

  protected override copyOperation(operation: Operation): Value {
    return isOp(operation, 'input') && isCount(operation.attribute)
      ? this.builder.emit('load', operation.type, [this.#count])
      : super.copyOperation(operation);
  }
}

/** The uniform has no binding point: the writer finds it a free one. */
export function bindWorkgroupCount(module: Module): Module {
  if (!module.entryPoints.some(({ inputs }) => inputs.some(isCount))) return module;
  const count = new Variable(pointer('uniform', naturalLayout(vector(u32, 3))), 'num_workgroups', false);
  const copy = rewriteBodies(module, (builder, modules) => new CountReader(builder, modules, count));
  function withUniform(entryPoint: EntryPoint): EntryPoint {
    const { inputs, variables } = entryPoint;
    if (!inputs.some(isCount)) return entryPoint;
    return { ...entryPoint, inputs: inputs.filter((input) => !isCount(input)), variables: [...variables, count] };
  }
  return { ...copy, variables: [...copy.variables, count], entryPoints: copy.entryPoints.map(withUniform) };
}
