/** The units that the compiler's stages hand to each other. */
import type { Span } from '../base/source.ts';
import type { Layout } from './layout.ts';
import type { Func, Parameter, Value } from './nodes.ts';
import type { ScalarType, Type } from './types.ts';
import { u32 } from './types.ts';
import type { Constant, Literal, Memory, Override, Variable } from './values.ts';

export type Stage = 'compute' | 'vertex' | 'fragment';

/** A value that enters or leaves a stage. Builtins have WGSL's names, such as `global_invocation_id`. */
export interface StageVariable {
  readonly name: string;
  readonly type: Type;
  readonly builtin?: string;
  readonly location?: number;
  /** The first component that it takes of its location. */
  readonly component?: number;
  readonly blendSource?: number;
  readonly interpolation?: { readonly type: string; readonly sampling?: string };
  readonly invariant?: boolean;
}

/** What the op `input` names to get the index of the element that `map` is computing. It is 0 under `call`. */
export const ELEMENT_INDEX: StageVariable = { name: 'index', type: u32, builtin: 'element_index' };

/** An argument of an OpenCL kernel. Its variable is bound at its position, in group 0, unless it is `local`. */
export interface KernelArgument {
  readonly name: string;
  readonly kind: 'global' | 'constant' | 'local' | 'value' | 'image' | 'sampler';
  /** As OpenCL C spells it, such as `float4*`. */
  readonly typeName: string;
  /** The module does not tell the signs of its integers, or even whether they are integers, as with `void*`. */
  readonly isVague: boolean;
  /** What it points to is declared `const` or `constant`. C lets a kernel cast `const` away. */
  readonly isConst: boolean;
  /**
   * A storage or uniform array of what a `global` or `constant` pointer points to, a uniform that holds a `value` or
   * the bits of a `sampler`, a workgroup array of words, or a texture. Layouts are C's, and integers have their signs
   * where the module tells them.
   */
  readonly variable: Variable;
  /** For a `local` one: the length of its array, in 32-bit words. */
  readonly words: Override | undefined;
  /** For a `global` or `constant` one: a `bool` that says that the pointer is null, and its variable unused. */
  readonly isNull: Override | undefined;
  /**
   * For one of those that points to a vector or a struct: a `bool` that says that its buffer ends within an element,
   * and the array of bytes that is then bound in place of `variable`. Code for whole elements needs fewer checks.
   */
  readonly ragged: { readonly flag: Override; readonly bytes: Variable } | undefined;
}

/** What a dispatch binds for a variable, which is the variable itself unless it is a ragged argument. */
export function boundAs(
  variable: Variable,
  { signature }: EntryPoint,
  overrides: ReadonlyMap<Override, Literal>,
): Variable {
  const ragged = signature?.arguments.find((argument) => argument.variable === variable)?.ragged;
  const flag = ragged && overrides.get(ragged.flag);
  return ragged && flag?.kind === 'constant' && flag.value ? ragged.bytes : variable;
}

/**
 * What an OpenCL kernel is given when it runs. Its overrides are the entry point's, and each has a default. Unless
 * the kernel requires a local size, the three parts of `workgroupSize` are among them.
 */
export interface KernelSignature {
  readonly arguments: readonly KernelArgument[];
  /** A `u32`: what `get_work_dim` gives. Absent if the kernel never asks. */
  readonly dimensions: Override | undefined;
  /** A `bool`, false by default: whether there is a global offset. Code for none pays nothing for it. */
  readonly isOffset: Override;
  /** A uniform `vec3<u64>` that is bound after the arguments: the global offset. */
  readonly offset: Variable;
  /** False if nothing shows how invocations are grouped: no local or group id or size, barrier or `local` memory. */
  readonly usesWorkgroups: boolean;
  /** It has `local` memory, but no barrier or local id to share it by, so the work-items of a group would race. */
  readonly racesInGroups: boolean;
}

export interface EntryPoint {
  readonly name: string;
  readonly stage: Stage;
  /** Has no parameters and no result: it uses the ops `input` and `output`. */
  readonly func: Func;
  readonly inputs: readonly StageVariable[];
  readonly outputs: readonly StageVariable[];
  /** Three integers for a compute stage, and otherwise empty. */
  readonly workgroupSize: readonly (Constant | Override)[];
  /** What the entry point statically uses by the language's rules, even where no instruction remains to show it. */
  readonly variables: readonly Variable[];
  /** The declared overrides that it statically uses. */
  readonly overrides: readonly Override[];
  /** For one that wraps a function: those of its private variables that stand for that function's stage variables. */
  readonly standIns?: ReadonlyMap<StageVariable, Variable> | undefined;
  /** A fragment's depth and stencil tests come before the shader runs. */
  readonly earlyFragmentTests?: boolean;
  /** The author's promise of how `frag_depth` compares with the fragment's own depth. */
  readonly depthPromise?: 'greater' | 'less' | 'unchanged' | undefined;
  /** For an OpenCL kernel. */
  readonly signature?: KernelSignature;
  readonly span: Span | undefined;
}

