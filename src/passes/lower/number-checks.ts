/** Which instructions the sanitiser watches for a NaN or an infinity that comes from finite operands. */
import type { Scalars } from '../../builtins/expansion.ts';
import type { NumberCheck } from '../../ir/checks.ts';
import { remarkOn } from '../../ir/checks.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { OPS } from '../../ir/ops/index.ts';
import { isFloat } from '../../ir/types.ts';
import type { OperandSource } from './operations.ts';

/** These hand bits on, or take them for floats, and compute nothing. */
const KEEPS_BITS: readonly string[] = ['select', 'bitcast', 'repack'];

/** The builtins of SPIR-V's libraries whose operands are as long as their results, but not taken apart. */
const MIXES_COMPONENTS = /cross|normalize|reflect|faceforward|inverse$|shuffle/i;

interface Planned {
  readonly check: NumberCheck;
  /** The results, and then what they were made from. */
  readonly operands: Value[];
}

/** `isInner` says that the instruction is part of a builtin that a reader wrote out, which is checked as a whole. */
export function numberChecksFor(
  source: OperandSource,
  operation: Operation,
  results: Scalars,
  isInner: boolean,
): Planned[] {
  const { op } = operation;
  const said = remarkOn(operation);
  const whole = said?.kind === 'builtin' ? said : undefined;
  const computes = (OPS[op].evaluate ?? OPS[op].builtin) && !KEEPS_BITS.includes(op);
  if (!whole && (!computes || isInner)) return [];
  if (results.length === 0 || !results.every(({ type }) => isFloat(type))) return [];
  const given = (whole ?? operation).operands.map((operand) => source.lower(operand) as Scalars);
  // What is made of integers alone, as by unpacking, only shows what they held.
  if ((whole ?? op !== 'convert') && !given.some(([{ type }]) => isFloat(type))) return [];
  const name = whole ? asInSource(whole.name) : op;
  const plan = (made: Scalars, from: readonly Scalars[]): Planned => ({
    check: { kind: 'numbers', name, results: made.length, sizes: from.map(({ length }) => length) },
    operands: [...made, ...from.flat()],
  });
  const isByComponent = whole ? given.every(({ length }) => length === results.length) : OPS[op].componentWise;
  if (!isByComponent || MIXES_COMPONENTS.test(name)) return [plan(results, given)];
  const givenAt = (at: number) => given.map((scalars) => [scalars[scalars.length === 1 ? 0 : at]]);
  return results.map((result, at) => plan([result], givenAt(at)));
}

/** GLSL's `mix` is SPIR-V's `FMix`. */
function asInSource(builtin: string): string {
  return builtin.replace(/^(?:[FN](?=[A-Z]))?(.)/, (_, first: string) => first.toLowerCase());
}
