/** The sanitiser: the interpreter, running a kernel that was lowered with checks, and watching its shared memory. */
import type { FindingsListener } from '../../base/findings.ts';
import type { BarrierCheck } from '../../ir/checks.ts';
import type { Kernel } from '../../ir/module.ts';
import type { Operation, OperationOf } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { interpret } from '../interpreter/index.ts';
import type { Dispatch, Lanes, State, Step } from '../interpreter/state.ts';
import { compileBoundsCheck } from './bounds.ts';
import { compileNumberCheck } from './numbers.ts';
import { Ordering } from './ordering.ts';
import { Races } from './races.ts';
import type { Tally } from './report.ts';
import { Report, spellId } from './report.ts';

/** As `interpret`. */
export function* sanitise(kernel: Kernel, dispatch: Dispatch, onFindings?: FindingsListener): Generator<number, void> {
  let sanitiser: Sanitiser | undefined;
  yield* interpret(kernel, dispatch, (operation, state) =>
    (sanitiser ??= new Sanitiser(kernel, state)).compile(operation),
  );
  const findings = sanitiser?.report.findings ?? [];
  if (findings.length > 0) onFindings?.(findings);
}

class Sanitiser {
  readonly report: Report;
  readonly #state: State;
  readonly #ordering: Ordering;
  readonly #races: Races;

  constructor(kernel: Kernel, state: State) {
    this.report = new Report(state);
    this.#state = state;
    this.#ordering = new Ordering(state, this.report.size);
    this.#races = new Races(kernel, state, this.report, this.#ordering);
  }

  compile(operation: Operation): Step | undefined {
    if (isOp(operation, 'check')) return this.#compileCheck(operation);
    const watch = this.#races.compile(operation);
    if (operation.op !== 'update') return watch;
    return (lanes) => {
      this.#ordering.catchUp();
      this.#ordering.passAtomic(lanes);
      watch?.(lanes);
    };
  }

  #compileCheck(operation: OperationOf<'check'>): Step {
    const check = operation.attribute;
    switch (check.kind) {
      case 'address':
        throw new Error('a lowered kernel has no addresses');
      case 'numbers':
        return compileNumberCheck(operation, check, this.#state, this.report);
      case 'barrier':
        return this.#compileBarrier(operation, check);
      case 'invocation':
        return this.#compileInvocation(operation);
      case 'offset': {
        const [x, y, z] = this.#state.columnsOf(operation.operands);
        return () => (this.report.offset = [Number(x[0]), Number(y[0]), Number(z[0])]);
      }
      case 'fence':
        return (lanes) => {
          this.#ordering.catchUp();
          this.#ordering.passFence(check.orders, lanes);
        };
      default:
        return compileBoundsCheck(operation, check, this.#state, this.report);
    }
  }

  #compileInvocation({ operands }: Operation): Step {
    const [counts, ...ids] = this.#state.columnsOf(operands);
    return (lanes) => {
      for (const lane of lanes) {
        this.report.counts[lane] = Number(counts[lane]);
        if (ids.length > 0) this.report.shade(lane, Number(ids[0][lane]), Number(ids[1][lane]));
      }
    };
  }

  /** A barrier that only some reach still orders memory, so that one fault gives one finding. */
  #compileBarrier(operation: Operation, check: BarrierCheck): Step {
    const { report } = this;
    let tally: Tally | undefined;
    return (lanes) => {
      this.#ordering.catchUp();
      this.#ordering.passBarrier(check, lanes);
      if (check.scope === 'subgroup' || lanes.length === report.size) return;
      tally ??= report.add('divergent-barrier', check.name, operation, lanes[0], { message: this.#describe(lanes) });
      tally.count++;
    };
  }

  #describe(arrived: Lanes): string {
    const { report } = this;
    const gap = arrived.findIndex((lane, place) => lane !== place);
    const [present, absent] = [arrived[0], gap < 0 ? arrived.length : gap].map((lane) =>
      spellId(report.idOfLane(lane)),
    );
    const share = `only ${arrived.length} of the workgroup's ${report.size} invocations reach this barrier together`;
    return `${share}: invocation ${present} does, and ${absent} does not`;
  }
}
