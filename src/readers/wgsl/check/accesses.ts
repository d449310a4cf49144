/** Indexing, members, swizzles, `&` and `*`. */

import type { Span } from '../../../base/source.ts';
import { fail } from '../errors.ts';
import type { Token } from '../syntax/lexer.ts';
import { CONST, type Expression, RUNTIME } from '../tree.ts';
import { contentOf, isInteger, isView, type Type, vector, view } from '../types.ts';
import type { Context } from './context.ts';
import { concretized, fold, latestPhase, load } from './values.ts';

/** A part of a memory view is a reference, and a part of a value is a value. */
function partOf({ type }: Expression, part: Type): Type {
  return isView(type) ? view('reference', type.space, part, type.access) : part;
}

export function checkIndexing(context: Context, base: Expression, index: Expression, span: Span): Expression {
  if (!isInteger(index.type)) fail(`an index must be an integer, not '${index.type.name}'`, index.span);
  const args = [index.phase === CONST ? base : concretized(context, base), concretized(context, index)];
  const type = contentOf(args[0].type);
  if (type.kind !== 'array' && type.kind !== 'vector' && type.kind !== 'matrix') {
    fail(`a value of type '${type.name}' cannot be indexed`, base.span);
  }
  return fold(context, { kind: 'index', type: partOf(base, type.element), phase: latestPhase(args), span, args });
}

function swizzleIndices(letters: Token, count: number): number[] {
  const { text } = letters;
  const alphabet = 'xyzw'.includes(text[0]) ? 'xyzw' : 'rgba';
  const indices = [...text].map((letter) => alphabet.indexOf(letter));
  if (text.length <= 4 && indices.every((index) => index >= 0 && index < count)) return indices;
  return fail(`'${text}' is not a swizzle of a vector of ${count} components`, letters);
}

export function checkMember(context: Context, base: Expression, name: Token, span: Span): Expression {
  const type = contentOf(base.type);
  const member = (index: number, part: Type) =>
    fold(context, { kind: 'member', type: partOf(base, part), phase: base.phase, span, args: [base], index });
  if (type.kind === 'vector') {
    const indices = swizzleIndices(name, type.count);
    if (indices.length === 1) return member(indices[0], type.element);
    const value = load(context, base.type.kind === 'pointer' ? dereference(base, base.span) : base);
    const result = vector(type.element, indices.length);
    return fold(context, { kind: 'swizzle', type: result, phase: value.phase, span, args: [value], indices });
  }
  const index = type.kind === 'struct' ? type.indexByName.get(name.text) : undefined;
  if (type.kind !== 'struct' || index === undefined) fail(`'${type.name}' has no member '${name.text}'`, name);
  return member(index, type.members[index].type);
}

export function dereference(pointer: Expression, span: Span): Expression {
  const { type } = pointer;
  if (type.kind !== 'pointer') fail(`'*' needs a pointer, not '${contentOf(type).name}'`, span);
  return {
    kind: 'view',
    type: view('reference', type.space, type.store, type.access),
    phase: RUNTIME,
    span,
    args: [pointer],
  };
}

export function addressOf(reference: Expression, span: Span): Expression {
  const { type, kind, args } = reference;
  if (type.kind !== 'reference') fail("'&' needs a variable or a part of one", span);
  if (type.space === 'handle') fail('a texture or a sampler has no address', span);
  if ((kind === 'index' || kind === 'member') && contentOf(args[0].type).kind === 'vector') {
    fail('a component of a vector has no address', span);
  }
  return {
    kind: 'view',
    type: view('pointer', type.space, type.store, type.access),
    phase: RUNTIME,
    span,
    args: [reference],
  };
}
