/** What a module's ids stand for. */
import type { BufferPick } from '../../ir/checks.ts';
import type { Module, StageVariable } from '../../ir/module.ts';
import type { Func, Value } from '../../ir/nodes.ts';
import type { HandleType } from '../../ir/types.ts';
import type { Constant, Variable } from '../../ir/values.ts';
import type { Annotations } from './annotations.ts';
import type { Instruction } from './binary.ts';
import type { WorkItems } from './kernel/work-items.ts';
import type { Types } from './types.ts';

/** A pointer into an array of buffers. Each buffer is a memory of its own, so one is chosen at each access. */
export interface BufferChoice {
  readonly kind: 'buffers';
  readonly name: string;
  readonly variables: readonly Variable[];
  /** The lengths of the arrays of buffers that have yet to be indexed. */
  readonly lengths: readonly number[];
  /** The indices so far, and the position in `variables` that they make. */
  readonly picks: readonly BufferPick[];
  readonly index: Value;
  /** The indices within the chosen buffer. */
  readonly path: readonly Value[];
}

export interface TexelPointer {
  readonly kind: 'texel';
  readonly operands: ReadonlyMap<string, Value>;
}

/** A storage image whose decorations give its variable a narrower type than instructions expect. */
export interface RestrictedImage {
  readonly kind: 'restricted';
  readonly variable: Variable;
  readonly type: HandleType;
}

/** A kernel's variable for an image. C lets it hold only the parameter that it is made for. */
export interface ImageHolder {
  readonly kind: 'holder';
  image: Value | undefined;
}

/** In a kernel, where a sampler is a word. */
export interface SampledImage {
  readonly kind: 'sampled';
  readonly image: Value;
  readonly sampler: Value;
}

export type ImageUse = 'read' | 'write';

export type Definition = Value | BufferChoice | TexelPointer | RestrictedImage | ImageHolder | SampledImage;

/** An `Input` or `Output` variable. Code sees a private variable, which the entry point fills or hands on. */
export interface StageInterface {
  readonly isInput: boolean;
  /** One for each member of a struct, or one for anything else. */
  readonly parts: readonly StageVariable[];
}

/** How a module is to be read. */
export interface Dialect {
  /** It has the capability `Kernel`, and so follows OpenCL's rules. */
  readonly isKernel: boolean;
  /** OpenCL's `-cl-fast-relaxed-math`. */
  readonly relaxedMath: boolean;
}

/** What every instruction of a module may refer to. */
export interface Globals extends Dialect {
  readonly annotations: Annotations;
  readonly types: Types;
  readonly scope: Scope;
  readonly instructionSets: Map<number, string>;
  /** Each `OpString`, by its id. */
  readonly strings: Map<number, Instruction>;
  /** The id of each variable of a kernel. */
  readonly variableIds: Map<Value, number>;
  readonly interfaces: Map<Variable, StageInterface>;
  readonly workItems: WorkItems;
  readonly functions: Map<number, Func>;
  /** The variables that code knows by their addresses. */
  readonly addressed: Map<Constant, Variable>;
  /** What functions do with the images that they are passed. */
  readonly imageUses: Map<Value, Set<ImageUse>>;
  cpuOnly: Module['cpuOnly'];
  prints: boolean;
  hasLongAtomics: boolean;
  /** How many instructions have been made. */
  emitted: number;
}

/** The ids of a module, or of one function. */
export class Scope {
  readonly #definitions = new Map<number, Definition | undefined>();
  readonly #outer: Scope | undefined;

  constructor(outer?: Scope) {
    this.#outer = outer;
  }

  /** Without a definition, the id is taken by something that is not a value. */
  define(instruction: Instruction, id: number, definition?: Definition): void {
    if (this.#definitions.has(id) || (this.#outer && this.#outer.#definitions.has(id)))
      instruction.fail(`%${id} is defined twice`);
    this.#definitions.set(id, definition);
  }

  find(instruction: Instruction, id: number): Definition {
    const definition = this.#definitions.get(id) ?? this.#outer?.find(instruction, id);
    return definition ?? instruction.fail(`%${id} is not a value that is defined here`);
  }

  /** A value that is neither a pointer nor a handle. */
  data(instruction: Instruction, id: number): Value {
    const found = this.find(instruction, id);
    if (isValue(found) && found.type.kind !== 'pointer' && found.type.kind !== 'handle') return found;
    return instruction.fail(`%${id} is a pointer, an image or a sampler, which cannot stand here`);
  }
}

export function isValue(definition: Definition): definition is Value {
  return 'id' in definition;
}
