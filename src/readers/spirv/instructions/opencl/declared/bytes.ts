/** C's `memcpy`, `memmove` and `memset`, and LLVM's intrinsics of those names. */
import type { Value } from '../../../../../ir/nodes.ts';
import { WILD_STEP } from '../../../../../ir/ops/addresses.ts';
import { INTEGER } from '../../../../../ir/ops/definition.ts';
import { isInteger, typeName, u32, u64, u8, voidType } from '../../../../../ir/types.ts';
import { zero } from '../../../../../ir/values.ts';
import { addressAt, advance, copyAt, storeAt } from '../../addresses.ts';
import type { Emitter } from '../../emitter.ts';
import type { LibraryFunction } from './function.ts';

type Fill = (emitter: Emitter, to: Value, size: Value) => void;

function integerAt(emitter: Emitter, operand: number): Value {
  const value = emitter.value(operand, INTEGER);
  return isInteger(value.type) ? value : emitter.fail(`an argument cannot be ${typeName(value.type)}`);
}

/** No memory has more bytes than a wild step. */
function byteCount(emitter: Emitter, size: Value): Value {
  return emitter.convert(emitter.apply('min', emitter.convert(size, u64), WILD_STEP), u32);
}

const copy: Fill = (emitter, to, size) => copyAt(emitter, to, addressAt(emitter, 1), size, 1);

/** Going backwards when the target lies later reads each byte before it is overwritten. */
const move: Fill = (emitter, to, size) => {
  const [from, count] = [addressAt(emitter, 1), byteCount(emitter, size)];
  const isBackwards = emitter.compare('gt', to, from);
  emitter.count(0, count, 1, (step) => {
    const at = emitter.select(isBackwards, emitter.sub(emitter.sub(count, 1), step), step);
    copyAt(emitter, advance(emitter, to, at, 1), advance(emitter, from, at, 1), 1, 1);
  });
};

const set: Fill = (emitter, to, size) => {
  const byte = emitter.convert(integerAt(emitter, 1), u8);
  emitter.count(0, byteCount(emitter, size), 1, (at) => storeAt(emitter, advance(emitter, to, at, 1), byte));
};

const FILLS = new Map([
  ['memcpy', copy],
  ['memmove', move],
  ['memset', set],
]);

/** C's give their first argument back. LLVM's give nothing, and take a fourth that says whether they are volatile. */
export function byteFunction(linkName: string): LibraryFunction | undefined {
  const [, intrinsic] = /^llvm\.(mem[a-z]+)\./.exec(linkName) ?? [];
  const fill = FILLS.get(intrinsic ?? linkName);
  if (!fill) return undefined;
  return {
    arity: intrinsic ? 4 : 3,
    read: (emitter, type) => {
      const to = addressAt(emitter, 0);
      fill(emitter, to, integerAt(emitter, 2));
      return type === voidType ? zero(voidType) : to;
    },
  };
}
