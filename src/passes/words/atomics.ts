/** 64-bit atomics, as `update` on a pair of words. */
import type { Value } from '../../ir/nodes.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { ScalarType } from '../../ir/types.ts';
import { array, u32 } from '../../ir/types.ts';
import type { Holder } from './holder.ts';

export function updateLong(
  builder: Holder,
  type: ScalarType,
  [memory, offset, valid, ...values]: readonly Value[],
  operation: AtomicOperation,
): Value {
  const wordsOf = (longs: readonly Value[]) => longs.flatMap((long) => builder.wordsOf(long));
  const update = (how: AtomicOperation, ...operands: Value[]) => {
    const old = builder.emit('update', array(u32, 2), [memory, offset, valid, ...wordsOf(operands)], how);
    return builder.held(type, builder.extract(old, 0), builder.extract(old, 1));
  };
  if (operation !== 'min' && operation !== 'max')
    return update(operation === 'store' ? 'exchange' : operation, ...values);

  // Neither WebAssembly nor x86 has these. A lane is done as soon as memory holds a value that it would not change.
  const old = builder.loop(wordsOf([update('load')]), [u32, u32], (loop) => {
    const expected = builder.held(type, ...loop.parameters);
    const wanted = builder.apply(operation, expected, values[0]);
    builder.exitIf(builder.compare('eq', wanted, expected), loop, loop.parameters);
    const found = update('compareExchange', expected, wanted);
    builder.exitIf(builder.compare('eq', found, expected), loop, loop.parameters);
    return wordsOf([found]);
  });
  return builder.held(type, ...old);
}
