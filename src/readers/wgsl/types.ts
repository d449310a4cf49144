/** WGSL's own types. Unlike the IR's they include abstract numbers, references and override-sized arrays. */

import type { Span } from '../../base/source.ts';
import { roundUp } from '../../ir/layout.ts';
import type { Expression, StageIo } from './tree.ts';

export type ScalarName = 'bool' | 'i32' | 'u32' | 'f32' | 'f16' | 'abstract-int' | 'abstract-float';
export type AddressSpace = 'function' | 'private' | 'workgroup' | 'uniform' | 'storage' | 'handle';
export const ACCESS_MODES = ['read', 'write', 'read_write'] as const;
export type AccessMode = (typeof ACCESS_MODES)[number];

/** The specification's classes of types, as bits. A composite is in those that all of its parts are in. */
export const CONSTRUCTIBLE = 1;
export const HOST_SHAREABLE = 2;
export const FIXED_FOOTPRINT = 4;
export const CREATION_FIXED_FOOTPRINT = 8;
export const PLAIN = 16;
export const WITHOUT_ATOMICS = 32;
const EVERY_CLASS = 63;

interface Traits {
  /** As written in WGSL. */
  readonly name: string;
  readonly classes: number;
  /** In bytes, counting one element of an array whose length is not yet known. */
  readonly size: number;
  readonly align: number;
  readonly depth: number;
}

export interface ScalarType extends Traits {
  readonly kind: 'scalar';
  readonly name: ScalarName;
}

export interface VectorType extends Traits {
  readonly kind: 'vector';
  readonly element: ScalarType;
  readonly count: number;
}

/** `count` columns. */
export interface MatrixType extends Traits {
  readonly kind: 'matrix';
  readonly element: VectorType;
  readonly count: number;
}

export interface ArrayType extends Traits {
  readonly kind: 'array';
  readonly element: Type;
  /** A number, an override-expression, or absent for a runtime-sized array. */
  readonly count?: number | Expression;
  readonly stride: number;
}

export interface Member {
  readonly name: string;
  readonly type: Type;
  readonly offset: number;
  /** From attributes. */
  readonly size?: number;
  readonly align?: number;
  readonly span?: Span;
  readonly io?: StageIo;
}

export interface StructType extends Traits {
  readonly kind: 'struct';
  readonly members: readonly Member[];
  readonly indexByName: ReadonlyMap<string, number>;
  /** The builtin function whose result this is. */
  readonly resultOf?: StructBuiltin;
}

export interface AtomicType extends Traits {
  readonly kind: 'atomic';
  readonly element: ScalarType;
}

export interface ViewType extends Traits {
  readonly kind: 'pointer' | 'reference';
  readonly store: Type;
  readonly space: AddressSpace;
  readonly access: AccessMode;
}

export interface TextureType extends Traits {
  readonly kind: 'texture';
  readonly family: 'sampled' | 'depth' | 'storage' | 'external';
  readonly dimension: '1d' | '2d' | '3d' | 'cube';
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  readonly channel: ScalarType;
  readonly format?: string;
  readonly access?: AccessMode;
}

export interface SamplerType extends Traits {
  readonly kind: 'sampler';
  readonly comparison: boolean;
}

export type Type =
  | ScalarType
  | VectorType
  | MatrixType
  | ArrayType
  | StructType
  | AtomicType
  | ViewType
  | TextureType
  | SamplerType
  | (Traits & { readonly kind: 'void' });

/** The traits of a type that has no layout. */
export const OPAQUE = { classes: 0, size: 0, align: 1, depth: 0 };

function scalar(name: ScalarName, size: number, classes = EVERY_CLASS): ScalarType {
  return { kind: 'scalar', name, classes, size, align: size, depth: 0 };
}

