/** The declarations of a WGSL module. */
import { errorAt, HeddleError } from '../../base/diagnostics.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Func } from '../../ir/nodes.ts';
import type { BindingPoint, Override, Variable } from '../../ir/values.ts';
import { PUSH_CONSTANTS } from '../../ir/values.ts';
import { loopsOf, walk } from '../../ir/walk.ts';
import { FreeBindings } from '../../passes/legalise/free-bindings.ts';
import type { OverrideUse, Written } from '../target.ts';
import { printFunction, printResult } from '../text/function-printer.ts';
import { isFinite, WgslDialect } from './dialect.ts';
import { functionHeader, printEntryPoint } from './entry-points.ts';
import { withUniformityDirectives } from './uniformity.ts';

/** Its definition must be one expression, of WGSL's own functions. */
export function keepsOverride(override: Override, { definition }: OverrideUse): boolean {
  const dialect = new WgslDialect(() => undefined);
  try {
    dialect.type(override.type);
    const isExpression = !definition || printResult(dialect, definition) !== undefined;
    return isExpression && dialect.helpers.length === 0;
  } catch (error) {
    if (error instanceof HeddleError) return false;
    throw error;
  }
}

/** Push constants, and the buffers of an array after its first, take the next free bindings of their group. */
function bindingPointsOf(variables: readonly Variable[]): Map<Variable, BindingPoint> {
  const free = new FreeBindings(variables);
  const points = new Map<Variable, BindingPoint>();
  for (const variable of variables) {
    const at = variable.bindingPoint;
    if (!at) continue;
    const isMoved = at.group === PUSH_CONSTANTS.group || at.element;
    points.set(variable, isMoved ? free.take(at) : { group: at.group, binding: at.binding });
  }
  return points;
}

function refuseAliases({ variables }: EntryPoint, points: ReadonlyMap<Variable, BindingPoint>): void {
  const taken = new Set<string>();
  for (const variable of variables) {
    const at = points.get(variable);
    if (!at) continue;
    const key = `${at.group}:${at.binding}`;
    if (taken.has(key))
      throw errorAt('unsupported', `in WGSL '${variable.name}' cannot share its binding`, variable.span);
    taken.add(key);
  }
}

function refuseEndlessLoops({ body }: Func): void {
  for (const { exits, bodies, span } of loopsOf(body)) {
    let ends = exits.length > 0;
    if (!ends) walk(bodies[0], (node) => (ends ||= node.kind === 'jump' && node.form === 'return'));
    if (!ends) throw errorAt('unsupported', 'WGSL has no loop that never ends', span);
  }
}

function printOverride(dialect: WgslDialect, override: Override): string {
  const [id, value] = [override.declaration?.id, dialect.definition(override)];
  const declaration = `override ${dialect.names.of(override)}: ${dialect.type(override.type)}`;
  return `${id === undefined ? '' : `@id(${id}) `}${declaration}${value ? ` = ${value.text}` : ''};`;
}

function printVariable(dialect: WgslDialect, variable: Variable, at: BindingPoint | undefined): string {
  const { type, writable, initializer } = variable;
  dialect.span = variable.span;
  const name = dialect.names.of(variable);
  const attributes = at ? `@group(${at.group}) @binding(${at.binding}) ` : '';
  if (type.kind === 'handle') return `${attributes}var ${name}: ${dialect.type(type)};`;
  if (initializer && initializer.kind !== 'override' && !isFinite(initializer))
    throw dialect.unsupported('in WGSL a variable of the module cannot start as an infinity or a NaN');
  const space = type.space === 'storage' && writable ? 'storage, read_write' : type.space;
  const spelt = type.space === 'private' ? dialect.type(type.layout.type) : dialect.types.stored(type.layout);
  return `${attributes}var<${space}> ${name}: ${spelt}${initializer ? ` = ${dialect.leaf(initializer).text}` : ''};`;
}

function printPlainFunction(dialect: WgslDialect, func: Func): string {
  const text = printFunction(dialect, func, (names) => {
    const parameters = func.parameters.map(({ type }, index) => `${names[index]}: ${dialect.type(type)}`);
    const result = func.resultTypes.at(0);
    return { header: functionHeader(dialect.names.of(func), parameters, result && dialect.type(result)) };
  });
  dialect.endFunction(func);
  return text;
}

function printFunctions(dialect: WgslDialect, module: Module): string[] {
  const entries = new Set(module.entryPoints.map(({ func }) => func));
  const plain = module.functions.filter((func) => !entries.has(func));
  for (const func of plain) dialect.names.of(func);
  for (const func of module.functions) refuseEndlessLoops(func);
  return [
    ...plain.map((func) => printPlainFunction(dialect, func)),
    ...module.entryPoints.map((entryPoint) => printEntryPoint(dialect, entryPoint)),
  ];
}

export function writeModule(module: Module): Written {
  const dialect = new WgslDialect((override) => module.definitionOf?.(override));
  const { names } = dialect;
  const entryPointNames = module.entryPoints.map((entryPoint) => names.of(entryPoint));
  const declared = module.overrides.filter(({ declaration }) => declaration);
  const overrides = declared.map((override) => ({ override, name: names.of(override), id: override.declaration?.id }));
  const points = bindingPointsOf(module.variables);
  for (const entryPoint of module.entryPoints) refuseAliases(entryPoint, points);
  // Buffers come first, since a struct that is in one must keep its layout.
  const ordered = [...points.keys(), ...module.variables.filter((variable) => !points.has(variable))];
  const variables = ordered.map((variable) => printVariable(dialect, variable, points.get(variable)));
  const constants = declared.map((override) => printOverride(dialect, override));
  const functions = printFunctions(dialect, module);
  const structs = dialect.types.declarations();
  const directives = [...dialect.extensions].map((extension) => `enable ${extension};`);
  const sections = [
    directives.join('\n'),
    constants.join('\n'),
    ...structs,
    variables.join('\n'),
    ...dialect.helpers,
    ...functions,
  ];
  const code = `${sections.filter((section) => section).join('\n\n')}\n`;
  return {
    code: dialect.collective ? withUniformityDirectives(code, dialect.collective.span) : code,
    bindings: [...points].map(([variable, point]) => ({ variable, name: names.of(variable), ...point })),
    entryPointNames,
    overrides,
  };
}
