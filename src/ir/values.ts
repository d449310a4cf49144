/** The values that no instruction defines. Each may be used anywhere in its module. */
import type { Span } from '../base/source.ts';
import type { Bits } from './bits.ts';
import { decodeFloat, encode } from './bits.ts';
import type { HandleType, PointerType, ScalarType, Type } from './types.ts';
import { bool, memoryType, partType } from './types.ts';

let nextId = 0;

/** A number that no other live value has, for hashing. A later value has a greater one. */
export function newId(): number {
  return nextId++;
}

/** Made by {@link constant}, which hands out one object for a value, so `===` shows that two are equal. */
export class Constant {
  readonly kind = 'constant';
  readonly id = newId();
  readonly type: ScalarType;
  readonly bits: Bits;
  /** As a number, which may round a 64-bit integer; a `bool` is 0 or 1. */
  readonly value: number;

  constructor(type: ScalarType, bits: Bits) {
    this.type = type;
    this.bits = bits;
    this.value = type.family === 'float' ? decodeFloat(type, bits) : Number(bits);
  }
}

/** A vector, matrix, array or struct of constants. */
export class Composite {
  readonly kind = 'composite';
  readonly id = newId();
  readonly type: Type;
  /** Absent where all is zero, so that a huge array costs nothing. */
  readonly parts: readonly Literal[] | undefined;

  constructor(type: Type, parts?: readonly Literal[]) {
    this.type = type;
    this.parts = parts;
  }

  part(index: number): Literal {
    return this.parts?.[index] ?? zero(partType(this.type, index));
  }
}

export type Literal = Constant | Composite;

/** Forgetting a constant loses no more than a chance to share it, and keeps a long-lived process level. */
const MOST_SHARED_CONSTANTS = 1 << 16;
const constants = new Map<ScalarType, Map<Bits, Constant>>();

export function constantFromBits(type: ScalarType, bits: Bits): Constant {
  let known = constants.get(type);
  if (!known || known.size > MOST_SHARED_CONSTANTS) constants.set(type, (known = new Map<Bits, Constant>()));
  let result = known.get(bits);
  if (!result) known.set(bits, (result = new Constant(type, bits)));
  return result;
}

/** A float is rounded to `type`, and an integer wraps. */
export function constant(type: ScalarType, value: number | bigint | boolean): Constant {
  return constantFromBits(type, encode(type, value));
}

export function zero(type: Type): Literal {
  return type.kind === 'scalar' ? constant(type, 0) : new Composite(type);
}

export const TRUE = constant(bool, true);
export const FALSE = constant(bool, false);

/**
 * High level: a value that is fixed when a pipeline is made. Either the author declared it, or the reader derived
 * it from an expression of declared ones, for a workgroup size, an array length or a variable's initial value.
 */
export class Override {
  readonly kind = 'override';
  readonly id = newId();
  readonly type: Type;
  readonly name: string;
  readonly declaration: { readonly id: number | undefined; readonly hasDefault: boolean } | undefined;
  /** The source evaluates what is made of it when a pipeline is created. WGSL does, unless a `let` holds it. */
  isEvaluatedEarly = false;

  constructor(type: Type, name: string, declaration?: Override['declaration']) {
    this.type = type;
    this.name = name;
    this.declaration = declaration;
  }
}

export interface BindingPoint {
  readonly group: number;
  readonly binding: number;
  /** Which buffer of an array of them, counted through all its dimensions. Each is a variable of its own. */
  readonly element?: number;
}

/** Push constants are a uniform buffer that belongs to no group, and so is bound by name. */
export const PUSH_CONSTANTS: BindingPoint = { group: -1, binding: 0 };

/** High level: a module's variable, which is a pointer to its memory, or a texture or sampler. */
export class Variable {
  readonly kind = 'variable';
  readonly id = newId();
  readonly type: PointerType | HandleType;
  readonly name: string;
  readonly writable: boolean;
  bindingPoint: BindingPoint | undefined;
  /** A second name by which it may be bound: that of a GLSL block that also has an instance name. */
  blockName: string | undefined;
  /** What the address of its binding must be a multiple of, for atomics. */
  alignment: 4 | 8 = 4;
  /** Other workgroups see its writes after a `fence`. A `volatile` one is also read anew each time. */
  coherence: 'coherent' | 'volatile' | undefined;
  /** Private variables only. Without one they start at zero, as workgroup variables do. */
  initializer: Literal | Override | undefined;
  /** Where code knows it by a physical pointer that is a constant. A private one is then a table that never changes. */
  address: Constant | undefined;
  /** In a translation: the reader's variable that this one stands for, and which part of it if it was split. */
  origin: { readonly variable: Variable; readonly part?: string | undefined } | undefined;
  span: Span | undefined;

  constructor(type: PointerType | HandleType, name: string, writable: boolean) {
    this.type = type;
    this.name = name;
    this.writable = writable;
  }
}

/** `private` is for each invocation, `workgroup` for each workgroup, and `constant` is a table in the code. */
export type MemorySpace = 'private' | 'workgroup' | 'constant' | 'uniform' | 'storage';

/** Lowered and machine level: a range of bytes, smaller than 2 GiB. */
export class Memory {
  readonly kind = 'memory';
  readonly id = newId();
  readonly type = memoryType;
  readonly space: MemorySpace;
  readonly name: string;
  /** In bytes; for a binding, the least that may be bound. */
  readonly size: number;
  writable: boolean;
  /** Storage memory that may share bytes with any other that is marked so. Unmarked memories share none. */
  overlaps = false;
  /** While addresses are resolved: it may end within a vector or a struct, so each scalar of one is checked alone. */
  isRagged = false;
  /** Uniform and storage memory: which of the dispatch's bindings it is. */
  slot = -1;
  /** Constant memory: its bytes. */
  data: Uint8Array | undefined;

  constructor(space: MemorySpace, name: string, size: number) {
    this.space = space;
    this.name = name;
    this.size = size;
    this.writable = space !== 'constant' && space !== 'uniform';
  }
}

/** Machine level: a register of one function, for `get` and `set`. It is always set before it is got. */
export class Cell {
  readonly kind = 'cell';
  readonly id = newId();
  readonly type: Type;

  constructor(type: Type) {
    this.type = type;
  }
}
