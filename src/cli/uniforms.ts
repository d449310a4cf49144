/** `--bind` for the commands that run nothing, and take only the values of uniforms. */
import type { Bindings, BindingValue } from '../api/index.ts';
import { findUniforms } from '../api/uniforms.ts';
import type { Module } from '../ir/module.ts';
import type { Assignments } from './arguments.ts';
import { UsageError } from './arguments.ts';
import type { DataSource } from './data.ts';
import { jsonValueOf } from './data.ts';
import { isTableFile, readTable } from './tables.ts';

export function uniformValues(command: string, module: Module, bound: Assignments<DataSource> | undefined): Bindings {
  return Object.fromEntries(
    [...(bound ?? [])].map(([name, data]) => [name, uniformValue(command, module, name, data)]),
  );
}

function uniformValue(command: string, module: Module, name: string, data: DataSource): BindingValue {
  if (isTableFile(data)) return readTable(name, findUniforms(module, name)[0].layout, data).bytes;
  const value = jsonValueOf(data, name);
  if (value === undefined)
    throw new UsageError(`${command} takes the value of '${name}' as JSON, or a .json, .csv or .npy file`);
  // The library checks it against the uniform's type.
  return value as BindingValue;
}
