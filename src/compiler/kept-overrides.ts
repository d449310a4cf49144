/** Which overrides a translation keeps, and the values of the others. */
import type { Module } from '../ir/module.ts';
import { standInFor } from '../ir/module.ts';
import type { Func, Value } from '../ir/nodes.ts';
import type { Type } from '../ir/types.ts';
import { scalarOf } from '../ir/types.ts';
import type { Constant, Literal, Override } from '../ir/values.ts';
import { constant } from '../ir/values.ts';
import { walk } from '../ir/walk.ts';
import { fixOverrides } from '../passes/legalise/fix-overrides.ts';
import type { OverrideUse, Target } from '../writers/target.ts';

type Given = ReadonlyMap<Override, Constant>;

interface Use extends OverrideUse {
  /** The overrides in its definition. */
  readonly needs: readonly Override[];
}

/**
 * An override that the target cannot keep takes its value, and so does all that it is worked out from: to leave those
 * open would let a caller change them with no effect on it.
 */
export function settleOverrides(module: Module, given: Given, target: Target): Module {
  const uses = findUses(module, given);
  const fixed = new Set([...given.keys(), ...(module.settledOverrides ?? [])]);
  const isDecided = (override: Override, { needs }: Use) =>
    !override.declaration && needs.every((need) => fixed.has(need));
  for (const [override, use] of uses)
    if (isDecided(override, use) || !target.keepsOverride?.(override, use)) fixed.add(override);
  for (const override of fixed) for (const need of uses.get(override)?.needs ?? []) fixed.add(need);
  for (const [override, use] of uses) if (isDecided(override, use)) fixed.add(override);
  const kept = [...uses.keys()].filter((override) => !fixed.has(override));
  const isAllGiven = [...uses.keys()].every((override) => given.has(override) || !fixed.has(override));
  const values = isAllGiven && (kept.length > 0 || uses.size === 0) ? given : resolve(module, given, kept);
  return fixOverrides(module, values, kept);
}

/** The language's rules want a value for every override, though nothing that is fixed depends on those that are kept. */
function resolve(module: Module, given: Given, kept: readonly Override[]): Map<Override, Literal> {
  const supplied = new Map(given);
  for (const override of kept)
    if (override.declaration?.hasDefault === false) supplied.set(override, constant(scalarOf(override.type), 1));
  const roots = module.entryPoints.length > 0 ? module.entryPoints : module.functions.map((func) => standInFor(func));
  const values = new Map(roots.flatMap((root) => [...module.resolveOverrides(root, supplied)]));
  for (const override of kept) values.delete(override);
  return values;
}

/** Every override that the module needs, each after those in its definition. */
function findUses(module: Module, given: Given): Map<Override, Use> {
  const { entryPoints, functions, variables } = module;
  const sizes = new Set(entryPoints.flatMap(({ workgroupSize }) => workgroupSize).filter(isOverride));
  const initializers = new Set(variables.map(({ initializer }) => initializer).filter(isOverride));
  const holders = [...variables, ...functions.flatMap(({ parameters }) => parameters)];
  const lengths = new Set(holders.flatMap(({ type }) => lengthOf(type)));
  const declared = entryPoints.flatMap(({ overrides }) => overrides);
  const settled = module.settledOverrides ?? [];
  const found = new Set([
    ...declared,
    ...settled,
    ...sizes,
    ...initializers,
    ...lengths,
    ...functions.flatMap(overridesIn),
  ]);
  const computeEntryPoints = entryPoints.filter(({ stage }) => stage === 'compute').length;
  const uses: [Override, Use][] = [];
  for (const override of found) {
    const definition = given.has(override) ? undefined : module.definitionOf?.(override);
    const needs = definition ? overridesIn(definition) : [];
    for (const need of needs) found.add(need);
    const isWorkgroupSize = sizes.has(override);
    const [isArrayLength, isInitializer] = [lengths.has(override), initializers.has(override)];
    uses.push([override, { definition, needs, isWorkgroupSize, isArrayLength, isInitializer, computeEntryPoints }]);
  }
  // Readers make an override after those that it needs.
  return new Map(uses.sort(([a], [b]) => a.id - b.id));
}

function isOverride(value: Value | undefined): value is Override {
  return value?.kind === 'override';
}

function lengthOf(type: Type): Override[] {
  const held = type.kind === 'pointer' ? type.layout.type : type;
  return held.kind === 'array' && typeof held.count === 'object' ? [held.count] : [];
}

function overridesIn({ body }: Func): Override[] {
  const found: Override[] = [];
  walk(body, ({ operands }) => {
    for (const operand of operands) if (operand.kind === 'override') found.push(operand);
  });
  return found;
}
