/**
 * Each `.ir` file here is a test: lowered IR in the text form, with these comments.
 *
 * - `; pass: hoist-invariants` runs `hoistInvariants`, which some file in `src/passes` exports, on each function.
 *   `; kernel-pass: promote-memories` does the same for a pass that takes a kernel. Several run in order.
 *   Without a `kernel` line, the last function is the entry and the workgroup has one invocation.
 * - `; check: %next = add %i, 4u` must appear in the printed result, after the previous check. A `%name` stands for
 *   any value, and for the same one until the next check of an `fn` line. `%_` stands for any value each time.
 * - `; check-not: mul` must not appear between the checks before and after it.
 * - `; run: @f(9, 2.5) == 12, true` must hold on the interpreter, both before and after the passes.
 *   `; bind: @data = 1, 2, 0.5f` gives a binding its contents for the runs that follow, and
 *   `; run: @main() leaves @data = 2, 4, 1f` says how they begin afterwards.
 */
import { expect, test } from 'vitest';
import { parse } from '../../src/ir/text/parser.ts';
import { printKernel } from '../../src/ir/text/printer.ts';
import { verifyFunc } from '../../src/ir/verifier.ts';
import { functionsOf } from '../../src/ir/walk.ts';
import { firstUnmet } from './checks.js';
import { expectRuns } from './runs.js';

const FILES = import.meta.glob('./*.ir', { eager: true, query: '?raw', import: 'default' });
const PASSES = Object.assign({}, ...Object.values(import.meta.glob('../../src/passes/*.ts', { eager: true })));

function linesOf(source, ...kinds) {
  const lines = Array.from(source.matchAll(/^; ([a-z-]+): (.*)$/gm), ([, kind, text]) => ({ kind, text }));
  for (const { kind } of lines) expect(['pass', 'kernel-pass', 'check', 'check-not', 'bind', 'run']).toContain(kind);
  return lines.filter(({ kind }) => kinds.includes(kind));
}

function verified(kernel) {
  for (const func of functionsOf(kernel)) verifyFunc(func, kernel.level);
  return kernel;
}

function applyPass(kernel, { kind, text }) {
  const pass = PASSES[text.replace(/-(.)/g, (_, letter) => letter.toUpperCase())];
  expect(pass, `the pass ${text}`).toBeTypeOf('function');
  if (kind === 'pass') for (const func of functionsOf(kernel)) pass(func);
  const result = kind === 'kernel-pass' && pass(kernel);
  return verified(result?.entry ? result : kernel);
}

test.each(Object.entries(FILES))('%s', (file, source) => {
  const { functions, kernel } = parse(source, file);
  const whole = {
    level: 'lowered',
    entry: functions.at(-1),
    callees: functions.slice(0, -1),
    workgroupSize: [1, 1, 1],
  };
  const before = verified(kernel ?? whole);
  const [checks, runs] = [linesOf(source, 'check', 'check-not'), linesOf(source, 'bind', 'run')];
  expect(checks, 'the checks').not.toEqual([]);
  expectRuns(runs, before, 'before the pass');
  const after = linesOf(source, 'pass', 'kernel-pass').reduce(applyPass, before);
  const printed = printKernel(after);
  expect(firstUnmet(checks, printed), `a check, or a check-not just before it, of\n${printed}`).toBeUndefined();
  expectRuns(runs, after, 'after the pass');
});

test.each([
  [['%x = add %y, 1u', 'mul %x, %x'], undefined],
  [['%x = add %y, 1u', 'mul %y, %y'], 'mul %y, %y'],
  [['mul', 'add'], 'add'],
  [['add', '!neg', 'mul'], 'mul'],
  [['neg', '!add'], undefined],
  [['add', '!mul %_, %_'], 'mul %_, %_'],
])('the checks %j first fail at %j', (texts, unmet) => {
  const lines = texts.map((text) => ({ kind: text[0] === '!' ? 'check-not' : 'check', text: text.replace('!', '') }));
  expect(firstUnmet(lines, '%1 = add %10, 1u\n%2 = neg %1\n%3 = mul %1, %1\n')?.text).toBe(unmet);
});
