/** Errors that some operands prove by themselves, even where the others are known only at run time. */

import type { BuiltinCall, Value } from '../tree.ts';
import { ABSTRACT_INT, F16, F32, isInteger } from '../types.ts';
import { componentwise, refuse, type Scalar } from './numbers.ts';

type Operand = Value | undefined;

/** Refuses with `message` if all the operands are known and `isWrong` holds for some component. */
function forbid(message: string, isWrong: (...scalars: number[]) => boolean, ...operands: Operand[]): void {
  if (operands.includes(undefined)) return;
  componentwise<Exclude<Scalar, boolean>>(
    (...scalars) => isWrong(...(scalars as number[])) && refuse(message),
    operands,
  );
}

export function checkDomain({ name, leaf }: BuiltinCall, operands: readonly Operand[]): void {
  const [first, second, third] = operands;
  switch (name) {
    case '/':
    case '%':
      if (isInteger(leaf)) forbid('integer division by zero', (divisor) => Number(divisor) === 0, second);
      return;
    case '<<':
    case '>>':
      if (leaf !== ABSTRACT_INT) forbid('a shift must be by fewer than 32 bits', (count) => count >= 32, second);
      return;
    case 'clamp':
      return forbid("the low bound of 'clamp' is above its high bound", (low, high) => low > high, second, third);
    case 'smoothstep':
      return forbid("the edges of 'smoothstep' must differ", (low, high) => low === high, first, second);
    case 'extractBits':
    case 'insertBits':
      return forbid('the offset plus the count must be at most 32', (a, b) => a + b > 32, ...operands.slice(-2));
    case 'ldexp': {
      const largest = leaf === F32 ? 128 : leaf === F16 ? 16 : 1024;
      return forbid(`the exponent of 'ldexp' must be at most ${largest}`, (exponent) => exponent > largest, second);
    }
    case 'subgroupBroadcast':
    case 'subgroupShuffle':
    case 'subgroupShuffleDown':
    case 'subgroupShuffleUp':
    case 'subgroupShuffleXor':
      return forbid(`the second argument of '${name}' must be from 0 to 127`, (id) => id < 0 || id > 127, second);
    case 'quadBroadcast':
      return forbid(`the second argument of '${name}' must be from 0 to 3`, (id) => id < 0 || id > 3, second);
  }
}

/** `count` is absent where the array's length is not yet known. */
export function checkIndex(index: Operand, count: number | undefined): void {
  if (index === undefined) return;
  const position = Number(index);
  if (position < 0) refuse(`the index ${position} is negative`);
  if (count !== undefined && position >= count)
    refuse(`the index ${position} is out of bounds: the last is ${count - 1}`);
}
