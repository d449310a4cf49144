/** The functions of `OpenCL.std` that choose bits and components. */
import { INTEGER, lengthOf, NUMBER } from '../../../../ir/ops/definition.ts';
import { typeName, u32, unsignedOfSize, vector } from '../../../../ir/types.ts';
import type { ValueReader, ValueReaders } from '../emitter.ts';

const SHUFFLED_LENGTHS = [2, 4, 8, 16];

const bitselect: ValueReader = (emitter, type) => {
  const scalar = emitter.scalarIn(type, NUMBER);
  const [a, b, mask] = [0, 1, 2].map((index) => emitter.bitcast(emitter.typed(index, type), unsignedOfSize(scalar)));
  return emitter.bitcast(emitter.apply('xor', a, emitter.and(emitter.apply('xor', a, b), mask)), scalar);
};

/** A scalar is true unless it is zero, and a component if its top bit is set. */
const select: ValueReader = (emitter) => {
  const choice = emitter.value(2, INTEGER);
  const condition = emitter.compare(choice.type.kind === 'vector' ? 'lt' : 'ne', emitter.asSigned(choice), 0);
  return emitter.select(condition, emitter.value(1, NUMBER), emitter.value(0, NUMBER));
};

/** The last operand is the mask, of which only the bits that can name a component count. */
const shuffle: ValueReader = (emitter, type) => {
  const sources = emitter.values(NUMBER).slice(0, -1);
  const mask = emitter.value(sources.length, INTEGER);
  for (const { type: operand } of [...sources, mask])
    if (!SHUFFLED_LENGTHS.includes(lengthOf(operand))) emitter.fail(`${typeName(operand)} cannot be shuffled`);
  const components = sources.flatMap((source) => emitter.partsOf(source));
  const all = emitter.emit('construct', vector(emitter.scalarIn(type, NUMBER), components.length), components);
  const indices = emitter.partsOf(emitter.and(emitter.convert(mask, u32), components.length - 1));
  const chosen = indices.map((index) => emitter.extract(all, index));
  return emitter.emit('construct', type, chosen);
};

export const selectionReaders = (): ValueReaders => ({ bitselect, select, shuffle, shuffle2: shuffle });
