import type { Builder } from '../../ir/builder.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Module, Triple } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { pointer, scalarOf, u32, vector } from '../../ir/types.ts';
import type { BindingPoint } from '../../ir/values.ts';
import { Composite, constant, Variable } from '../../ir/values.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';

const ID = vector(u32, 3);

/**
 * Lets a dispatch be run as several smaller ones. A new uniform holds two `vec3<u32>`: the first workgroup of this
 * tile, and the size of the whole.
 */
export function tileDispatch(module: Module, workgroupSize: Triple, bindingPoint: BindingPoint): Module {
  const members = ['first', 'total'].map((name) => ({ name, type: ID }));
  const tile = new Variable(
    pointer('uniform', naturalLayout({ kind: 'struct', name: 'Tile', members })),
    'tile',
    false,
  );
  tile.bindingPoint = bindingPoint;
  const size = new Composite(
    ID,
    workgroupSize.map((count) => constant(u32, count)),
  );
  const tiled = rewriteBodies(module, (builder, modules) => new IdShifter(builder, modules, tile, size));
  const entryPoints = tiled.entryPoints.map((entry) => ({ ...entry, variables: [...entry.variables, tile] }));
  return { ...tiled, variables: [...tiled.variables, tile], entryPoints };
}

class IdShifter extends FunctionCopier {
  readonly #tile: Variable;
  readonly #size: Value;

  constructor(builder: Builder, modules: ModuleCopier, tile: Variable, size: Value) {
    super(builder, modules);
    this.#tile = tile;
    this.#size = size;
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    const member = (index: number) => builder.emit('load', ID, [builder.access(this.#tile, index)]);
    const asDeclared = (value: Value) => builder.convert(value, scalarOf(operation.type));
    switch (isOp(operation, 'input') && operation.attribute.builtin) {
      case 'workgroup_id':
        return builder.add(super.copyOperation(operation), asDeclared(member(0)));
      case 'global_invocation_id':
        return builder.add(super.copyOperation(operation), asDeclared(builder.mul(member(0), this.#size)));
      case 'num_workgroups':
        return asDeclared(member(1));
      default:
        return super.copyOperation(operation);
    }
  }
}
