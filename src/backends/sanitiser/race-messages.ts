/** A race in words. */
import type { AccessKind } from '../../base/findings.ts';
import { placeOf } from '../../base/findings.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Triple } from '../../ir/module.ts';
import { VERBS } from './bounds.ts';
import type { Details } from './report.ts';
import { spellId } from './report.ts';
import type { Site } from './sites.ts';

interface Side {
  readonly site: Site;
  readonly invocation: Triple;
}

export interface Race {
  readonly later: Side;
  readonly earlier: Side;
  /** Of the later side's memory, unless that is a texture, and the byte there. */
  readonly layout: Layout | undefined;
  readonly offset: number;
  /** What lies between the two sides. `flags` is a barrier for other memory. */
  readonly apart: 'nothing' | 'flags' | 'workgroups' | 'pixels';
  readonly isSameValue: boolean;
}

const accessOf = ({ manner }: Site): AccessKind => (manner === 'read' || manner === 'write' ? manner : 'atomic');

export function describeRace({ later, earlier, layout, offset, apart, isSameValue }: Race): Details {
  const [access, otherAccess] = [accessOf(later.site), accessOf(earlier.site)];
  const { name } = later.site.memory;
  const { path, ...found } = layout ? pathTo(layout, offset) : { path: '' };
  const place = placeOf(earlier.site.operation.span);
  const why = {
    nothing: ', with no barrier between them',
    flags: `, and no barrier between them orders their ${later.site.space} memory`,
    workgroups: ', from another workgroup',
    pixels: '',
  }[apart];
  const message = [
    `invocation ${spellId(later.invocation)} ${VERBS[access]} ${layout ? '' : 'a texel of '}'${name}${path}'`,
    `, which invocation ${spellId(earlier.invocation)} ${VERBS[otherAccess]}`,
    earlier.site.memory === later.site.memory ? '' : ` as '${earlier.site.memory.name}'`,
    place.line > 0 ? ` at line ${place.line}` : '',
    why,
    isSameValue ? '; both write the same value' : '',
    access === 'atomic' && otherAccess === 'atomic' ? ', so the total depends on which comes first' : '',
  ].join('');
  return { ...found, access, message, other: { ...place, invocation: earlier.invocation, access: otherAccess } };
}

/** The way to the scalar at an offset, and the first index on it. */
function pathTo(whole: Layout, offset: number): { path: string; index?: number } {
  const indices: number[] = [];
  let [layout, rest, path] = [whole, offset, ''];
  while (layout.kind !== 'scalar') {
    if (layout.kind === 'struct') {
      const member = layout.members.filter((each) => each.offset <= rest).sort((a, b) => b.offset - a.offset)[0];
      if (!member) break;
      [layout, rest, path] = [member.layout, rest - member.offset, `${path}.${member.name}`];
      continue;
    }
    const { element, stride } = layout;
    // The columns of a row-major matrix lie within each other.
    const row = element.kind === 'sequence' && element.stride > stride ? element.stride : Infinity;
    const index = Math.floor((rest % row) / stride);
    indices.push(index);
    [layout, rest, path] = [element, rest - index * stride, `${path}[${index}]`];
  }
  return indices.length > 0 ? { path, index: indices[0] } : { path };
}
