import { sequenceLayout } from '../../ir/layout.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Func } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { array, pointer } from '../../ir/types.ts';
import type { Literal, Override } from '../../ir/values.ts';
import { ModuleCopier } from './module-copier.ts';

/** Puts values in the place of overrides: in code, workgroup sizes, array lengths and the definitions of those `kept`. */
export function fixOverrides(
  module: Module,
  values: ReadonlyMap<Override, Literal>,
  kept: readonly Override[],
): Module {
  const fixer = new OverrideFixer(values, new Set(kept));
  const definitions = new Map(
    kept.map((override) => [override, fixer.copyDefinition(module.definitionOf?.(override))]),
  );
  const fixed = values.size > 0 ? fixer.copy(module) : module;
  return { ...fixed, overrides: kept, definitionOf: (override) => definitions.get(override) };
}

class OverrideFixer extends ModuleCopier {
  readonly #kept: ReadonlySet<Override>;

  constructor(values: ReadonlyMap<Override, Literal>, kept: ReadonlySet<Override>) {
    super();
    this.#kept = kept;
    for (const [override, value] of values) this.values.set(override, value);
  }

  copyDefinition(definition: Func | undefined): Func | undefined {
    return definition && this.copyFunction(definition);
  }

  override type(old: Type): Type {
    if (old.kind === 'array') {
      const count = typeof old.count === 'object' ? this.value(old.count) : undefined;
      return count?.kind === 'constant' ? array(old.element, count.value) : old;
    }
    if (old.kind !== 'pointer' || old.layout.kind !== 'sequence') return old;
    const type = this.type(old.layout.type) as typeof old.layout.type;
    return type === old.layout.type ? old : pointer(old.space, sequenceLayout(type, old.layout.element));
  }

  protected override copyEntryPoint(old: EntryPoint): EntryPoint {
    return { ...super.copyEntryPoint(old), overrides: old.overrides.filter((override) => this.#kept.has(override)) };
  }
}
