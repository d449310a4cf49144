/** How the text form spells names, constants and attributes. */
import { UniqueNames } from '../../base/unique-names.ts';
import type { ScalarName } from '../types.ts';
import type { Constant } from '../values.ts';
import { constant } from '../values.ts';

/** Any other scalar type's suffix is its name, as in `7u8`. */
export const SHORT_SUFFIXES: Partial<Record<ScalarName, string>> = { i32: 'i', u32: 'u', f32: 'f', f16: 'h' };

/** Gives each thing a name of its own, as near as it can to the one that it has. */
export class Names<Thing> {
  readonly #names = new Map<Thing, string>();
  readonly #unique = new UniqueNames('.');
  #unnamed = 0;

  has(thing: Thing): boolean {
    return this.#names.has(thing);
  }

  of(thing: Thing, wanted?: string): string {
    let name = this.#names.get(thing);
    if (name === undefined) {
      name = wanted ? this.#unique.take(wanted.replace(/[^\p{XID_Continue}.]|^\d/gu, '_')) : `${this.#unnamed++}`;
      this.#names.set(thing, name);
    }
    return name;
  }
}

/** `true`, `4u` or `0.1f`. An infinity or a NaN is given by its bits, as in `f32(0x7f800000)`. */
export function spellConstant({ type, bits, value }: Constant): string {
  const suffix = SHORT_SUFFIXES[type.name] ?? type.name;
  if (type.family === 'bool') return `${value !== 0}`;
  if (type.family !== 'float') return `${bits}${suffix}`;
  if (!Number.isFinite(value)) return `${type.name}(0x${bits.toString(16)})`;
  if (Object.is(value, -0)) return `-0${suffix}`;
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (constant(type, short).bits === bits) return `${short}${suffix}`;
  }
}

/** Plain data in parentheses: `(add)`, `([2, 0])` or `(of: global, axis: 0)`. */
export function spellData(data: unknown): string {
  return isRecord(data) ? spellItem(data) : `(${spellItem(data)})`;
}

function spellItem(item: unknown): string {
  if (Array.isArray(item)) return `[${item.map(spellItem).join(', ')}]`;
  if (typeof item === 'string' && /^(?!true$|false$)[a-z_]\w*$/i.test(item)) return item;
  if (!isRecord(item)) return JSON.stringify(item);
  const fields = Object.entries(item).filter(([, value]) => value !== undefined);
  return `(${fields.map(([key, value]) => `${key}: ${spellItem(value)}`).join(', ')})`;
}

function isRecord(data: unknown): data is object {
  return typeof data === 'object' && data !== null && !Array.isArray(data);
}
