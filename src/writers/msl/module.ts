/** A whole Metal source: function constants, helpers, functions and entry points. */
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Variable } from '../../ir/values.ts';
import { buffersMeasuredBy } from '../../passes/legalise/buffer-sizes.ts';
import { isIn, layoutAt } from '../../passes/legalise/pointers.ts';
import { signature, variablesOf, workgroupSizeOf } from '../cpp/arguments.ts';
import { numberOverrides } from '../placements.ts';
import type { Placement, Written } from '../target.ts';
import { printFunction } from '../text/function-printer.ts';
import { MetalDialect } from './dialect.ts';
import { StageInterface } from './stage-interface.ts';

/** How many places each of a function's argument tables has. */
const TABLE_SIZES = { buffer: 31, texture: 128, sampler: 16 };

function tableOf({ type }: Variable): keyof typeof TABLE_SIZES {
  return type.kind === 'pointer' ? 'buffer' : type.handle.kind === 'sampler' ? 'sampler' : 'texture';
}

export function writeMetal(module: Module): Written {
  const dialect = new MetalDialect(module);
  const { overrides, declarations } = functionConstants(dialect, module);
  const entries = new Set(module.entryPoints.map(({ func }) => func));
  const functions = module.functions.filter((func) => !entries.has(func)).map((func) => dialect.plainFunction(func));
  const bindings: Placement[] = [];
  const entryPoints = module.entryPoints.map((entryPoint) => printEntryPoint(dialect, entryPoint, bindings));
  const opening = `#include <metal_stdlib>\nusing namespace metal;${module.forbidsFusing ? '\n#pragma METAL fp contract(off)' : ''}`;
  const code = [opening, declarations.join('\n'), ...dialect.helpers, ...functions, ...entryPoints]
    .filter(Boolean)
    .join('\n\n');
  const entryPointNames = module.entryPoints.map(({ func }) => dialect.names.of(func));
  return { code: `${code}\n`, bindings, entryPointNames, overrides };
}

/** A function constant has no default, so one with a default is two constants. */
function functionConstants(dialect: MetalDialect, module: Module) {
  const declarations: string[] = [];
  const overrides = [...numberOverrides(module.overrides)].map(([override, id]) => {
    const [used, type] = [dialect.names.of(override), dialect.type(override.type)];
    const fallback = module.definitionOf?.(override)?.body.end.operands[0];
    const name = fallback ? dialect.names.global(`${used}_given`) : used;
    declarations.push(`constant ${type} ${name} [[function_constant(${id})]];`);
    if (fallback)
      declarations.push(
        `constant ${type} ${used} = is_function_constant_defined(${name}) ? ${name} : ${dialect.leaf(fallback).text};`,
      );
    return { override, name, id };
  });
  return { overrides, declarations };
}

function printEntryPoint(dialect: MetalDialect, entryPoint: EntryPoint, bindings: Placement[]): string {
  return printFunction(dialect, entryPoint.func, () => {
    const variables = variablesOf(entryPoint);
    const bound = variables.filter((variable) => !isIn(variable, 'private', 'workgroup'));
    const resources = resourceParameters(dialect, entryPoint, bound, bindings);
    const locals = variables.flatMap((variable) => {
      if (isIn(variable, 'workgroup')) return dialect.workgroupVariable(dialect.declare(variable), layoutAt(variable));
      return isIn(variable, 'private') ? dialect.privateVariable(variable) : [];
    });
    const stage = (dialect.stage = new StageInterface(dialect, entryPoint));
    const kind = entryPoint.stage === 'compute' ? 'kernel' : entryPoint.stage;
    const header = signature(`${kind} ${stage.resultType} ${dialect.names.of(entryPoint.func)}`, [
      ...stage.parameters,
      ...resources,
    ]);
    return { header: [...attributesOf(entryPoint), header].join('\n'), prologue: [...locals, ...stage.prologue] };
  });
}

function attributesOf(entryPoint: EntryPoint): string[] {
  if (entryPoint.stage !== 'compute') return entryPoint.earlyFragmentTests ? ['[[early_fragment_tests]]'] : [];
  const [x, y, z] = workgroupSizeOf(entryPoint);
  return [
    `// Dispatch with threadgroups of ${x} x ${y} x ${z}.`,
    `[[max_total_threads_per_threadgroup(${x * y * z})]]`,
  ];
}

function resourceParameters(
  dialect: MetalDialect,
  entryPoint: EntryPoint,
  variables: readonly Variable[],
  bindings: Placement[],
): string[] {
  const next = { buffer: 0, texture: 0, sampler: 0 };
  return variables.map((variable) => {
    const { type, span } = variable;
    const [table, name] = [tableOf(variable), dialect.declare(variable)];
    const binding = next[table];
    next[table] += (type.kind === 'handle' && type.lengths?.[0]) || 1;
    dialect.span = span ?? entryPoint.span;
    if (next[table] > TABLE_SIZES[table])
      throw dialect.unsupported(`an MSL function takes at most ${TABLE_SIZES[table]} ${table}s`);
    bindings.push({ variable, name, table, binding, entryPoint, sizesOf: buffersMeasuredBy(variable) });
    return `${dialect.declarator(name, type)} [[${table}(${binding})]]`;
  });
}
