/** Atomics, as the `Interlocked` functions, which give the old value through their last argument. */
import type { OperationOf } from '../../ir/nodes.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { i32, isInteger, u32 } from '../../ir/types.ts';
import { layoutAt, rootOf } from '../../passes/legalise/pointers.ts';
import { nearestAtomic } from '../text/atomics.ts';
import { NOTHING } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, call } from '../text/expression.ts';
import type { RawPlace } from './raw-buffers.ts';
import { isRawPlace, offsetOf, rawLoad, wordAt } from './raw-buffers.ts';
import type { HlslTypes } from './types.ts';

/** Emits the operation on a place of type `held`, which may be a texel, and gives the old value. */
export function interlocked(
  dialect: HlslTypes,
  name: AtomicOperation,
  held: Type,
  values: readonly Expression[],
  perform: (method: string, args: Expression[]) => Expression,
): Expression {
  if (!isInteger(held)) throw dialect.unsupported('HLSL has no atomics on floats');
  const old = dialect.temporary('old');
  const [method, operands] = nearestAtomic(dialect, name, held, values);
  dialect.emit(`${dialect.type(held)} ${old.text};`, `${perform(`Interlocked${method}`, [...operands, old]).text};`);
  return name === 'store' ? NOTHING : old;
}

function onRaw(place: RawPlace, method: string, args: readonly Expression[]): Expression {
  if (place.isInWords) return call(method, [wordAt(place), ...args]);
  return call(`${place.buffer}.${method}`, [offsetOf(place), ...args]);
}

/** The buffer's words are unsigned, and its own `InterlockedMin` may compare them so. */
function signedExtreme(dialect: HlslTypes, name: 'min' | 'max', place: RawPlace, value: Expression): Expression {
  const [at, offered, expected, found] = dialect.namesBeside(place.buffer, 'at', 'value', 'expected', 'found');
  const given = { ...place, moving: atom(at), fixed: 0 };
  const args = [expected, `uint(${name}(int(${expected}), ${offered}))`, found].map(atom);
  const helper = dialect.define(`${place.buffer}_atomic_${name}`, `int NAME(uint ${at}, int ${offered})`, [
    `uint ${expected}, ${found} = ${rawLoad(dialect, u32, given).text};`,
    'do {',
    `  ${expected} = ${found};`,
    `  ${onRaw(given, 'InterlockedCompareExchange', args).text};`,
    `} while (${found} != ${expected});`,
    `return int(${found});`,
  ]);
  return call(helper, [offsetOf(place), value]);
}

export function atomic(
  dialect: HlslTypes,
  operation: OperationOf<'atomic'>,
  [place, ...values]: Expression[],
): Expression {
  const { attribute: name, operands } = operation;
  const held = layoutAt(operands[0]).type as ScalarType;
  const root = rootOf(operands[0]);
  if (root.kind === 'variable' && !root.writable) return isRawPlace(place) ? rawLoad(dialect, held, place) : place;
  if (!isRawPlace(place))
    return interlocked(dialect, name, held, values, (method, rest) => call(method, [place, ...rest]));
  if (held === i32 && (name === 'min' || name === 'max')) return signedExtreme(dialect, name, place, values[0]);
  const word = held === i32 ? u32 : held;
  const words = values.map((value) => dialect.reinterpret(value, held, word));
  const suffix = held.bits === 64 ? '64' : '';
  const old = interlocked(dialect, name, word, words, (method, rest) => onRaw(place, method + suffix, rest));
  if (old === NOTHING || word === held) return old;
  // As a statement, an unused `int(old)` would be a declaration.
  const signed = dialect.temporary('signed_old');
  dialect.emit(`int ${signed.text} = int(${old.text});`);
  return signed;
}
