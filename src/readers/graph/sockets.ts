/** The types of sockets, their constants, and the conversions that a link makes by itself. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, i32, matrix, partCount, vector } from '../../ir/types.ts';
import type { Literal } from '../../ir/values.ts';
import { Composite, constant } from '../../ir/values.ts';
import type { Place } from './place.ts';

/** From the narrowest to the widest. */
export const SOCKET_TYPES = ['bool', 'int', 'float', 'vector', 'color', 'matrix'] as const;

export type SocketType = (typeof SOCKET_TYPES)[number];

/** An array is a vector, a colour or a matrix by columns, as its length says. */
export type SocketValue = boolean | number | readonly number[];

export const ARRAY_LENGTHS = { vector: 3, color: 4, matrix: 16 } as const;

const SCALARS = ['bool', 'int', 'float'] as const;
const UP_TO_COLOR = [...SCALARS, 'vector', 'color'] as const;

/** What may feed a socket of each type. No one number stands for a vector or a colour, so none is made from them. */
export const ACCEPTED = {
  bool: SCALARS,
  int: SCALARS,
  float: SCALARS,
  vector: UP_TO_COLOR,
  color: UP_TO_COLOR,
  matrix: ['matrix'],
} as const;

export const IR_TYPES: Readonly<Record<SocketType, Type>> = {
  bool,
  int: i32,
  float: f32,
  vector: vector(f32, 3),
  color: vector(f32, 4),
  matrix: matrix(f32, 4, 4),
};

export function accepts(socket: SocketType, given: SocketType): boolean {
  return (ACCEPTED[socket] as readonly SocketType[]).includes(given);
}

export function checkConversion(given: SocketType, socket: SocketType, origin: string, place: Place): void {
  if (!accepts(socket, given)) place.fail(`${origin} has the type ${given}, which does not convert to ${socket}`);
}

export function isFloat32(value: unknown): value is number {
  return typeof value === 'number' && Number.isFinite(Math.fround(value));
}

/** Checks that `value` is a constant of some type, and gives that type. */
export function typeOfConstant(value: unknown, place: Place): SocketType {
  if (typeof value === 'boolean') return 'bool';
  if (isFloat32(value)) return 'float';
  if (Array.isArray(value) && Array.from(value).every(isFloat32)) {
    const type = (['vector', 'color', 'matrix'] as const).find((name) => ARRAY_LENGTHS[name] === value.length);
    if (type) return type;
  }
  return place.expected('a boolean, a finite number, or an array of 3, 4 or 16 finite numbers', value);
}

export function readConstant(value: unknown, type: SocketType, place: Place): Literal {
  checkConversion(typeOfConstant(value, place), type, 'the constant', place);
  if (type === 'int' && typeof value === 'number' && value !== (value | 0))
    place.expected('a whole number of 32 bits', value);
  return literalOf(value as SocketValue, type);
}

function floats(type: Type, values: readonly number[]): Literal {
  return new Composite(
    type,
    values.map((value) => constant(f32, value)),
  );
}

/** A number stands for every component but a colour's alpha. */
export function literalOf(value: SocketValue, type: SocketType): Literal {
  const irType = IR_TYPES[type];
  if (irType.kind === 'scalar') return constant(irType, type === 'bool' ? Boolean(value) : Number(value));
  const spread = (length: number) => (typeof value === 'object' ? value : Array<number>(length).fill(Number(value)));
  if (irType.kind !== 'matrix') return floats(irType, [...spread(ARRAY_LENGTHS.vector), 1].slice(0, partCount(irType)));
  const elements = spread(ARRAY_LENGTHS.matrix);
  const columns = [0, 4, 8, 12].map((start) => floats(irType.element, elements.slice(start, start + 4)));
  return new Composite(irType, columns);
}

export function construct(builder: Builder, type: SocketType, parts: Value[]): Value {
  return builder.emit('construct', IR_TYPES[type], parts);
}

/** `to` accepts `from`. */
export function convert(builder: Builder, value: Value, from: SocketType, to: SocketType): Value {
  if (from === to) return value;
  if (to === 'bool') return builder.compare('ne', value, 0);
  if (to === 'int') return builder.convert(value, i32);
  if (to === 'float') return builder.convert(value, f32);
  const spread = value.type.kind === 'vector' ? value : builder.splat(builder.convert(value, f32), 3);
  const parts = builder.partsOf(spread).slice(0, 3);
  return construct(builder, to, to === 'color' ? [...parts, constant(f32, 1)] : parts);
}
