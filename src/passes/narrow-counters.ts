/**
 * Drops the high word of a 64-bit counter that never leaves its low word, such as C's `size_t i = 0; i < n; i++`
 * with a 32-bit `n`. The low word alone is then a counter that the analyses know.
 *
 * The proof is by induction: guess that the word keeps its first value, simplify the loop on that guess, and see
 * whether each `continue` hands that value back. One wrong guess may have misled the others, so all start again.
 */
import { Copier } from '../ir/copier.ts';
import type { Block, Func, Jump, Region, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { loopsOf } from '../ir/walk.ts';
import { removeDeadCode } from './dead-code.ts';
import { rebuild } from './rebuild.ts';
import type { SimplifyingBuilder } from './simplifying-builder.ts';

const MOST_ATTEMPTS = 4;

export function narrowCounters(func: Func): void {
  const { body } = func;
  const suspects = new Set(loopsOf(body).flatMap(highWordsOf));
  for (let attempt = 0; attempt < MOST_ATTEMPTS && suspects.size > 0; attempt++) {
    const count = suspects.size;
    rebuild(func, (builder) => new Guesser(builder, suspects));
    if (suspects.size === count) return removeDeadCode(func);
    func.body = body;
  }
}

function highWordsOf({ parameters, bodies: [{ end }] }: Region): Value[] {
  if (end.form !== 'continue') return [];
  return parameters.filter((word, index) => word.type === u32 && movesLikeHighWord(end.operands[index], word));
}

/** It takes a carry or a borrow, or is shifted. */
function movesLikeHighWord(next: Value, word: Value): boolean {
  if (next.kind !== 'operation') return next === word;
  const [first] = next.operands;
  if (next.op === 'shl' || next.op === 'shr') return first === word;
  if (next.op === 'or') return isOp(first, 'shl') && first.operands[0] === word;
  const isCarry = (value: Value) => isOp(value, 'select') && value.operands[1].kind === 'constant';
  return (next.op === 'add' || next.op === 'sub') && first === word && isCarry(next.operands[1]);
}

/** Takes out of `suspects` those for which its guess fails. */
class Guesser extends Copier {
  readonly #suspects: Set<Value>;
  readonly #guesses = new Map<Value, Value>();

  constructor(builder: SimplifyingBuilder, suspects: Set<Value>) {
    super(builder);
    this.#suspects = suspects;
  }

  protected override copyBody(region: Region, body: Block, copy: Region): void {
    this.targets.set(region, copy);
    region.parameters.forEach((parameter, index) => {
      const first = copy.operands[index];
      if (this.#suspects.has(parameter) && first.kind === 'constant' && first.value === 0)
        this.#guesses.set(parameter, first);
      copy.parameters[index].name = parameter.name;
      this.values.set(parameter, this.#guesses.get(parameter) ?? copy.parameters[index]);
    });
    this.copyBlock(body);
  }

  protected override jump(jump: Jump, values: readonly Value[]): void {
    const parameters = jump.form === 'continue' ? (jump.target?.parameters ?? []) : [];
    parameters.forEach((parameter, index) => {
      const guess = this.#guesses.get(parameter);
      if (guess && guess !== values[index]) this.#suspects.delete(parameter);
    });
    super.jump(jump, values);
  }
}
