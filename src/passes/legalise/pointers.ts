/** What a pointer or a handle leads to, and where it came from. */
import type { Layout } from '../../ir/layout.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import type { AddressSpace, PointerType, Type } from '../../ir/types.ts';

export const isOpaque = ({ kind }: Type) => kind === 'pointer' || kind === 'handle';

export function isDerived(value: Value): value is Operation {
  return value.kind === 'operation' && isOpaque(value.type) && value.op !== 'variable';
}

/** The variable or parameter that a pointer or a handle is derived from. */
export function rootOf(value: Value): Value {
  return isDerived(value) ? rootOf(value.operands[0]) : value;
}

export function layoutAt(pointer: Value): Layout {
  return (pointer.type as PointerType).layout;
}

export function isIn({ type }: Value, ...spaces: AddressSpace[]): boolean {
  return type.kind === 'pointer' && spaces.includes(type.space);
}
