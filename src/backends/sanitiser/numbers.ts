/** The operations that make a NaN or an infinity from finite operands. */
import { decodeFloat } from '../../ir/bits.ts';
import type { NumberCheck } from '../../ir/checks.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isFloat, scalarOf } from '../../ir/types.ts';
import type { State, Step } from '../interpreter/state.ts';
import type { Report, Tally } from './report.ts';
import { spellId } from './report.ts';

const SYMBOLS: Partial<Record<string, string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  floatRem: '%',
  matrixAdd: '+',
  matrixSub: '-',
  matrixMul: '*',
  matrixScale: '*',
};

/** As many digits as an `f32` has. */
const spell = (value: number) => String(Number(value.toPrecision(7)));

export function compileNumberCheck(operation: Operation, check: NumberCheck, state: State, report: Report): Step {
  const readerOf = (value: Value) => {
    const [column, type] = [state.column(value), scalarOf(value.type)];
    return (lane: number) => (isFloat(type) ? decodeFloat(type, column[lane]) : Number(column[lane]));
  };
  const readers = operation.operands.map(readerOf);
  const [results, operands] = [readers.slice(0, check.results), readers.slice(check.results)];
  const symbol = SYMBOLS[check.name];
  let tally: Tally | undefined;

  function judge(lane: number, result: number): void {
    if (!report.counts[lane] || !operands.every((read) => Number.isFinite(read(lane)))) return;
    if (!tally) {
      const scalars = operands.map((read) => spell(read(lane)));
      const given = check.sizes
        .map((size) => scalars.splice(0, size).join(', '))
        .map((text, at) => (check.sizes[at] > 1 ? `(${text})` : text));
      const expression = symbol ? given.join(` ${symbol} `) : `${check.name}(${given.join(', ')})`;
      const message = `in invocation ${spellId(report.idOfLane(lane))}, ${expression} gives ${result}`;
      tally = report.add('not-finite', symbol ?? check.name, operation, lane, { message });
    }
    tally.count++;
  }

  return (lanes) => {
    for (const read of results) for (const lane of lanes) if (!Number.isFinite(read(lane))) judge(lane, read(lane));
  };
}
