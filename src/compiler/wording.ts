/** How messages show what a caller gave, and what it could have given. */

/** Unlike `instanceof`, this holds for values from another realm, as under Jest. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function describe(value: unknown): string {
  if (Array.isArray(value))
    return `[${value.slice(0, 4).map(describeBriefly).join(', ')}${value.length > 4 ? ', …' : ''}]`;
  return describeBriefly(value);
}

function describeBriefly(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function' || (typeof value === 'object' && value !== null)) {
    const kind = kindOf(value);
    return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
  }
  return String(value);
}

export function listNames(things: readonly { readonly name: string }[]): string {
  return things.map(({ name }) => `'${name}'`).join(', ') || 'none';
}
