/** The overrides by which a kernel is compiled for the shape of a run. */
import type { EntryPoint, KernelSignature } from '../../../ir/module.ts';
import type { Type } from '../../../ir/types.ts';
import { bool, u32 } from '../../../ir/types.ts';
import type { Constant } from '../../../ir/values.ts';
import { constant, FALSE, Override } from '../../../ir/values.ts';

const USUAL_LOCAL_SIZE = 64;
const USUAL_LOCAL_WORDS = 1024;

/** An override that a dispatch gives, and not the user. */
export function runOverride(type: Type, name: string): Override {
  return new Override(type, name, { id: undefined, hasDefault: true });
}

/** The overrides that a dispatch gives. Those that a module declares have an id. */
export function runOverrides(signature: KernelSignature, localSize: EntryPoint['workgroupSize']): Override[] {
  return [
    ...localSize,
    signature.dimensions,
    signature.isOffset,
    ...signature.arguments.flatMap(({ words, isNull, ragged }) => [words, isNull, ragged?.flag]),
  ].filter(
    (value): value is Override =>
      value?.kind === 'override' && !!value.declaration && value.declaration.id === undefined,
  );
}

/** The defaults describe a usual run along one axis, which is what `explain` reports on. */
export function resolveRunOverrides(
  { signature, workgroupSize }: EntryPoint,
  given: ReadonlyMap<Override, Constant>,
): [Override, Constant][] {
  if (!signature) return [];
  const usual = (override: Override) => {
    if (override.type === bool) return FALSE;
    if (override === workgroupSize[0]) return constant(u32, USUAL_LOCAL_SIZE);
    return constant(u32, signature.arguments.some(({ words }) => words === override) ? USUAL_LOCAL_WORDS : 1);
  };
  return runOverrides(signature, workgroupSize).map((override) => [override, given.get(override) ?? usual(override)]);
}
