import type { Layout } from './layout.ts';
import type { Override } from './values.ts';

export type Type =
  VoidType | ScalarType | VectorType | MatrixType | ArrayType | StructType | PointerType | HandleType | MemoryType;

export type ScalarName = 'bool' | `${'i' | 'u'}${8 | 16 | 32 | 64}` | `f${16 | 32 | 64}`;
export type ScalarFamily = 'bool' | 'signed' | 'unsigned' | 'float';

export interface VoidType {
  readonly kind: 'void';
}

/** There is one object for each scalar and each vector type, so they compare with `===`. */
export interface ScalarType {
  readonly kind: 'scalar';
  readonly name: ScalarName;
  readonly family: ScalarFamily;
  /** In memory; a `bool` takes a word. */
  readonly bits: 8 | 16 | 32 | 64;
}

/** A shader's vector at the high level, and a value for each lane at the machine level. */
export interface VectorType {
  readonly kind: 'vector';
  readonly element: ScalarType;
  readonly count: number;
}

/** `count` columns. Whether memory holds it by rows or by columns is a matter of layout. */
export interface MatrixType {
  readonly kind: 'matrix';
  readonly element: VectorType;
  readonly count: number;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly element: Type;
  /** `undefined` where the bound buffer decides. Only a workgroup variable's outermost array has an override. */
  readonly count: number | Override | undefined;
}

/** Structs are equal only if they are the same object. */
export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly members: readonly { readonly name: string; readonly type: Type }[];
}

export type AddressSpace = 'function' | 'private' | 'workgroup' | 'uniform' | 'storage';

export interface PointerType {
  readonly kind: 'pointer';
  readonly space: AddressSpace;
  readonly layout: Layout;
}

export type TextureDimension = '1d' | '1d-array' | '2d' | '2d-array' | 'cube' | 'cube-array' | '3d' | 'rect' | 'buffer';

export type Handle =
  | { readonly kind: 'sampler'; readonly comparison: boolean }
  | {
      readonly kind: 'texture';
      readonly dimension: TextureDimension;
      readonly sampleType: 'f32' | 'i32' | 'u32' | 'depth';
      readonly multisampled: boolean;
      /** It brings its own sampler. */
      readonly combined?: boolean;
    }
  | {
      readonly kind: 'storage-texture';
      readonly dimension: TextureDimension;
      readonly format: string;
      readonly access: 'read' | 'write' | 'read_write';
      readonly multisampled?: boolean;
    }
  | { readonly kind: 'external-texture' };

export interface HandleType {
  readonly kind: 'handle';
  readonly handle: Handle;
  /** For an array of handles: its length, and those of the arrays within it. */
  readonly lengths?: readonly number[];
}

/** The type of a lowered memory. */
export interface MemoryType {
  readonly kind: 'memory';
}

const scalar = (name: ScalarName, family: ScalarFamily, bits: ScalarType['bits']): ScalarType => ({
  kind: 'scalar',
  name,
  family,
  bits,
});

export const voidType: VoidType = { kind: 'void' };
export const memoryType: MemoryType = { kind: 'memory' };
export const bool = scalar('bool', 'bool', 32);
export const i8 = scalar('i8', 'signed', 8);
export const u8 = scalar('u8', 'unsigned', 8);
export const i16 = scalar('i16', 'signed', 16);
export const u16 = scalar('u16', 'unsigned', 16);
export const i32 = scalar('i32', 'signed', 32);
export const u32 = scalar('u32', 'unsigned', 32);
export const i64 = scalar('i64', 'signed', 64);
export const u64 = scalar('u64', 'unsigned', 64);
export const f16 = scalar('f16', 'float', 16);
export const f32 = scalar('f32', 'float', 32);
export const f64 = scalar('f64', 'float', 64);

export const SCALARS: Record<ScalarName, ScalarType> = { bool, i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64 };

export function unsignedOfSize({ bits }: ScalarType): ScalarType {
  return SCALARS[`u${bits}`];
}

const vectors = new Map<ScalarType, VectorType[]>();

