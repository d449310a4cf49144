/** How invocations are laid out in lanes, and their ids in terms of that. */
import { Copier } from '../ir/copier.ts';
import type { Kernel, Triple } from '../ir/module.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import { Func, isOp, Parameter } from '../ir/nodes.ts';
import type { InvocationId } from '../ir/ops/execution.ts';
import { u32 } from '../ir/types.ts';
import { functionsOf, memoryOf, someNode } from '../ir/walk.ts';
import { SimplifyingBuilder } from '../passes/simplifying-builder.ts';
import { isSubgroupOp } from './subgroups.ts';

/**
 * - `rows`: lanes run along x through neighbouring workgroups, so that narrow workgroups fill them too. The position
 *   is the global x, and the other parameters are the row within the workgroup, and the workgroup's y and z.
 * - `workgroups`: one workgroup at a time. The position is the local index, and the other parameters are the
 *   workgroup's x, y and z.
 */
export type Traversal = 'rows' | 'workgroups';

/** A workgroup that is narrower than this, but not small, fills lanes better on its own. */
const NARROWEST_ROW = 4;

export function chooseTraversal(kernel: Kernel): Traversal {
  if (kernel.lockstep) return 'workgroups';
  const [x, y, z] = kernel.workgroupSize;
  const cooperates = functionsOf(kernel).some(({ body }) =>
    someNode(body, (node) => {
      if (node.kind !== 'operation') return false;
      return node.op === 'barrier' || isSubgroupOp(node.op) || memoryOf(node)?.space === 'workgroup';
    }),
  );
  return cooperates || (x < NARROWEST_ROW && y * z >= 2 * NARROWEST_ROW) ? 'workgroups' : 'rows';
}

/** The entry function, with its ids computed from four parameters: the lane's position, and three uniform ones. */
export function withIdsAsParameters({ entry, workgroupSize }: Kernel, traversal: Traversal): Func {
  const names = traversal === 'rows' ? ['position', 'row', 'y', 'z'] : ['position', 'x', 'y', 'z'];
  const func = new Func(
    entry.name,
    names.map((name) => new Parameter(u32, name)),
    [],
  );
  new IdExpander(new SimplifyingBuilder(func.body), func.parameters, workgroupSize, traversal).copyBlock(entry.body);
  return func;
}

class IdExpander extends Copier {
  readonly #parameters: readonly Value[];
  readonly #size: Triple;
  readonly #traversal: Traversal;

  constructor(builder: SimplifyingBuilder, parameters: readonly Value[], size: Triple, traversal: Traversal) {
    super(builder);
    this.#parameters = parameters;
    this.#size = size;
    this.#traversal = traversal;
  }

  protected override copyOperation(operation: Operation): Value {
    return isOp(operation, 'id') ? this.#id(operation.attribute) : super.copyOperation(operation);
  }

  #id({ of, axis }: InvocationId): Value {
    const { builder } = this;
    const [position, second] = this.#parameters;
    const [width, height, depth] = this.#size;
    const inRows = this.#traversal === 'rows';
    switch (of) {
      case 'workgroup':
        return inRows && axis === 0 ? builder.div(position, width) : this.#parameters[axis + 1];
      case 'index':
        return inRows ? builder.add(builder.mul(second, width), builder.apply('rem', position, width)) : position;
      case 'local': {
        if (axis === 0) return inRows || height * depth > 1 ? builder.apply('rem', position, width) : position;
        const row = inRows ? second : builder.div(position, width);
        if (axis === 2) return builder.div(row, height);
        return depth > 1 ? builder.apply('rem', row, height) : row;
      }
      case 'global':
        if (inRows && axis === 0) return position;
        return builder.add(
          builder.mul(this.#id({ of: 'workgroup', axis }), this.#size[axis]),
          this.#id({ of: 'local', axis }),
        );
    }
  }
}
