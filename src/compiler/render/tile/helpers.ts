/** Helpers are invocations that cover nothing, or have discarded, and run on only for the sake of their neighbours. */
import type { Builder } from '../../../ir/builder.ts';
import { Copier } from '../../../ir/copier.ts';
import type { Kernel } from '../../../ir/module.ts';
import type { Operation, Value } from '../../../ir/nodes.ts';
import { u32, voidType } from '../../../ir/types.ts';
import { constant, Memory } from '../../../ir/values.ts';
import { functionsOf, memoryOf } from '../../../ir/walk.ts';
import { rebuildPlainly } from '../../../passes/rebuild.ts';

/** Whether an invocation is no helper. It is in memory, where the shader's functions can see it too. */
export class Liveness {
  readonly #memory = new Memory('private', 'live', 4);

  start(builder: Builder, isLive: Value): void {
    builder.perform('declare', [this.#memory], false);
    builder.write(this.#memory, 0, builder.select(isLive, constant(u32, 1), 0));
  }

  end(builder: Builder): void {
    builder.write(this.#memory, 0, constant(u32, 0));
  }

  isLive(builder: Builder): Value {
    return builder.compare('ne', builder.read(u32, this.#memory, 0), 0);
  }
}

export function inAnyOfQuad(builder: Builder, condition: Value): Value {
  const withSwapped = (bits: Value, lanes: number[]) =>
    builder.or(bits, builder.emit('quadShuffle', u32, [bits], lanes));
  const own = builder.select(condition, constant(u32, 1), 0);
  return builder.compare('ne', withSwapped(withSwapped(own, [1, 0, 3, 2]), [2, 3, 0, 1]), 0);
}

/** Drops the writes of helpers to every binding but the `exempt` ones. */
export function silenceHelpers(kernel: Kernel, liveness: Liveness, exempt: ReadonlySet<Memory>): void {
  for (const func of functionsOf(kernel)) rebuildPlainly(func, (builder) => new Silencer(builder, liveness, exempt));
}

class Silencer extends Copier {
  readonly #liveness: Liveness;
  readonly #exempt: ReadonlySet<Memory>;

  constructor(builder: Builder, liveness: Liveness, exempt: ReadonlySet<Memory>) {
    super(builder);
    this.#liveness = liveness;
    this.#exempt = exempt;
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    const { op, type, attribute } = operation;
    const memory = memoryOf(operation);
    const writes = op === 'write' || (op === 'update' && attribute !== 'load');
    if (!writes || memory?.space !== 'storage' || this.#exempt.has(memory)) return super.copyOperation(operation);
    const [, offset, valid, ...values] = this.valuesOf(operation.operands);
    const isLive = this.#liveness.isLive(builder);
    const write = () => builder.emit(op, type, [memory, offset, builder.and(valid, isLive), ...values], attribute);
    if (type === voidType) return write();
    // A helper sees what is there, so that a loop round a compare-and-exchange ends for it too.
    const load = () => builder.emit('update', type, [memory, offset, valid], 'load');
    return builder.if(
      isLive,
      [type],
      () => [write()],
      () => [load()],
    )[0];
  }
}