export const BOOL = scalar('bool', 4, EVERY_CLASS & ~HOST_SHAREABLE);
export const I32 = scalar('i32', 4);
export const U32 = scalar('u32', 4);
export const F32 = scalar('f32', 4);
export const F16 = scalar('f16', 2);
export const ABSTRACT_INT = scalar('abstract-int', 4);
export const ABSTRACT_FLOAT = scalar('abstract-float', 4);
export const VOID: Type = { kind: 'void', name: 'no value', ...OPAQUE };
export const SAMPLER: SamplerType = { kind: 'sampler', name: 'sampler', comparison: false, ...OPAQUE };
export const COMPARISON_SAMPLER: SamplerType = { ...SAMPLER, name: 'sampler_comparison', comparison: true };

/** In the order that automatic conversions prefer. */
export const SCALARS = [ABSTRACT_INT, I32, U32, ABSTRACT_FLOAT, F32, F16, BOOL];

export function isIn(type: Type, typeClass: number): boolean {
  return (type.classes & typeClass) !== 0;
}

export function isInteger(type: Type | undefined): boolean {
  return type === I32 || type === U32 || type === ABSTRACT_INT;
}

export function isFloat(type: Type | undefined): boolean {
  return type === F32 || type === F16 || type === ABSTRACT_FLOAT;
}

export function isView(type: Type): type is ViewType {
  return type.kind === 'pointer' || type.kind === 'reference';
}

export function isNumericScalarOrVector(type: Type): boolean {
  return (type.kind === 'scalar' || type.kind === 'vector') && leafOf(type) !== BOOL;
}

/** What a pointer or a reference refers to. Any other type is its own content. */
export function contentOf(type: Type): Type {
  return isView(type) ? type.store : type;
}

/** The type of part `index` of a composite. */
export function partType(type: Type, index: number): Type {
  return type.kind === 'struct' ? type.members[index].type : (type as Type & { element: Type }).element;
}

/** Types made only of scalars are shared, so that they compare by identity. There are finitely many. */
const shared = new Map<string, Type>();

export function share<Shared extends Type>(name: string, create: (name: string) => Shared): Shared {
  let type = shared.get(name) as Shared | undefined;
  if (!type) shared.set(name, (type = create(name)));
  return type;
}

export function vector(element: ScalarType, count: number): VectorType {
  return share(`vec${count}<${element.name}>`, (name) => {
    const align = (count === 2 ? 2 : 4) * element.size;
    return {
      kind: 'vector',
      name,
      element,
      count,
      classes: element.classes,
      size: count * element.size,
      align,
      depth: 1,
    };
  });
}

export function scalarOrVector(element: ScalarType, count: number): ScalarType | VectorType {
  return count === 1 ? element : vector(element, count);
}

export function matrix(leaf: ScalarType, columns: number, rows: number): MatrixType {
  return share(`mat${columns}x${rows}<${leaf.name}>`, (name) => {
    const element = vector(leaf, rows);
    const { align, classes } = element;
    return { kind: 'matrix', name, element, count: columns, classes, size: columns * align, align, depth: 2 };
  });
}

export function atomic(element: ScalarType): AtomicType {
  const classes = EVERY_CLASS & ~CONSTRUCTIBLE & ~WITHOUT_ATOMICS;
  return share(`atomic<${element.name}>`, (name) => ({ ...element, kind: 'atomic', name, element, classes }));
}

export function array(element: Type, count?: number | Expression): ArrayType {
  const { align } = element;
  const stride = roundUp(element.size, align);
  const common = { kind: 'array', element, count, stride, align, depth: element.depth + 1 } as const;
  if (typeof count === 'number') {
    return { ...common, name: `array<${element.name}, ${count}>`, classes: element.classes, size: count * stride };
  }
  const lost = CONSTRUCTIBLE | CREATION_FIXED_FOOTPRINT | (count ? 0 : FIXED_FOOTPRINT);
  const countText = count ? `, ${count.span.source.text.slice(count.span.start, count.span.end)}` : '';
  return { ...common, name: `array<${element.name}${countText}>`, classes: element.classes & ~lost, size: stride };
}

