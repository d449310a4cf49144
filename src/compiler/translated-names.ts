/** What a caller must know to use a translation: where things went, by the names that the author gave them. */
import type { Variable } from '../ir/values.ts';
import { PUSH_CONSTANTS } from '../ir/values.ts';
import type { Placement } from '../writers/target.ts';
import type { Translation } from './translation.ts';

export interface TranslatedBinding {
  /** The author's name, or the output's for a binding that the translation added. */
  readonly name: string;
  readonly kind:
    'uniform' | 'storage' | 'read-only-storage' | 'texture' | 'storage-texture' | 'external-texture' | 'sampler';
  /** Where it was. `element` says which of an array of buffers it is. */
  readonly from:
    { readonly group: number; readonly binding: number; readonly element?: number } | 'push-constants' | 'added';
  /** Which part of the author's binding it is, where that was split, such as `sampler`. */
  readonly part?: string;
  readonly to: {
    readonly name: string;
    /** The group, set or register space. Absent where the target has none, and for its push constants. */
    readonly group?: number;
    /** The binding, register, index in an argument table or position among a kernel's arguments. */
    readonly binding?: number;
    /** What `binding` counts: in HLSL `b`, `t`, `u` or `s`; in MSL `buffer`, `texture` or `sampler`. */
    readonly table?: string;
  };
  /** The author's name of the entry point, where each has places of its own. */
  readonly entryPoint?: string;
  /** For an added buffer of lengths: the bindings whose sizes in bytes its `u32` words must hold, in order. */
  readonly sizesOf?: readonly string[];
}

/** Keyed by the author's names. */
export interface TranslatedNames {
  readonly entryPoints: Record<string, string>;
  /** Only those that can still be set. */
  readonly overrides: Record<string, { readonly name: string; readonly id?: number }>;
}

export function describeBindings({ bindings }: Translation): TranslatedBinding[] {
  return bindings.map(describeBinding);
}

export function describeNames({ module, entryPointNames, overrides = [] }: Translation): TranslatedNames {
  return {
    entryPoints: Object.fromEntries(module.entryPoints.map(({ name }, index) => [name, entryPointNames[index]])),
    overrides: Object.fromEntries(overrides.map(({ override, name, id }) => [override.name, present({ name, id })])),
  };
}

function describeBinding({ variable, name, group, binding, table, entryPoint, sizesOf }: Placement): TranslatedBinding {
  const { origin } = variable;
  const point = origin?.variable.bindingPoint;
  return present({
    name: origin?.variable.name ?? name,
    kind: kindOf(variable),
    from: point === PUSH_CONSTANTS ? 'push-constants' : point ? { ...point } : 'added',
    part: origin?.part,
    to: present({ name, group, binding, table }),
    entryPoint: entryPoint?.name,
    sizesOf: sizesOf?.map((buffer) => (buffer.origin?.variable ?? buffer).name),
  });
}

function kindOf({ type, writable }: Variable): TranslatedBinding['kind'] {
  if (type.kind === 'handle') return type.handle.kind;
  if (type.space === 'uniform') return 'uniform';
  return writable ? 'storage' : 'read-only-storage';
}

function present<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
