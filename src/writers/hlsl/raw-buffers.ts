/** Accesses to the storage buffers in which a pointer is an offset, in bytes or in words. */
import { partLayout, runtimeArrayOf } from '../../ir/layout.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { Type } from '../../ir/types.ts';
import { scalarOf, u32, withScalar } from '../../ir/types.ts';
import type { RuntimeArray } from '../../passes/legalise/buffers/lengths.ts';
import { uncountedBytes } from '../../passes/legalise/buffers/lengths.ts';
import { layoutAt } from '../../passes/legalise/pointers.ts';
import { NOTHING } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { atom, binary, call, swizzle } from '../text/expression.ts';
import type { BufferForm } from './buffer-forms.ts';
import type { HlslTypes } from './types.ts';

/** The offset is `moving + fixed`. */
export interface RawPlace extends Expression {
  readonly buffer: string;
  readonly isInWords: boolean;
  readonly moving: Expression | undefined;
  readonly fixed: number;
}

export const isRawPlace = (place: Expression): place is RawPlace => 'buffer' in place;

export function startOf(buffer: string, isInWords: boolean): RawPlace {
  return { ...atom(buffer), buffer, isInWords, moving: undefined, fixed: 0 };
}

export function offsetOf({ moving, fixed }: RawPlace, further = 0): Expression {
  const rest = atom(`${fixed + further}u`);
  return moving ? (fixed + further === 0 ? moving : binary(moving, '+', rest)) : rest;
}

export const wordAt = (place: RawPlace, further = 0): Expression =>
  atom(`${place.buffer}[${offsetOf(place, further).text}]`);

export function rawAccess({ operands: [base, index] }: Operation, place: RawPlace, at: Expression): RawPlace {
  const { offset: bytes } = partLayout(layoutAt(base), index.kind === 'constant' ? index.value : 1);
  const offset = place.isInWords ? bytes / 4 : bytes;
  if (index.kind === 'constant') return { ...place, fixed: (place.fixed + offset) >>> 0 };
  const count = index.type === u32 ? at : call('uint', [at]);
  const step = offset === 1 ? count : binary(count, '*', atom(`${offset}u`));
  return { ...place, moving: place.moving ? binary(place.moving, '+', step) : step };
}

const width = (type: Type) => (type.kind === 'vector' ? type.count : '');
const componentsOf = (type: Type) => Array.from({ length: lengthOf(type) }, (_, index) => index);

export function rawLoad(dialect: HlslTypes, type: Type, place: RawPlace): Expression {
  if (scalarOf(type).bits !== 32) return call(`${place.buffer}.Load<${dialect.type(type)}>`, [offsetOf(place)]);
  if (!place.isInWords)
    return dialect.reinterpret(call(`${place.buffer}.Load${width(type)}`, [offsetOf(place)]), u32, type);
  const words = componentsOf(type).map((index) => wordAt(place, index));
  return dialect.reinterpret(words.length === 1 ? words[0] : call(`uint${words.length}`, words), u32, type);
}

export function rawStore(dialect: HlslTypes, type: Type, place: RawPlace, value: Expression): Expression {
  const scalar = scalarOf(type);
  if (scalar.bits !== 32) return call(`${place.buffer}.Store<${dialect.type(type)}>`, [offsetOf(place), value]);
  const words = dialect.reinterpret(value, scalar, withScalar(type, u32));
  if (!place.isInWords) return call(`${place.buffer}.Store${width(type)}`, [offsetOf(place), words]);
  if (type.kind === 'scalar') return atom(`${wordAt(place).text} = ${words.text}`);
  for (const index of componentsOf(type))
    dialect.emit(`${wordAt(place, index).text} = ${dialect.reinterpret(swizzle(value, [index]), scalar, u32).text};`);
  return NOTHING;
}

/** For a buffer of any form. */
export function arrayLength(dialect: HlslTypes, root: Value, buffer: string, { kind }: BufferForm): Expression {
  const array = runtimeArrayOf(layoutAt(root)) as RuntimeArray;
  const unit = kind === 'words' ? 4 : 1;
  const skipped = uncountedBytes(array) / unit;
  const [size, stride] = dialect.namesBeside(buffer, 'size', 'stride');
  const rest = skipped === 0 ? size : `(${size} ${skipped > 0 ? '-' : '+'} ${Math.abs(skipped)}u)`;
  const outputs = kind === 'bytes' ? size : `${size}, ${stride}`;
  const length = kind === 'list' ? size : `${rest} / ${array.layout.stride / unit}u`;
  const body = [`uint ${outputs};`, `${buffer}.GetDimensions(${outputs});`, `return ${length};`];
  return call(dialect.define(`${buffer}_length`, 'uint NAME()', body), []);
}
