/** The limits on what a shader may ask of the compiler. docs/numerics.md states them, and a test keeps the two equal. */
import type { ErrorCode } from './diagnostics.ts';
import { errorAt } from './diagnostics.ts';
import type { Source, Span } from './source.ts';

const MEBI = 2 ** 20;

/**
 * Each is at least its language's minimum. Those on depth keep every recursive walk within the stack, and those on
 * totals stop a short source from growing without bound.
 */
export const LIMITS = {
  'length of a source in characters': 16 * MEBI,
  'number of tokens': 2 * MEBI,
  'depth of nested statements': 127,
  'depth of nested expressions': 384,
  'depth of nested types': 255,
  'number of structure members': 16_383,
  'number of members in a whole type': 65_536,
  'number of parameters': 255,
  'number of case selectors': 16_383,
  'number of elements in a constructed array': 65_535,
  'number of elements in all zero values': 16 * MEBI,
  'size of a type in bytes': 2 ** 32 - 1,
  'size of a constant in bytes': 16 * MEBI,
  'number of entry points': 4096,

  'size of a SPIR-V module in bytes': 64 * MEBI,
  'bound on SPIR-V ids': 4_194_303,
  'number of SPIR-V instructions': 2_000_000,
  'number of SPIR-V buffers and variables': 65_536,
  'number of SPIR-V textures and samplers': 65_536,
  'number of buffers that one access may choose from': 256,
  'number of locations in a SPIR-V input or output': 4096,
  'depth of nested SPIR-V control flow': 255,
  'depth of nested SPIR-V types': 64,
  'number of members in a whole SPIR-V type': 32_768,
  'size of a SPIR-V type in bytes': 2 ** 31 - 1,

  'number of nodes in a graph': 250_000,

  'number of invocations in a workgroup': 65_536,
  'size of a variable in bytes': 2 ** 31 - 1,
  'size of a private variable in bytes': MEBI,
  'size of all private variables in bytes': 32 * MEBI,
  "size of a workgroup's private variables in bytes": 2 ** 31 - 1,
  'size of all workgroup variables in bytes': 256 * MEBI,
  'size of all constants in bytes': 64 * MEBI,
  'number of textures that one call may choose from': 2048,
  'number of instructions after inlining': 1_000_000,
  'depth of nesting after inlining': 400,
  'number of instructions in copies of functions': 250_000,
  'depth of calls that are not inlined': 1000,
  'number of instructions in native code': 500_000,
};

export type Limit = keyof typeof LIMITS;

/** A place in an input that is not text, which words its own errors. */
interface Place {
  fail(problem: string, code: ErrorCode): never;
}

/** `subject` is what passes the limit, where the place alone would not tell. */
export function checkLimit(limit: Limit, amount: number, at: Span | Place | undefined, subject?: string): void {
  if (amount > LIMITS[limit]) refuseOverLimit(limit, at, subject);
}

function refuseOverLimit(limit: Limit, at: Span | Place | undefined, subject?: string): never {
  const problem = `${subject ? `${subject} is too large: ` : ''}the ${limit} is limited to ${LIMITS[limit]}`;
  if (at && 'fail' in at) return at.fail(problem, 'limit-exceeded');
  throw errorAt('limit-exceeded', problem, at);
}

/** The error has no line, since finding one would mean reading the whole text. */
export function checkSourceLength({ name, text }: Source): void {
  checkLimit('length of a source in characters', text.length, undefined, name);
}

/** The limits on depth suit a stack that is mostly free. This is for a caller who has used most of it. */
export function withinStack<Result>(work: () => Result, at?: Span): Result {
  try {
    return work();
  } catch (error) {
    // The second wording is Firefox's.
    if (!(error instanceof Error && /Maximum call stack|too much recursion/.test(error.message))) throw error;
    throw errorAt('limit-exceeded', 'the shader nests too deeply for what is left of the JavaScript stack', at);
  }
}
