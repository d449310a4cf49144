/** One scalar's load, store or atomic at an address, as accesses to the memories that it may lie in. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import type { ScalarAccess } from '../../../ir/ops/addresses.ts';
import type { AtomicOperation } from '../../../ir/ops/memory.ts';
import type { Type } from '../../../ir/types.ts';
import { scalarOf, u32, voidType } from '../../../ir/types.ts';
import type { Memory } from '../../../ir/values.ts';
import { constant, FALSE, TRUE } from '../../../ir/values.ts';
import type { Origin, Path } from './paths.ts';
import { alignmentOf, locate } from './paths.ts';
import type { Anchor } from './space.ts';

const PRIMITIVE_OF = { loadAt: 'read', storeAt: 'write', atomicAt: 'update' } as const;

export interface Access {
  readonly op: keyof typeof PRIMITIVE_OF;
  readonly type: Type;
  readonly values: readonly Value[];
  readonly attribute: ScalarAccess | AtomicOperation;
}

export function originAt({ memory, displacement }: Anchor): Origin {
  return { memory, offset: constant(u32, displacement), valid: TRUE, alignment: alignmentOf(displacement) };
}

function permits({ space, writable }: Memory, { op, attribute }: Access): boolean {
  if (op === 'atomicAt') return (space === 'storage' || space === 'workgroup') && (writable || attribute === 'load');
  return writable || op === 'loadAt';
}

/** At most one of the origins is valid, and the accesses to the others do nothing. */
export function emitAccess(builder: Builder, access: Access, origins: readonly Origin[], path: Path): Value {
  const { op, type, values, attribute } = access;
  const bytes = scalarOf(values.at(0)?.type ?? type).bits / 8;
  const [part, operation] =
    typeof attribute === 'string' ? [{ displacement: 0, extent: bytes }, attribute] : [attribute];
  let result: Value | undefined;
  for (const origin of origins.filter(({ memory }) => permits(memory, access))) {
    const { offset, valid } = locate(builder, origin, path, part, bytes);
    const value = builder.emit(PRIMITIVE_OF[op], type, [origin.memory, offset, valid, ...values], operation);
    result = result && type !== voidType ? builder.select(valid, value, result) : value;
  }
  return result ?? (type === voidType ? FALSE : builder.operand(type, 0));
}