export function vector(element: ScalarType, count: number): VectorType {
  let byCount = vectors.get(element);
  if (!byCount) vectors.set(element, (byCount = []));
  return (byCount[count] ??= { kind: 'vector', element, count });
}

export function matrix(element: ScalarType, columns: number, rows: number): MatrixType {
  return { kind: 'matrix', element: vector(element, rows), count: columns };
}

export function array(element: Type, count: ArrayType['count']): ArrayType {
  return { kind: 'array', element, count };
}

export function pointer(space: AddressSpace, layout: Layout): PointerType {
  return { kind: 'pointer', space, layout };
}

export function isInteger(type: Type): boolean {
  return type.kind === 'scalar' && (type.family === 'signed' || type.family === 'unsigned');
}

export function isFloat(type: Type): boolean {
  return type.kind === 'scalar' && type.family === 'float';
}

/** What a scalar, vector or matrix is made of. */
export function scalarOf(type: Type): ScalarType {
  if (type.kind === 'scalar') return type;
  if (type.kind === 'vector') return type.element;
  if (type.kind === 'matrix') return type.element.element;
  throw new Error(`${typeName(type)} is not made of one scalar type`);
}

/** A scalar or vector of the same shape as `type`, made of `element`. */
export function withScalar(type: Type, element: ScalarType): Type {
  return type.kind === 'vector' ? vector(element, type.count) : element;
}

/** The type of a composite's part: a component, column, element or member. */
export function partType(type: Type, index: number): Type {
  if (type.kind === 'struct') return type.members[index].type;
  if ('element' in type) return type.element;
  throw new Error(`${typeName(type)} has no parts`);
}

/** How many parts a composite of fixed size has. */
export function partCount(type: Type): number {
  if (type.kind === 'struct') return type.members.length;
  if ('count' in type && typeof type.count === 'number') return type.count;
  throw new Error(`${typeName(type)} has no fixed number of parts`);
}

/** How many textures or samplers a handle, or an array of them, stands for. */
export function handleCount(type: Type): number {
  return (type.kind === 'handle' ? type.lengths : undefined)?.reduce((count, length) => count * length, 1) ?? 1;
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind === 'pointer')
    return b.kind === 'pointer' && a.space === b.space && sameType(a.layout.type, b.layout.type);
  if (a.kind === 'handle') return b.kind === 'handle' && typeName(a) === typeName(b);
  if (a.kind !== 'matrix' && a.kind !== 'array') return false;
  return a.kind === b.kind && a.count === b.count && sameType(a.element, b.element);
}

export function sameTypes(a: readonly Type[], b: readonly Type[]): boolean {
  return a.length === b.length && a.every((type, index) => sameType(type, b[index]));
}

/** The type as WGSL would spell it, for messages and reflection. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'void':
    case 'memory':
      return type.kind;
    case 'scalar':
    case 'struct':
      return type.name;
    case 'vector':
      return `vec${type.count}<${type.element.name}>`;
    case 'matrix':
      return `mat${type.count}x${type.element.count}<${type.element.element.name}>`;
    case 'array': {
      const count = typeof type.count === 'object' ? type.count.name : type.count;
      return `array<${typeName(type.element)}${count === undefined ? '' : `, ${count}`}>`;
    }
    case 'pointer':
      return `ptr<${type.space}, ${typeName(type.layout.type)}>`;
    case 'handle':
      return (type.lengths ?? []).reduceRight((name, length) => `array<${name}, ${length}>`, handleName(type.handle));
  }
}

function handleName(handle: Handle): string {
  if (handle.kind === 'sampler') return handle.comparison ? 'sampler_comparison' : 'sampler';
  if (handle.kind === 'external-texture') return 'texture_external';
  const dimension = handle.dimension.replace('-', '_');
  const shape = handle.multisampled ? `multisampled_${dimension}` : dimension;
  if (handle.kind === 'storage-texture') return `texture_storage_${shape}<${handle.format}, ${handle.access}>`;
  const prefix = handle.combined ? 'texture_combined' : 'texture';
  return handle.sampleType === 'depth' ? `${prefix}_depth_${shape}` : `${prefix}_${shape}<${handle.sampleType}>`;
}
