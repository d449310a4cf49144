import type { Type } from '../../ir/types.ts';

const SHORT_SCALARS: Readonly<Record<string, string | undefined>> = { f32: 'f', f16: 'h', i32: 'i', u32: 'u' };

/** A type as a part of a made-up name, such as `vec3f`. */
export function typeSuffix(type: Type): string {
  const short = (name: string) => SHORT_SCALARS[name] ?? `_${name}`;
  if (type.kind === 'vector') return `vec${type.count}${short(type.element.name)}`;
  if (type.kind === 'matrix') return `mat${type.count}x${type.element.count}${short(type.element.element.name)}`;
  if (type.kind === 'array') return `${typeSuffix(type.element)}_array`;
  return 'name' in type ? type.name : type.kind;
}
