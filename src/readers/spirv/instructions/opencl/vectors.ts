/** The loads and stores of `OpenCL.std`, which take a pointer to scalars and an offset in vectors. */
import type { Value } from '../../../../ir/nodes.ts';
import { FLOAT, lengthOf, NUMBER } from '../../../../ir/ops/definition.ts';
import type { Type } from '../../../../ir/types.ts';
import { f16, scalarOf, voidType, withScalar } from '../../../../ir/types.ts';
import { zero } from '../../../../ir/values.ts';
import { cLayout } from '../../c-layouts.ts';
import { addressAt, advance, loadAt, pointeeAt, storeAt } from '../addresses.ts';
import { convertNumber } from '../conversions.ts';
import type { Emitter, ValueReader, ValueReaders } from '../emitter.ts';

/** `half` converts from and to `f16` in memory. `aligned` does too, and gives a vector of three the room of four. */
export type Packing = 'plain' | 'half' | 'aligned';

function storedType(emitter: Emitter, type: Type, packing: Packing): Type {
  const scalar = emitter.scalarIn(type, packing === 'plain' ? NUMBER : FLOAT);
  return withScalar(type, packing === 'plain' ? scalar : f16);
}

const scalarSize = (type: Type) => scalarOf(type).bits / 8;

/** The offset is the operand `first`, and the pointer comes next. */
function placeOf(emitter: Emitter, first: number, stored: Type, packing: Packing): Value {
  emitter.expect(pointeeAt(emitter, first + 1).type, scalarOf(stored));
  const count = packing === 'aligned' && lengthOf(stored) === 3 ? 4 : lengthOf(stored);
  return advance(emitter, addressAt(emitter, first + 1), emitter.value(first), count * scalarSize(stored));
}

export function loadVector(packing: Packing): ValueReader {
  return (emitter, type) => {
    const stored = storedType(emitter, type, packing);
    if (emitter.operandCount > 2 && emitter.word(2) !== lengthOf(type))
      emitter.fail(`the result must have ${emitter.word(2)} components`);
    const loaded = loadAt(emitter, placeOf(emitter, 0, stored, packing), stored, scalarSize(stored));
    return emitter.convert(loaded, scalarOf(type));
  };
}

/** A fourth operand is the rounding mode. */
export function storeVector(packing: Packing, rounding?: number): ValueReader {
  return (emitter) => {
    const value = emitter.value(0);
    const stored = storedType(emitter, value.type, packing);
    const manner = { rounding: emitter.operandCount > 3 ? emitter.word(3) : rounding };
    const converted = convertNumber(emitter, value, scalarOf(stored), manner);
    storeAt(emitter, placeOf(emitter, 1, stored, packing), converted, cLayout(stored), scalarSize(stored));
    return zero(voidType);
  };
}

export const vectorReaders = (): ValueReaders => ({
  vloadn: loadVector('plain'),
  vload_half: loadVector('half'),
  vload_halfn: loadVector('half'),
  vloada_halfn: loadVector('aligned'),
  vstoren: storeVector('plain'),
  vstore_half: storeVector('half'),
  vstore_half_r: storeVector('half'),
  vstore_halfn: storeVector('half'),
  vstore_halfn_r: storeVector('half'),
  vstorea_halfn: storeVector('aligned'),
  vstorea_halfn_r: storeVector('aligned'),
  prefetch: () => zero(voidType),
});
