/** A checked program as a module of the IR. */
import type { EntryPoint, Module } from '../../../ir/module.ts';
import { bool, u32 } from '../../../ir/types.ts';
import { type Constant, constant, type Literal, type Override } from '../../../ir/values.ts';
import { evaluatePipeline } from '../constant/pipeline.ts';
import type * as tree from '../tree.ts';
import { emitDefinition, emitFunction, emitStageFunction, type StageFunction } from './functions.ts';
import { Globals } from './globals.ts';

function emitEntryPoint(
  { function: source, stage, uses }: tree.EntryPoint,
  emitted: StageFunction,
  globals: Globals,
): EntryPoint {
  const sizes = source.workgroupSize?.map((size) => globals.early(size) as Constant | Override);
  return {
    name: source.name,
    stage,
    ...emitted,
    workgroupSize: sizes ? [0, 1, 2].map((axis) => sizes.at(axis) ?? constant(u32, 1)) : [],
    variables: uses.flatMap((use) => (use.kind === 'var' && globals.variables.get(use)) || []),
    overrides: uses.flatMap((use) => (use.kind === 'override' && globals.overrides.get(use)) || []),
    span: source.span,
  };
}

function resolveOverrides(
  uses: readonly tree.GlobalValue[],
  given: ReadonlyMap<Override, Constant>,
  globals: Globals,
): Map<Override, Literal> {
  const supplied = new Map<tree.Override, tree.Value>();
  for (const [declared, override] of globals.overrides) {
    const value = given.get(override)?.value;
    if (value !== undefined) supplied.set(declared, override.type === bool ? value !== 0 : value);
  }
  const { overrides, expressions } = evaluatePipeline(uses, supplied);
  const resolved = new Map<Override, Literal>();
  for (const [declared, value] of overrides) {
    resolved.set(globals.overrides.get(declared) as Override, globals.literal(declared.type, value));
  }
  for (const [expression, value] of expressions) {
    const derived = globals.derived.get(expression);
    if (derived) resolved.set(derived, globals.literal(expression.type, value));
  }
  return resolved;
}

export function emitModule(program: tree.Program): Module {
  const globals = new Globals();
  for (const global of program.globals) {
    if (global.kind === 'override') globals.declareOverride(global);
    else if (global.kind === 'var') globals.declareVariable(global);
    else if (!global.stage) globals.functions.set(global, emitFunction(global, globals));
  }
  const entryPoints = program.entryPoints.map((source) =>
    emitEntryPoint(source, emitStageFunction(source.function, globals), globals),
  );
  const usesOf = (name: string) =>
    program.entryPoints.find((source) => source.function.name === name)?.uses ?? program.usesOf(name);
  const functions = [...globals.functions.values(), ...entryPoints.map(({ func }) => func)];
  return {
    functions,
    variables: [...globals.variables.values()],
    overrides: [...globals.overrides.values()],
    entryPoints,
    prints: functions.some(({ probe }) => probe),
    definitionOf: (override) => emitDefinition(override, globals),
    resolveOverrides: ({ func }, given) => resolveOverrides(usesOf(func.name), given, globals),
  };
}