/** Any function as an entry point, for `Module.resolveOverrides`. */
export function standInFor(
  func: Func,
  variables: readonly Variable[] = [],
  overrides: readonly Override[] = [],
): EntryPoint {
  const { name, span } = func;
  return { name, stage: 'compute', func, inputs: [], outputs: [], workgroupSize: [], variables, overrides, span };
}

export interface Declaration {
  readonly isPointer: boolean;
  /** Of the variable, or of what it points to, with signs and members' names. */
  readonly layout: Layout | undefined;
}

/** What a reader gives. It is at the high level and never changes. */
export interface Module {
  /** A function comes after those that it calls. */
  readonly functions: readonly Func[];
  readonly variables: readonly Variable[];
  /** The declared ones. In a translation, those that are kept, derived ones too, each after those that it needs. */
  readonly overrides: readonly Override[];
  readonly entryPoints: readonly EntryPoint[];
  /** The integer that a pointer is, where pointers are physical. */
  readonly addressType?: ScalarType | undefined;
  /** The author asked that products and sums be rounded apart, as GLSL's `precise` does. */
  readonly forbidsFusing?: boolean;
  /** The language itself says that a read out of bounds gives zero, so a translation checks bounds by default. */
  readonly readsZeroOutOfBounds?: boolean;
  /** The first thing that was read in a way that only holds on the CPU, such as by `SUBGROUP_SIZE`. */
  readonly cpuOnly?: { readonly what: string; readonly span: Span | undefined } | undefined;
  /** Some function has the op `print`, or is a probe. */
  readonly prints?: boolean;
  /** Where C's debug information is at hand: how the author declared a variable, or a function's `variable`. */
  readonly declarationOf?: ((variable: Value) => Declaration | undefined) | undefined;
  /** The one of `functions` that a caller gets without naming any. */
  readonly defaultFunction?: Func;
  /** The values of the parameters that a caller may leave out. */
  readonly parameterDefaults?: ReadonlyMap<Parameter, Literal>;
  /**
   * Gives a value to every override that the entry point uses, derived ones included, from `given` and the defaults.
   * It is the reader's job because the rules are the language's. It throws a `HeddleError` with the code
   * `invalid-constant` for a missing value and for each of the language's pipeline-creation errors.
   * The entry point may also be a stand-in whose `func` is any of `functions`.
   */
  resolveOverrides(entryPoint: EntryPoint, given: ReadonlyMap<Override, Constant>): Map<Override, Literal>;
  /**
   * A declared override's default, if it has one, or a derived one's value: a function without parameters that has
   * no effects and uses only literals and other overrides. It is not among `functions`.
   */
  readonly definitionOf?: (override: Override) => Func | undefined;
  /** Overrides that cannot outlive reading, such as those whose values are already the lengths of arrays. */
  readonly settledOverrides?: readonly Override[];
  /**
   * Present where overrides decide the lengths of arrays, whose types here have the default lengths. It gives the
   * module as `given` makes it: a twin with all its lists in the same order, from which the pipeline must be made.
   */
  resize?(given: ReadonlyMap<Override, Constant>): Module;
}

export type Triple = readonly [number, number, number];

/** A dispatch has at most this many invocations along an axis. Compiled code relies on it. */
export const MOST_INVOCATIONS_ALONG_AXIS = 2 ** 31 - 2 ** 16;

/** Invocations in a subgroup, on every back end. */
export const SUBGROUP_SIZE = 8;

/**
 * One compute entry point at the lowered or the machine level.
 *
 * Lowered, `entry` has no parameters and is the work of one invocation. At the machine level its four `u32`
 * parameters are `x, y, z, count`: it runs `count` workgroups (at least one) in order of x, then y, then z, from
 * the one given.
 */
export interface Kernel {
  readonly level: 'lowered' | 'machine';
  readonly entry: Func;
  /** What `entry` calls, directly or not. A function comes after those that it calls. */
  readonly callees: readonly Func[];
  readonly workgroupSize: Triple;
  /** Lowered: a workgroup of 4, 8 or 16 along x that runs as one vector, so its invocations may look at each other. */
  readonly lockstep?: boolean;
  /** Lowered for the sanitiser: the memories that the author's code reaches, with their layouts. A texture has none. */
  readonly watched?: ReadonlyMap<Memory, Layout | undefined>;
}
