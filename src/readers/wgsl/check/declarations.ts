/** Declarations of values, variables and structures. */

import { checkLimit } from '../../../base/limits.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import { CONST, type Expression, type Let, OVERRIDE, type Override, rootOf, type Variable } from '../tree.ts';
import {
  BOOL,
  CONSTRUCTIBLE,
  CREATION_FIXED_FOOTPRINT,
  isIn,
  type Member,
  struct,
  type StructType,
  type Type,
} from '../types.ts';
import { checkPlacement, checkStoreType, type Placement } from './address-spaces.ts';
import { type Attributes, gatherAttributes, integerArgument } from './attributes.ts';
import type { Context, Meaning } from './context.ts';
import { checkValue } from './expressions.ts';
import { checkMemberLocations, checkStageIo, IO_ATTRIBUTES } from './stage-io.ts';
import { checkType, checkTypeLimits } from './type-names.ts';
import { coerce, concretized, requirePhase } from './values.ts';

/** The effective type of a declaration, and its initializer converted to that. */
function checkTyping(context: Context, declaration: ast.ValueDeclaration): { type: Type; initializer?: Expression } {
  const { kind, name, span } = declaration;
  const declared = declaration.type && checkType(context, declaration.type);
  if (!declaration.initializer) return { type: declared ?? fail(`'${name}' needs a type or an initializer`, span) };
  let initializer = checkValue(context, declaration.initializer);
  if (declared) initializer = coerce(context, initializer, declared, `the initializer of '${name}'`);
  else if (kind !== 'const') initializer = concretized(context, initializer);
  return { type: initializer.type, initializer };
}

export function checkConst(context: Context, declaration: ast.ValueDeclaration): Meaning {
  const initializer = checkTyping(context, declaration).initializer as Expression;
  return { kind: 'const', initializer: requirePhase(initializer, CONST, "the initializer of a 'const'") };
}

export function checkLet(context: Context, declaration: ast.ValueDeclaration): Let {
  const { name, span } = declaration;
  const initializer = checkTyping(context, declaration).initializer as Expression;
  const { type } = initializer;
  if (type.kind !== 'pointer' && !isIn(type, CONSTRUCTIBLE)) fail(`a 'let' cannot be of type '${type.name}'`, span);
  return {
    kind: 'let',
    name,
    span,
    type,
    initializer,
    root: type.kind === 'pointer' ? rootOf(initializer) : undefined,
  };
}

export function checkOverride(context: Context, declaration: ast.ValueDeclaration): Override {
  const { name, span } = declaration;
  const { id } = gatherAttributes(declaration.attributes, ['id'], "an 'override'");
  const { type, initializer } = checkTyping(context, declaration);
  if (type.kind !== 'scalar') fail(`an 'override' must be a scalar, not '${type.name}'`, span);
  if (initializer) requirePhase(initializer, OVERRIDE, "the initializer of an 'override'");
  return { kind: 'override', name, span, type, initializer, id: id && integerArgument(context, id, 0, 65535) };
}

function placementOf(
  context: Context,
  { template, span }: ast.ValueDeclaration,
  type: Type,
  isLocal: boolean,
): Placement {
  if (!template) {
    if (isLocal) return { space: 'function', access: 'read_write' };
    if (type.kind === 'texture' || type.kind === 'sampler') return { space: 'handle', access: 'read' };
    fail("a 'var' at module scope needs an address space, such as 'var<private>'", span);
  }
  if (template.length > 2) fail("a 'var' takes at most an address space and an access mode", template[2].span);
  const placement = checkPlacement(context, template[0], template[1]);
  if ((placement.space === 'function') !== isLocal) {
    fail(
      `a variable in '${placement.space}' cannot be declared ${isLocal ? 'in a function' : 'at module scope'}`,
      span,
    );
  }
  return placement;
}

function checkBinding(
  context: Context,
  { attributes, name, span }: ast.ValueDeclaration,
  { space }: Placement,
): Variable['binding'] {
  const isResource = space === 'uniform' || space === 'storage' || space === 'handle';
  const { group, binding } = gatherAttributes(
    attributes,
    isResource ? ['group', 'binding'] : [],
    `a variable in '${space}'`,
  );
  if (!isResource) return undefined;
  if (!group || !binding) fail(`'${name}' is a resource, so it needs both '@group' and '@binding'`, span);
  return { group: integerArgument(context, group, 0), binding: integerArgument(context, binding, 0) };
}

export function checkVariable(context: Context, declaration: ast.ValueDeclaration, isLocal: boolean): Variable {
  const { name, span } = declaration;
  const { type, initializer } = checkTyping(context, declaration);
  const placement = placementOf(context, declaration, type, isLocal);
  const { space, access } = placement;
  if (space !== 'handle') checkStoreType(context, type, placement, declaration.type?.span ?? span);
  if (initializer && !isLocal) {
    if (space !== 'private') fail(`a variable in '${space}' cannot have an initializer`, initializer.span);
    requirePhase(initializer, OVERRIDE, "the initializer of a 'var<private>'");
  }
  return {
    kind: 'var',
    name,
    span,
    type,
    space,
    access,
    initializer,
    binding: checkBinding(context, declaration, placement),
  };
}

export function checkAssertion(context: Context, assertion: ast.Assertion): void {
  const what = "the condition of a 'const_assert'";
  const condition = requirePhase(coerce(context, checkValue(context, assertion.condition), BOOL, what), CONST, what);
  if (condition.kind === 'constant' && !condition.value) fail('this assertion is false', condition.span);
}

function checkMemberLayout(context: Context, { size, align }: Attributes, type: Type): Pick<Member, 'size' | 'align'> {
  if (size && !isIn(type, CREATION_FIXED_FOOTPRINT))
    fail("'@size' cannot be applied to a runtime-sized array", size.span);
  const alignment = align && integerArgument(context, align, 1);
  if (alignment && (alignment & (alignment - 1)) !== 0)
    fail("the argument of '@align' must be a power of two", align.span);
  return { size: size && integerArgument(context, size, type.size), align: alignment };
}

function checkStructMember(context: Context, member: ast.TypedName, isLast: boolean): Omit<Member, 'offset'> {
  const { name, span } = member;
  const type = checkType(context, member.type);
  const isRuntimeArray = type.kind === 'array' && type.count === undefined;
  if (isRuntimeArray && !isLast) fail('only the last member of a structure can be a runtime-sized array', span);
  if (!isRuntimeArray && !isIn(type, CREATION_FIXED_FOOTPRINT)) {
    fail(`'${type.name}' cannot be a member of a structure`, member.type.span);
  }
  const attributes = gatherAttributes(member.attributes, ['align', 'size', 'blend_src', ...IO_ATTRIBUTES], 'a member');
  return {
    name,
    span,
    type,
    io: checkStageIo(context, attributes, type),
    ...checkMemberLayout(context, attributes, type),
  };
}

export function checkStruct(context: Context, { name, span, members }: ast.StructDeclaration): StructType {
  checkLimit('number of structure members', members.length, span);
  const names = new Set<string>();
  const checked = members.map((member, i) => {
    if (names.has(member.name)) fail(`'${name}' already has a member '${member.name}'`, member.span);
    names.add(member.name);
    return checkStructMember(context, member, i === members.length - 1);
  });
  const type = checkTypeLimits(struct(name, checked), span);
  checkMemberLocations(type, span);
  return type;
}
