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
