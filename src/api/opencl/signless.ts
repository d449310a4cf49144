/** SPIR-V's own integers have no signs. Where a module tells no more, a signed value passes as its bits. */
import { kindOf } from '../../compiler/wording.ts';
import type { Layout } from '../../ir/layout.ts';
import { commonScalar } from '../../values/index.ts';
import { holdView } from '../views.ts';

export function withoutSigns(name: string, layout: Layout, value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return unsigned(layout, value);
  const scalar = commonScalar(layout);
  // `void*` is a pointer to bytes.
  const suits = scalar?.bits === 8 || (scalar?.family !== 'float' && kindOf(value).endsWith(`Int${scalar?.bits}Array`));
  return suits ? holdView(name, value).bytes : value;
}

/** What does not suit the layout is left for packing to refuse. */
function unsigned(layout: Layout, value: unknown): unknown {
  if (layout.kind === 'sequence')
    return Array.isArray(value) ? value.map((part) => unsigned(layout.element, part)) : unsigned(layout.element, value);
  if (layout.kind === 'struct') {
    if (kindOf(value) !== 'Object') return value;
    const members = Object.entries(value as object).map(([key, part]: [string, unknown]) => {
      const member = layout.members.find(({ name }) => name === key);
      return [key, member ? unsigned(member.layout, part) : part];
    });
    return Object.fromEntries(members);
  }
  const { name, bits } = layout.type;
  if (!name.startsWith('u') || (typeof value !== 'bigint' && !Number.isSafeInteger(value))) return value;
  const whole = BigInt(value as number | bigint);
  return BigInt.asIntN(bits, whole) === whole ? BigInt.asUintN(bits, whole) : value;
}
