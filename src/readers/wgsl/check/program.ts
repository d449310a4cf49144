/** Checks a whole module: directives, declarations in dependency order, then what each entry point uses. */

import type { Diagnostic } from '../../../base/diagnostics.ts';
import { checkLimit } from '../../../base/limits.ts';
import { fail } from '../errors.ts';
import type * as ast from '../syntax/ast.ts';
import type { EntryPoint, GlobalValue, Program, Variable } from '../tree.ts';
import { filtersUnder, gatherAttributes } from './attributes.ts';
import { Context, type Meaning } from './context.ts';
import { checkAssertion, checkConst, checkOverride, checkStruct, checkVariable } from './declarations.ts';
import { checkValue } from './expressions.ts';
import { checkFunction } from './functions.ts';
import { globalsByName, orderGlobals } from './order.ts';
import { checkType } from './type-names.ts';

/** The language extensions, which `requires` may name. */
export const WGSL_LANGUAGE_FEATURES: readonly string[] = [
  'readonly_and_readwrite_storage_textures',
  'packed_4x8_integer_dot_product',
  'unrestricted_pointer_parameters',
  'pointer_composite_access',
];

const ENABLE_EXTENSIONS = ['f16', 'subgroups', 'clip_distances', 'dual_source_blending', 'primitive_index'];

function checkDirectives(context: Context, unit: ast.TranslationUnit, features: ReadonlySet<string> | undefined): void {
  for (const name of unit.enables) {
    if (!ENABLE_EXTENSIONS.includes(name.text)) fail(`the extension '${name.text}' is not supported`, name);
    if (features && !features.has(name.text))
      fail(`the extension '${name.text}' needs a feature that this device lacks`, name);
    context.enabled.add(name.text);
  }
  for (const name of unit.requires) {
    if (!WGSL_LANGUAGE_FEATURES.includes(name.text))
      fail(`the language extension '${name.text}' is not supported`, name);
  }
  gatherAttributes(unit.diagnostics, ['diagnostic'], 'a module');
  context.filters = filtersUnder(context, unit.diagnostics, true);
}

function checkDeclaration(context: Context, declaration: Exclude<ast.Declaration, ast.Assertion>): Meaning {
  switch (declaration.kind) {
    case 'function':
      return checkFunction(context, declaration);
    case 'struct':
      return { kind: 'type', type: checkStruct(context, declaration) };
    case 'alias':
      return { kind: 'type', type: checkType(context, declaration.type) };
    case 'override':
      return checkOverride(context, declaration);
    case 'const':
      return checkConst(context, declaration);
    default:
      return checkVariable(context, declaration, false);
  }
}

function valuesOf(context: Context, globals: readonly ast.Global[]): GlobalValue[] {
  return globals.flatMap(({ declaration }) => {
    const meaning = declaration.kind === 'assertion' ? undefined : context.globals.get(declaration.name);
    return meaning?.kind === 'var' || meaning?.kind === 'override' || meaning?.kind === 'function' ? meaning : [];
  });
}

function checkOverrideIds(globals: readonly GlobalValue[]): void {
  const ids = new Set<number>();
  for (const global of globals) {
    if (global.kind !== 'override' || global.id === undefined) continue;
    if (ids.has(global.id)) fail(`another override already has '@id(${global.id})'`, global.span);
    ids.add(global.id);
  }
}

function isWritableResource({ type, space, access }: Variable): boolean {
  return type.kind === 'texture'
    ? type.family === 'storage' && type.access !== 'read'
    : space === 'storage' && access !== 'read';
}

function checkUses({ function: { name }, stage, uses }: EntryPoint): void {
  const bound = new Map<string, string>();
  for (const use of uses) {
    const obstacle = use.kind === 'function' && use.facts.barred[stage];
    if (obstacle) fail(`${obstacle.what} cannot be used by the ${stage} shader '${name}'`, obstacle.span);
    if (use.kind !== 'var') continue;
    if ((use.space === 'workgroup' && stage !== 'compute') || (stage === 'vertex' && isWritableResource(use))) {
      const reason = use.space === 'workgroup' ? "in 'workgroup'" : 'a writable resource';
      fail(`'${use.name}' is ${reason}, so the ${stage} shader '${name}' cannot use it`, use.span);
    }
    if (!use.binding) continue;
    const place = `@group(${use.binding.group}) @binding(${use.binding.binding})`;
    if (bound.has(place))
      fail(`'${name}' uses both '${bound.get(place)}' and '${use.name}', which share ${place}`, use.span);
    bound.set(place, use.name);
  }
}

export function checkProgram(
  unit: ast.TranslationUnit,
  features: ReadonlySet<string> | undefined,
): { program: Program; warnings: Diagnostic[] } {
  const context = new Context(checkValue);
  checkDirectives(context, unit, features);
  const byName = globalsByName(unit.globals);
  const ordered = orderGlobals(unit.globals, byName);
  for (const { declaration } of ordered) {
    if (declaration.kind === 'assertion') checkAssertion(context, declaration);
    else context.globals.set(declaration.name, checkDeclaration(context, declaration));
  }
  const globals = valuesOf(context, ordered);
  checkOverrideIds(globals);
  const stages = globals.filter((global) => global.kind === 'function' && global.stage);
  checkLimit('number of entry points', stages.length, stages.at(-1)?.span);
  const usesOf = (name: string) => valuesOf(context, orderGlobals([byName.get(name) as ast.Global], byName));
  const entryPoints = globals.flatMap((global): EntryPoint[] =>
    global.kind === 'function' && global.stage
      ? [{ function: global, stage: global.stage, uses: usesOf(global.name) }]
      : [],
  );
  entryPoints.forEach(checkUses);
  return { program: { globals, entryPoints, usesOf }, warnings: context.warnings };
}
