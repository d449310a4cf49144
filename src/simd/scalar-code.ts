import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Operation, Value } from '../ir/nodes.ts';
import { memoryOf, someNode } from '../ir/walk.ts';
import type { PrivateMemories } from './private-memory.ts';
import { isSubgroupOp } from './subgroups.ts';

/** Whether a phase can run one invocation at a time: its only private memory may be that of values it is handed. */
export function canRunAsScalars(func: Func): boolean {
  return !someNode(func.body, (node) => {
    if (node.kind === 'region') return false;
    return isSubgroupOp(node.op) || (memoryOf(node)?.space === 'private' && node.attribute !== undefined);
  });
}

/** A vector of one lane is the lowered code itself. */
export class ScalarCopier extends Copier {
  readonly #privates: PrivateMemories;
  readonly #position: Value;
  readonly #giveUpIf: ((condition: Value) => void) | undefined;

  constructor(builder: Builder, privates: PrivateMemories, position: Value, giveUpIf?: (condition: Value) => void) {
    super(builder);
    this.#privates = privates;
    this.#position = position;
    this.#giveUpIf = giveUpIf;
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    const operands = this.valuesOf(operation.operands);
    if (operation.op === 'assume' && this.#giveUpIf) {
      this.#giveUpIf(builder.not(operands[0]));
      return operation;
    }
    if (operation.op === 'firstLane') return operands[0];
    const original = memoryOf(operation);
    if (original?.space !== 'private') return super.copyOperation(operation);
    const { memory, copies } = this.#privates.interleave(original, 1);
    const offset = builder.add(builder.mul(operands[1], copies), builder.mul(this.#position, 4));
    return builder.emit(operation.op, operation.type, [memory, offset, ...operands.slice(2)]);
  }
}
