/** What kernels, fragment shaders and functions have in common, as things to run. */
import type { BindingValue, CompileOptions, Finding } from '../../src/api/index.ts';
import type { Module } from '../../src/ir/module.ts';
import type { Field, Output } from '../protocol.ts';

/** Along x, y and z. */
export type Extent = readonly [number, number, number];

export const countOf = ([width, height, depth]: Extent): number => width * height * depth;

/** A value for one run. */
export interface Argument {
  readonly name: string;
  readonly value: BindingValue | undefined;
  /** What the run has left in it. */
  readonly outputs?: () => Output[];
}

export interface Input extends Field {
  readonly isUniform?: boolean;
  readonly read: (text: string) => Argument;
}

export interface Listeners {
  readonly onPrint: (text: string, isCut: boolean) => void;
  readonly onFindings: (findings: readonly Finding[]) => void;
}

export interface Job {
  /** Those that say how much to run. */
  readonly sizes: readonly Field[];
  readonly inputs: readonly Input[];
  /** Takes an argument for each input. The results are made on demand, so that they add nothing to the time. */
  readonly run: (given: readonly Argument[], listeners: Listeners) => Promise<() => Output[]>;
}

export interface JobContext {
  readonly source: string;
  readonly module: Module;
  readonly name: string;
  readonly options: CompileOptions;
  readonly textOf: (field: Field) => string;
}

export const valuesOf = (given: readonly Argument[]) =>
  Object.fromEntries(given.map(({ name, value }) => [name, value]));

export const outputsOf = (given: readonly Argument[]) => given.flatMap(({ outputs }) => outputs?.() ?? []);
