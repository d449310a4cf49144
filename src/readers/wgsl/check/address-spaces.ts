/** What each address space can hold. */

import type { Span } from '../../../base/source.ts';
import { roundUp } from '../../../ir/layout.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import {
  ACCESS_MODES,
  type AccessMode,
  type AddressSpace,
  CONSTRUCTIBLE,
  FIXED_FOOTPRINT,
  HOST_SHAREABLE,
  isIn,
  PLAIN,
  type StructType,
  type Type,
  WITHOUT_ATOMICS,
} from '../types.ts';
import type { Context } from './context.ts';

const SPELLABLE_SPACES: readonly AddressSpace[] = ['function', 'private', 'workgroup', 'uniform', 'storage'];

export interface Placement {
  readonly space: AddressSpace;
  readonly access: AccessMode;
}

/** The template arguments of a `var` or a `ptr`. */
export function checkPlacement(context: Context, spaceName: ast.Expression, accessName?: ast.Expression): Placement {
  const space = context.enumerant(spaceName, SPELLABLE_SPACES, 'an address space');
  if (!accessName) return { space, access: space === 'uniform' || space === 'storage' ? 'read' : 'read_write' };
  const access = context.enumerant(accessName, ACCESS_MODES, 'an access mode');
  if (space !== 'storage') fail("only the 'storage' address space takes an access mode", accessName.span);
  if (access === 'write') fail("the access mode of 'storage' must be 'read' or 'read_write'", accessName.span);
  return { space, access };
}

function unfitness(type: Type, { space, access }: Placement): string | undefined {
  if (!isIn(type, PLAIN)) return 'it is not a plain type';
  if (!isIn(type, WITHOUT_ATOMICS) && space !== 'workgroup' && !(space === 'storage' && access === 'read_write')) {
    return "atomics belong in 'workgroup' or in 'storage' with 'read_write' access";
  }
  if (!isIn(type, FIXED_FOOTPRINT) && space !== 'storage') return "runtime-sized arrays belong in 'storage'";
  if (type.kind === 'array' && typeof type.count === 'object' && space !== 'workgroup') {
    return "override-sized arrays belong in 'workgroup'";
  }
  if (space === 'uniform' || space === 'storage')
    return isIn(type, HOST_SHAREABLE) ? undefined : 'it is not host-shareable';
  return space === 'workgroup' || isIn(type, CONSTRUCTIBLE) ? undefined : 'it is not constructible';
}

export function checkStoreType(context: Context, type: Type, placement: Placement, span: Span): void {
  const problem = unfitness(type, placement);
  if (problem) fail(`'${type.name}' cannot be in the '${placement.space}' address space: ${problem}`, span);
  checkLayout(context, type, placement.space === 'uniform', span);
}

function checkLayout(context: Context, type: Type, isUniform: boolean, span: Span): void {
  if (type.kind === 'array') {
    if (isUniform && type.stride % 16 !== 0) {
      fail(
        `in 'uniform', array elements must be a multiple of 16 bytes apart, but those of '${type.name}' are ${type.stride}`,
        span,
      );
    }
    checkLayout(context, type.element, isUniform, span);
  } else if (type.kind === 'struct') {
    const checked = isUniform ? context.laidOut.uniform : context.laidOut.elsewhere;
    if (checked.has(type)) return;
    checked.add(type);
    for (const member of type.members) {
      if (member.align !== undefined && member.align < member.type.align) {
        fail(`the alignment of '${member.name}' must be a multiple of ${member.type.align}`, member.span ?? span);
      }
      checkLayout(context, member.type, isUniform, member.span ?? span);
    }
    if (isUniform) checkUniformOffsets(type, span);
  }
}

function checkUniformOffsets({ members }: StructType, use: Span): void {
  let free = 0;
  for (const { name, type, offset, span = use } of members) {
    if ((type.kind === 'array' || type.kind === 'struct') && offset % 16 !== 0) {
      fail(`in 'uniform', '${name}' must be at a multiple of 16 bytes, but it is at ${offset}; use @align(16)`, span);
    }
    if (offset < free)
      fail(`in 'uniform', '${name}' must be at ${free} or later, past the padded structure before it`, span);
    free = type.kind === 'struct' ? offset + roundUp(type.size, 16) : 0;
  }
}
