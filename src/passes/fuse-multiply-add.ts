import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { f32 } from '../ir/types.ts';
import { countUses } from '../ir/walk.ts';
import { rebuildPlainly } from './rebuild.ts';

/**
 * Turns `a * b + c` into one fused instruction where nothing else needs the product.
 *
 * This changes bits, so it runs once, before any variant is made, and only under `math=fast`.
 */
export function fuseMultiplyAdd(func: Func): void {
  rebuildPlainly(func, (builder) => new Fuser(builder, countUses(func.body)));
}

class Fuser extends Copier {
  readonly #uses: ReadonlyMap<Value, number>;

  constructor(builder: Builder, uses: ReadonlyMap<Value, number>) {
    super(builder);
    this.#uses = uses;
  }

  protected override copyOperation(operation: Operation): Value {
    const { op, type, operands } = operation;
    if (type !== f32 || (op !== 'add' && op !== 'sub')) return super.copyOperation(operation);
    const side = operands.findLastIndex((operand) => isOp(operand, 'mul') && this.#uses.get(operand) === 1);
    if (side < 0) return super.copyOperation(operation);
    const [a, b] = this.valuesOf((operands[side] as Operation).operands);
    const addend = this.value(operands[1 - side]);
    const negatedIf = (negate: boolean, value: Value) => (negate ? this.builder.apply('neg', value) : value);
    const subtracts = op === 'sub';
    return this.builder.apply(
      'fma',
      negatedIf(subtracts && side === 1, a),
      b,
      negatedIf(subtracts && side === 0, addend),
    );
  }
}
