/** Layouts by the rules of OpenCL C, which differ from WGSL's in that a vector of three takes the room of four. */
import type { Layout } from '../../ir/layout.ts';
import { scalarLayout, sequenceLayout, structLayout } from '../../ir/layout.ts';
import type { Type } from '../../ir/types.ts';
import { typeName } from '../../ir/types.ts';

/** `parts` are the layouts of a struct's members, or of the one element of a vector or an array. */
export function cLayoutFrom(type: Type, parts: readonly Layout[], isPacked: boolean): Layout {
  if (type.kind === 'scalar') return scalarLayout(type);
  if (type.kind === 'struct')
    return structLayout(
      type,
      parts.map((layout) => ({ layout, align: isPacked ? 1 : undefined })),
    );
  if (!('element' in type)) throw new Error(`${typeName(type)} has no layout`);
  const layout = sequenceLayout(type, parts[0]);
  return type.kind === 'vector' ? { ...layout, size: layout.align } : layout;
}

/** With no struct packed. */
export function cLayout(type: Type): Layout {
  const parts =
    type.kind === 'struct' ? type.members.map((member) => member.type) : 'element' in type ? [type.element] : [];
  return cLayoutFrom(type, parts.map(cLayout), false);
}
