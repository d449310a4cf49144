/** What is known of a library function from its name. */
import type { Type } from '../../../../../ir/types.ts';
import { enumerant } from '../../../grammar.ts';
import type { ValueReader } from '../../emitter.ts';
import { openClReaders } from '../index.ts';

export interface LibraryFunction {
  readonly arity: number;
  /** Its operands are the call's arguments. */
  readonly read: ValueReader;
  /** What the name allows the first argument to be, as `spell` writes it. */
  readonly takes?: readonly string[] | undefined;
  /** A scalar argument may stand for a vector of the result's length. */
  readonly splats?: boolean;
}

/** The number of the last instruction of `OpenCL.std`. */
const LAST_INSTRUCTION = 204;

let instructions: Map<string, LibraryFunction> | undefined;

/** The instruction of `OpenCL.std` that has this name, as a function. */
export function instructionNamed(name: string): LibraryFunction | undefined {
  if (!instructions) {
    instructions = new Map();
    for (let number = 0; number <= LAST_INSTRUCTION; number++) {
      const { name: known, operandCount: arity } = enumerant('OpenCl', number);
      const read = openClReaders()[known];
      // Loads and stores are left out, since some of their operands are no values.
      if (read && arity && !known.startsWith('v')) instructions.set(known, { arity, read });
    }
  }
  return instructions.get(name);
}

/** As LLVM does in the name of an intrinsic, where integers have no sign: `f32`, `v4i16`. */
export function spell(type: Type): string {
  if (type.kind === 'vector') return `v${type.count}${spell(type.element)}`;
  return type.kind === 'scalar' ? `${type.family === 'float' ? 'f' : 'i'}${type.bits}` : type.kind;
}
