/**
 * What modules and entry points were made from, so that code kept on disk can be found without compiling anything.
 * Equal origins must mean equal IR. Whatever has no origin is never cached, so leaving one out costs only time.
 */
import type { EntryPoint, Module } from '../ir/module.ts';

export type Origin = readonly (string | Uint8Array)[];

const origins = new WeakMap<Module | EntryPoint, Origin>();

export function originOf(entryPoint: EntryPoint): Origin | undefined {
  return origins.get(entryPoint);
}

/** `input` is all that the reader saw that can affect code. It must never change. */
export function recordOrigin(module: Module, language: string, input: string | Uint8Array): void {
  record(module, [language, input]);
}

/** For a module that was made again from another's input. `recipe` holds everything that differed. */
export function recordTwinOrigin(twin: Module, module: Module, recipe: string): void {
  const origin = origins.get(module);
  if (origin) record(twin, [...origin, recipe]);
}

function record(module: Module, origin: Origin): void {
  origins.set(module, origin);
  for (const [index, entryPoint] of module.entryPoints.entries())
    recordDerivedOrigin(entryPoint, module, `entry point ${index}`);
}

/** For an entry point that was built from a module. `recipe` holds everything else that decided its instructions. */
export function recordDerivedOrigin(entryPoint: EntryPoint, module: Module, recipe: string): void {
  const origin = origins.get(module);
  if (origin) origins.set(entryPoint, [...origin, recipe]);
}

/**
 * A text that differs wherever plain data does, which JSON's does not: it loses -0 and NaN. There is none for what has
 * cycles, or objects that may hold more than they list.
 */
export function spellData(data: unknown): string | undefined {
  function spell(this: Record<string, unknown>, key: string): unknown {
    const value = this[key];
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' || value === undefined)
      return `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
    if (value === null || Array.isArray(value) || isPlainObject(value)) return value;
    throw new TypeError('not plain data');
  }
  try {
    return JSON.stringify(data, spell);
  } catch {
    return undefined;
  }
}

function isPlainObject(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return false;
  return Object.getOwnPropertyNames(value).length === Object.keys(value).length;
}
