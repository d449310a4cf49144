/** What a module declares, as plain data that survives `JSON.stringify`. Types are spelled as in WGSL. */
import { Comparisons } from '../analysis/comparisons.ts';
import type { Layout } from '../ir/layout.ts';
import type { EntryPoint, KernelArgument, Module, Stage, StageVariable } from '../ir/module.ts';
import type { Func } from '../ir/nodes.ts';
import { typeName } from '../ir/types.ts';
import type { BindingPoint, Override, Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';

export interface Reflection {
  readonly entryPoints: readonly EntryPointReflection[];
  /** Those that are not entry points. OpenCL's cannot be called, and are left out. */
  readonly functions: readonly FunctionReflection[];
  readonly overrides: readonly OverrideReflection[];
  readonly bindings: readonly BindingReflection[];
}

export interface EntryPointReflection {
  readonly name: string;
  readonly stage: Stage;
  /** Compute only. A size that depends on overrides is `null`. */
  readonly workgroupSize?: readonly (number | null)[];
  readonly inputs: readonly StageVariableReflection[];
  readonly outputs: readonly StageVariableReflection[];
  /** The names of the bindings and of the overrides that it uses. */
  readonly bindings: readonly string[];
  readonly overrides: readonly string[];
  /** OpenCL only, in order. */
  readonly arguments?: readonly ArgumentReflection[];
}

export interface ArgumentReflection {
  readonly name: string;
  readonly kind: 'global' | 'constant' | 'local' | 'value' | 'image' | 'sampler';
  /** As OpenCL C spells it. */
  readonly type: string;
  /** Of the value, or of the array that a pointer points into. A `local` one, an image and a sampler have none. */
  readonly layout?: LayoutReflection;
}

export interface StageVariableReflection {
  readonly name: string;
  readonly type: string;
  readonly builtin?: string;
  readonly location?: number;
  /** The first component that it takes of its location. */
  readonly component?: number;
  readonly blendSource?: number;
  readonly interpolation?: { readonly type: string; readonly sampling?: string };
  readonly invariant?: boolean;
}

export interface FunctionReflection {
  readonly name: string;
  readonly parameters: readonly { readonly name: string; readonly type: string }[];
  readonly result: string | null;
}

export interface OverrideReflection {
  readonly name: string;
  readonly id: number | null;
  readonly type: string;
  readonly hasDefault: boolean;
}

/** Push constants have the `group` -1. */
export interface BindingReflection extends BindingPoint {
  readonly name: string;
  /** Of a GLSL block that also has an instance name. */
  readonly blockName?: string;
  readonly kind:
    'uniform' | 'push-constants' | 'storage' | 'sampler' | 'texture' | 'storage-texture' | 'external-texture';
  readonly access: 'read' | 'write' | 'read_write';
  readonly type: string;
  /** Buffers only. */
  readonly layout?: LayoutReflection;
}

/**
 * Sizes and offsets are in bytes. A runtime-sized array has the `count` `null` and the `size` of one element. A matrix's
 * parts are always its columns: in a row-major one they are a scalar apart, and their components a row apart.
 */
export type LayoutReflection = { readonly type: string; readonly size: number; readonly align: number } & (
  | { readonly kind: 'scalar'; readonly atomic: boolean }
  | {
      readonly kind: 'vector' | 'matrix' | 'array';
      readonly count: number | null;
      readonly stride: number;
      readonly element: LayoutReflection;
    }
  | { readonly kind: 'struct'; readonly members: readonly MemberReflection[] }
);

export type MemberReflection = { readonly name: string; readonly offset: number } & LayoutReflection;

export function reflect(module: Module): Reflection {
  const entryFunctions = new Set(module.entryPoints.map(({ func }) => func));
  const callable = module.addressType ? [] : module.functions.filter((func) => !entryFunctions.has(func));
  const offsets = new Set(module.entryPoints.map(({ signature }) => signature?.offset));
  const hasHandles = module.variables.some(({ type }) => type.kind === 'handle');
  const comparisons = new Comparisons(hasHandles ? module.functions : []);
  const overrides = new Set(module.overrides);
  return {
    entryPoints: module.entryPoints.map((entryPoint) => reflectEntryPoint(entryPoint, overrides)),
    functions: callable.map(reflectFunction),
    overrides: module.overrides.map(reflectOverride),
    bindings: module.variables.flatMap((variable) =>
      variable.bindingPoint && !offsets.has(variable)
        ? [reflectBinding(variable, variable.bindingPoint, comparisons)]
        : [],
    ),
  };
}

function reflectEntryPoint(entryPoint: EntryPoint, declared: ReadonlySet<Override>): EntryPointReflection {
  const { name, stage, signature } = entryPoint;
  const workgroupSize = entryPoint.workgroupSize.map((size) => (size.kind === 'constant' ? size.value : null));
  const reflectVariable = (variable: StageVariable): StageVariableReflection => ({
    ...variable,
    type: typeName(variable.type),
  });
  return {
    name,
    stage,
    ...(stage === 'compute' && { workgroupSize }),
    inputs: entryPoint.inputs.map(reflectVariable),
    outputs: entryPoint.outputs.map(reflectVariable),
    bindings: entryPoint.variables
      .filter((variable) => variable.bindingPoint && variable !== signature?.offset)
      .map((variable) => variable.name),
    overrides: entryPoint.overrides.filter((override) => declared.has(override)).map(({ name }) => name),
    ...(signature && { arguments: signature.arguments.map(reflectArgument) }),
  };
}

function reflectArgument({ name, kind, typeName: type, variable }: KernelArgument): ArgumentReflection {
  if (kind === 'local' || kind === 'sampler' || variable.type.kind !== 'pointer') return { name, kind, type };
  return { name, kind, type, layout: reflectLayout(variable.type.layout) };
}

function reflectFunction({ name, parameters, resultTypes }: Func): FunctionReflection {
  return {
    name,
    parameters: parameters.map((parameter, index) => ({
      name: parameter.name ?? `${index}`,
      type: typeName(parameter.type),
    })),
    result: resultTypes.length > 0 ? typeName(resultTypes[0]) : null,
  };
}

function reflectOverride({ name, type, declaration }: Override): OverrideReflection {
  return { name, id: declaration?.id ?? null, type: typeName(type), hasDefault: declaration?.hasDefault ?? false };
}

function reflectBinding(variable: Variable, point: BindingPoint, comparisons: Comparisons): BindingReflection {
  const { name, blockName, type, writable } = variable;
  const identity = { name, ...(blockName !== undefined && { blockName }), ...point };
  if (type.kind === 'handle') {
    const access = type.handle.kind === 'storage-texture' ? type.handle.access : 'read';
    return { ...identity, kind: type.handle.kind, access, type: typeName(comparisons.typeAsUsed(variable, type)) };
  }
  const kind = point === PUSH_CONSTANTS ? 'push-constants' : type.space === 'uniform' ? 'uniform' : 'storage';
  const layout = reflectLayout(type.layout);
  return { ...identity, kind, access: writable ? 'read_write' : 'read', type: layout.type, layout };
}

function reflectLayout(layout: Layout): LayoutReflection {
  const extent = { type: typeName(layout.type), size: layout.size, align: layout.align };
  if (layout.kind === 'scalar') return { kind: 'scalar', ...extent, atomic: layout.atomic };
  if (layout.kind === 'struct') {
    const members = layout.members.map(({ name, offset, layout }) => ({ name, offset, ...reflectLayout(layout) }));
    return { kind: 'struct', ...extent, members };
  }
  const { kind, count } = layout.type;
  const element = reflectLayout(layout.element);
  return { kind, ...extent, count: typeof count === 'number' ? count : null, stride: layout.stride, element };
}