export function struct(name: string, specifications: readonly Omit<Member, 'offset'>[]): StructType {
  let [end, align, depth, classes] = [0, 1, 0, EVERY_CLASS];
  const members = specifications.map((member): Member => {
    const memberAlign = member.align ?? member.type.align;
    const offset = roundUp(end, memberAlign);
    end = offset + (member.size ?? member.type.size);
    align = Math.max(align, memberAlign);
    depth = Math.max(depth, member.type.depth + 1);
    classes &= member.type.classes;
    return { ...member, offset };
  });
  const indexByName = new Map(members.map((member, index) => [member.name, index]));
  return { kind: 'struct', name, members, indexByName, classes, size: roundUp(end, align), align, depth };
}

export type StructBuiltin = 'frexp' | 'modf' | 'atomicCompareExchangeWeak';

/** The structure that `builtin` returns for an argument of type `first`. */
export function resultStruct(builtin: StructBuiltin, first: Type): StructType {
  return share(`__${builtin}_result<${first.name}>`, (name) => {
    const exponent = withLeaf(first, leafOf(first) === ABSTRACT_FLOAT ? ABSTRACT_INT : I32);
    const fields: Record<StructBuiltin, Record<string, Type>> = {
      frexp: { fract: first, exp: exponent },
      modf: { fract: first, whole: first },
      atomicCompareExchangeWeak: { old_value: first, exchanged: BOOL },
    };
    const members = Object.entries(fields[builtin]).map(([member, type]) => ({ name: member, type }));
    return { ...struct(name, members), resultOf: builtin };
  });
}

export function view(kind: ViewType['kind'], space: AddressSpace, store: Type, access: AccessMode): ViewType {
  const name = `${kind === 'pointer' ? 'ptr' : 'ref'}<${space}, ${store.name}, ${access}>`;
  return { kind, name, space, store, access, ...OPAQUE };
}

function sameCount(a: ArrayType['count'], b: ArrayType['count']): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return a === b || (a.kind === 'name' && b.kind === 'name' && a.symbol === b.symbol);
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'array' && b.kind === 'array') return sameCount(a.count, b.count) && sameType(a.element, b.element);
  if (!isView(a) || !isView(b)) return false;
  return a.kind === b.kind && a.space === b.space && a.access === b.access && sameType(a.store, b.store);
}

/** The scalar type that conversions of `type` act on, if there is one. */
export function leafOf(type: Type): ScalarType | undefined {
  switch (type.kind) {
    case 'scalar':
      return type;
    case 'vector':
      return type.element;
    case 'matrix':
    case 'array':
      return leafOf(type.element);
    case 'struct':
      return type.resultOf && leafOf(type.members[0].type);
    default:
      return undefined;
  }
}

/** The type of the same shape with another leaf. */
export function withLeaf(type: Type, leaf: ScalarType): Type {
  switch (type.kind) {
    case 'scalar':
      return leaf;
    case 'vector':
      return vector(leaf, type.count);
    case 'matrix':
      return matrix(leaf, type.count, type.element.count);
    case 'array':
      return array(withLeaf(type.element, leaf), type.count);
    case 'struct':
      return type.resultOf ? resultStruct(type.resultOf, withLeaf(type.members[0].type, leaf)) : type;
    default:
      return type;
  }
}

function leafConverts(from: ScalarType | undefined, to: ScalarType): boolean {
  return from === to || (from === ABSTRACT_INT && to !== BOOL) || (from === ABSTRACT_FLOAT && isFloat(to));
}

/** Whether there is a feasible automatic conversion. */
export function converts(from: Type, to: Type): boolean {
  if (sameType(from, to)) return true;
  const leaf = leafOf(to);
  return leaf !== undefined && leafConverts(leafOf(from), leaf) && sameType(withLeaf(from, leaf), to);
}

/** The best of `candidates` that the leaves of all `types` convert to. */
export function commonLeaf(
  types: readonly Type[],
  candidates: readonly ScalarType[] = SCALARS,
): ScalarType | undefined {
  return candidates.find((candidate) => types.every((type) => leafConverts(leafOf(type), candidate)));
}

export function concretize(type: Type): Type {
  const leaf = leafOf(type);
  if (leaf === ABSTRACT_INT) return withLeaf(type, I32);
  return leaf === ABSTRACT_FLOAT ? withLeaf(type, F32) : type;
}
