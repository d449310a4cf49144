/** What a language to be written gives the translation. */
import type { EntryPoint, Module } from '../ir/module.ts';
import type { Func } from '../ir/nodes.ts';
import type { Override, Variable } from '../ir/values.ts';
import type { Pass } from '../passes/legalise/pass.ts';

export type TargetName = 'wgsl' | 'glsl' | 'hlsl' | 'msl' | 'cuda' | 'spirv';

/** How a module needs an override, beyond using it in functions and in other overrides. */
export interface OverrideUse {
  /** As `Module.definitionOf` gives it. */
  readonly definition: Func | undefined;
  readonly isWorkgroupSize: boolean;
  readonly isArrayLength: boolean;
  readonly isInitializer: boolean;
  /** How many the module has. */
  readonly computeEntryPoints: number;
}

/** Where a variable of the legalised module must be bound. */
export interface Placement {
  /** Its `origin` leads to the author's variable. One that a pass added has none. */
  readonly variable: Variable;
  /** As the output spells it. */
  readonly name: string;
  /** The group, set or register space, where the target has them. Absent for push constants too. */
  readonly group?: number | undefined;
  /** The binding, register, index in an argument table or position among a kernel's arguments. */
  readonly binding?: number | undefined;
  /** What `binding` counts, where there are several kinds: `t`, `u`, `b` or `s`; `buffer`, `texture` or `sampler`. */
  readonly table?: string | undefined;
  /** Where each entry point has places of its own. */
  readonly entryPoint?: EntryPoint | undefined;
  /** For an added buffer of lengths: the variable whose size in bytes each of its words must hold. */
  readonly sizesOf?: readonly Variable[] | undefined;
}

export interface Written {
  readonly code: string | Uint8Array;
  readonly bindings: readonly Placement[];
  /** What the output calls each of the module's entry points, in order. */
  readonly entryPointNames: readonly string[];
  /** What it calls each declared override that it kept, and its id there if it has one. */
  readonly overrides?: readonly {
    readonly override: Override;
    readonly name: string;
    readonly id?: number | undefined;
  }[];
}

export interface Target {
  readonly name: TargetName;
  /** The output holds at most one entry point. */
  readonly hasOneEntryPoint?: boolean;
  /** Whether this override can stay one. If not, it and those that it needs take their values. By default none can. */
  readonly keepsOverride?: (override: Override, use: OverrideUse) => boolean;
  readonly passes: readonly Pass[];
  /** A module without entry points is a library of plain functions. */
  readonly write: (module: Module) => Written;
}
