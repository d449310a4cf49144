/** Finds the `for`, `while` or `do` that a loop was. */
import type { Expression } from './expression.ts';
import { not } from './expression.ts';
import type { If, Loop, Simple, Statement } from './statements.ts';

export interface ForLoop {
  readonly condition: Expression | undefined;
  readonly steps: readonly Simple[];
  readonly body: readonly Statement[];
}

/** Is it `if (condition) break;`? */
export function isExitTest(statement: Statement | undefined): statement is If {
  return statement?.kind === 'if' && statement.otherwise.length === 0 && statement.then[0]?.kind === 'break';
}

function isStep(statement: Statement | undefined, loop: Loop): statement is Simple {
  return statement?.kind === 'simple' && statement.declares === undefined && statement.reach < loop.depth;
}

/** Whether a `continue` of the loop around them is among these. */
export function continues(statements: readonly Statement[]): boolean {
  return statements.some((statement) => {
    if (statement.kind === 'if') return continues(statement.then) || continues(statement.otherwise);
    return statement.kind === 'switch'
      ? statement.cases.some(({ body }) => continues(body))
      : statement.kind === 'continue';
  });
}

/** Without a `continue`, nothing marks the continuing part, and the step is a last assignment to the counter. */
function withStepApart(loop: Loop): Loop {
  const all = [...loop.head, ...loop.body, ...loop.continuing];
  if (continues(all)) return loop;
  const last = all.at(-1);
  const counts = isStep(last, loop) && loop.start !== undefined && last.assigns === loop.start.declares;
  return { ...loop, head: [], body: counts ? all.slice(0, -1) : all, continuing: counts ? [last] : [] };
}

export function asForLoop(loop: Loop, mostSteps: number): ForLoop | undefined {
  const { head, body, continuing: steps } = withStepApart(loop);
  if (steps.length > mostSteps || !steps.every((step) => isStep(step, loop))) return undefined;
  const all = [...head, ...body];
  const [first] = all;
  return isExitTest(first)
    ? { condition: not(first.condition), steps, body: all.slice(1) }
    : { condition: undefined, steps, body: all };
}

export function asDoLoop(loop: Loop): { readonly condition: Expression; readonly body: Statement[] } | undefined {
  const all = [...loop.head, ...loop.body, ...loop.continuing];
  const last = all.pop();
  if (!isExitTest(last) || last.reach >= loop.depth) return undefined;
  return loop.continuing.length === 1 || !continues(all) ? { condition: not(last.condition), body: all } : undefined;
}

/** Puts a statement before each `break` of the loop around these. */
export function beforeBreaks(statements: readonly Statement[], added: Statement): Statement[] {
  return statements.flatMap((statement) => {
    if (statement.kind !== 'if') return statement.kind === 'break' ? [added, statement] : statement;
    return {
      ...statement,
      then: beforeBreaks(statement.then, added),
      otherwise: beforeBreaks(statement.otherwise, added),
    };
  });
}
