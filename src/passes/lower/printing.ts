/** Lowers `print` to a record in the buffer that `ir/printing.ts` describes. */
import type { Builder } from '../../ir/builder.ts';
import type { Triple } from '../../ir/module.ts';
import type { OperationOf, Value } from '../../ir/nodes.ts';
import type { Printing } from '../../ir/printing.ts';
import { PRINT_CAPACITY_WORDS } from '../../ir/printing.ts';
import { bool, scalarOf, u32, unsignedOfSize, vector } from '../../ir/types.ts';
import { constant, Memory, TRUE } from '../../ir/values.ts';
import { lowerInput } from './inputs.ts';

export class Printer {
  readonly #numbers: ReadonlyMap<Value, number>;
  readonly #buffer: Memory;
  /** Only the entry function may ask for ids, so it leaves them here for its callees. */
  readonly #ids = new Memory('private', 'the id of what prints', 12);

  /** `builder` stands in the entry function. */
  constructor(builder: Builder, { calls }: Printing, buffer: Memory, workgroupSize: Triple) {
    this.#numbers = new Map(calls.map((call, index) => [call, index + 1]));
    this.#buffer = buffer;
    builder.perform('declare', [this.#ids], false);
    const id = { name: 'id', type: vector(u32, 3), builtin: 'global_invocation_id' };
    lowerInput(builder, id, workgroupSize).forEach((value, axis) => builder.write(this.#ids, 4 * axis, value));
  }

  /** Gives whether there was room. */
  print(builder: Builder, call: OperationOf<'print'>, scalars: readonly Value[]): Value {
    const words = [
      constant(u32, this.#numbers.get(call) ?? 0),
      ...[0, 4, 8].map((offset) => builder.read(u32, this.#ids, offset)),
      ...scalars.flatMap((scalar) => wordsOf(builder, scalar)),
    ];
    const cursor = [this.#buffer, constant(u32, 0)];
    // Once the buffer is full the count stops, so it never wraps round.
    const claimed = builder.emit('update', u32, [...cursor, TRUE], 'load');
    const isOpen = builder.compare('le', claimed, PRINT_CAPACITY_WORDS);
    const start = builder.emit('update', u32, [...cursor, isOpen, constant(u32, words.length)], 'add');
    const fits = builder.and(
      isOpen,
      builder.compare('lt', start, Math.max(0, PRINT_CAPACITY_WORDS - words.length + 1)),
    );
    const offset = builder.mul(start, 4);
    words.forEach((word, index) => builder.write(this.#buffer, builder.add(offset, 4 + 4 * index), word, fits));
    return fits;
  }
}

function wordsOf(builder: Builder, scalar: Value): Value[] {
  const type = scalarOf(scalar.type);
  if (type === bool) return [builder.select(scalar, constant(u32, 1), 0)];
  const bits = builder.bitcast(scalar, unsignedOfSize(type));
  return (type.bits === 64 ? [bits, builder.shr(bits, 32)] : [bits]).map((word) => builder.convert(word, u32));
}
