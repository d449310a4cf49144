import { describe, expect, test } from 'vitest';
import { KernelCompiler, lowerPipeline } from '../../src/compiler/kernel-compiler.ts';
import { naturalLayout } from '../../src/ir/layout.ts';
import { pointer, u32 } from '../../src/ir/types.ts';
import { loopsOf, someNode } from '../../src/ir/walk.ts';
import { BACK_ENDS, executed, interpreted, TARGETS } from '../random/agreement.js';
import { pipelineOf, runDirectly, startingWords } from './graphs.js';
import { randomGraph } from './random-graph.js';

const SEEDS = 200;
const buffers = () => [{ bytes: new Uint8Array(startingWords().buffer) }];
const wordsOf = ([bytes]) => [...new Uint32Array(bytes.buffer)];
const range = (count) => Array.from({ length: count }, (_, index) => index);

function expectInterpreted(blocks, message) {
  const pipeline = pipelineOf(blocks);
  const found = wordsOf(interpreted(lowerPipeline(pipeline), buffers(), [1, 1, 1]));
  expect(found, message).toEqual([...runDirectly(blocks)]);
  return pipeline.entryPoint.func.body;
}

const depthOf = ({ nodes }) =>
  nodes.flatMap((node) => node.bodies ?? []).reduce((most, body) => Math.max(most, 1 + depthOf(body)), 0);

const to = (target) => ({ kind: 'branch', target });
const END = { kind: 'return' };
const phi = (id, ...pairs) => ({ id, type: u32, incoming: new Map(pairs) });
const empty = (label, terminator, rest) => ({ label, phis: [], steps: [], terminator, ...rest });
const start = (terminator, ...steps) => empty('start', terminator, { steps: [{ id: 'seed', kind: 'seed' }, ...steps] });

/** A block that leaves a trace of its label and of `used`, and defines the value `${label}!`. */
function work(label, terminator, { used = 'seed', ...rest } = {}) {
  const n = [...label].reduce((sum, letter) => sum * 3 + letter.charCodeAt(0), 0);
  return empty(label, terminator, { steps: [{ id: `${label}!`, kind: 'mix', a: used, b: 'seed', n }], ...rest });
}

function fork(label, ifTrue, ifFalse, rest) {
  const block = work(label, { kind: 'conditional', condition: `${label}?`, ifTrue, ifFalse }, rest);
  block.steps.push({ id: `${label}?`, kind: 'test', a: `${label}!` });
  return block;
}

const chooseAmong = (n) => ({ id: 'choice', kind: 'choose', a: 'seed', n });

function whenChosen(label, n, ifTrue, ifFalse) {
  const steps = [{ id: `${label}?`, kind: 'equals', a: 'choice', n }];
  return empty(label, { kind: 'conditional', condition: `${label}?`, ifTrue, ifFalse }, { steps });
}

describe('random graphs', () => {
  test('give the same results as regions', () => {
    for (const seed of range(SEEDS)) expectInterpreted(randomGraph(seed), `seed ${seed}`);
  });

  test.each(range(SEEDS / 10))('give the same results when compiled: seed %i', (seed) => {
    const blocks = randomGraph(seed);
    const compiler = new KernelCompiler(pipelineOf(blocks), { math: 'strict', target: TARGETS[0] });
    const kernel = compiler.machine({ effort: seed % 3 === 0 ? 'quick' : 'full', aliased: false });
    const found = wordsOf(executed(kernel, BACK_ENDS[seed % BACK_ENDS.length], buffers(), [1, 1, 1]));
    expect(found).toEqual([...runDirectly(blocks)]);
  });
});

describe('long graphs stay shallow', () => {
  test('5,000 ifs in sequence', () => {
    const ifs = range(5000).flatMap((n) => [
      whenChosen(`if${n}`, n, `then${n}`, `if${n + 1}`),
      work(`then${n}`, to(`if${n + 1}`)),
    ]);
    expect(depthOf(expectInterpreted([start(to('if0'), chooseAmong(5000)), ...ifs, work('if5000', END)]))).toBe(1);
  });

  test('2,000 early returns', () => {
    const ifs = range(2000).flatMap((n) => [whenChosen(`if${n}`, n, `then${n}`, `if${n + 1}`), work(`then${n}`, END)]);
    expect(depthOf(expectInterpreted([start(to('if0'), chooseAmong(2000)), ...ifs, work('if2000', END)]))).toBe(1);
  });

  test('a switch of 1,000 cases that fall through', () => {
    const cases = range(1000).map((value) => ({ value, target: `case${value}` }));
    const bodies = range(1001).map((n) => {
      const phis = [phi(`so far${n}`, ['start', 'seed'], [`case${n - 1}`, `case${n - 1}!`])];
      return work(`case${n}`, n < 1000 ? to(`case${n + 1}`) : END, { phis, used: `so far${n}` });
    });
    const head = start({ kind: 'switch', selector: 'choice', cases, otherwise: 'case1000' }, chooseAmong(1000));
    expect(depthOf(expectInterpreted([head, ...bodies]))).toBe(2);
  });

  test('an else-if chain of 1,000 clauses, each with its own merge block', () => {
    const clauses = range(1000).flatMap((n) => [
      whenChosen(`if${n}`, n, `then${n}`, n < 999 ? `if${n + 1}` : 'merge1000'),
      work(`then${n}`, to(`merge${n}`)),
      empty(`merge${n}`, to(`merge${n - 1}`), {
        phis: [phi(`result${n}`, [`then${n}`, `then${n}!`], [`merge${n + 1}`, n < 999 ? `result${n + 1}` : 'seed'])],
      }),
    ]);
    const ends = [empty('merge1000', to('merge999')), work('merge-1', END, { used: 'result0' })];
    expect(depthOf(expectInterpreted([start(to('if0'), chooseAmong(1000)), ...clauses, ...ends]))).toBeLessThan(52);
  });

  test('a ring of 500 blocks that can be entered anywhere', () => {
    const cases = range(500).map((value) => ({ value, target: `ring${value}` }));
    const ring = range(500).map((n) => fork(`ring${n}`, `ring${(n + 1) % 500}`, 'end'));
    const head = start({ kind: 'switch', selector: 'choice', cases, otherwise: 'end' }, chooseAmong(500));
    const body = expectInterpreted([head, ...ring, work('end', END)]);
    expect([loopsOf(body).length, depthOf(body) < 8]).toEqual([1, true]);
  });
});

describe('a loop', () => {
  const loopWith = (hints) => [
    start(to('head')),
    fork('head', 'body', 'after', hints),
    fork('body', 'next', 'break'),
    empty('break', to('after'), { steps: [{ id: 'mark', kind: 'choose', a: 'body!', n: 3 }] }),
    work('next', to('head')),
    work('after', END, { used: 'head!' }),
  ];
  const holdsBreak = (loop) => someNode(loop.bodies[0], (node) => node.op === 'rem');

  test('is a row of exit tests that ends in its continue', () => {
    const [{ bodies }] = loopsOf(expectInterpreted(loopWith({ merge: 'after' })));
    const tests = bodies[0].nodes.filter((node) => node.kind === 'region');
    expect(tests.map(({ form, bodies: [then, otherwise] }) => [form, then.end.target.form, otherwise.nodes])).toEqual([
      ['if', 'loop', []],
      ['if', 'loop', []],
    ]);
    expect(bodies[0].end.form).toBe('continue');
  });

  test('keeps the code before a break if it has a merge hint', () => {
    expect(loopsOf(expectInterpreted(loopWith({ merge: 'after' }))).map(holdsBreak)).toEqual([true]);
    expect(loopsOf(expectInterpreted(loopWith({}))).map(holdsBreak)).toEqual([false]);
  });

  test('marks the block that a continue leaves', () => {
    const head = fork('head', 'body', 'after', { merge: 'after', continuing: 'next' });
    const rest = [fork('body', 'next', 'more'), work('more', to('next')), work('next', to('head')), work('after', END)];
    const [{ bodies }] = loopsOf(expectInterpreted([start(to('head')), head, ...rest]));
    expect(bodies[0].nodes.filter((node) => node.precedesContinuing)).toHaveLength(1);
  });
});

describe('errors', () => {
  const diamond = (rest) => [
    start(to('top')),
    fork('top', 'left', 'right'),
    work('left', to('end')),
    work('right', to('end')),
    work('end', END, rest),
  ];
  const nested = range(300).flatMap((n) => [
    fork(`if${n}`, `if${n + 1}`, `end${n}`),
    work(`end${n}`, n ? to(`end${n - 1}`) : END),
  ]);
  const place = { ...phi('p'), type: pointer('function', naturalLayout(u32)) };
  const twice = [0, 0].map((value) => ({ value, target: 'end' }));

  test.each([
    [diamond({ used: 'left!' }), 'a value from the block %left is used in %end, which it does not dominate'],
    [diamond({ phis: [phi('p', ['left', 'left!'], ['right', 'left!'])] }), 'from the block %left is used in %right'],
    [diamond({ phis: [phi('p', ['left', 'left!'])] }), 'the phi %p has no value for the block %right'],
    [diamond({ phis: [phi('p', ['left', 'top?'], ['right', 'seed'])] }), '%top? must be u32 here, but is bool'],
    [diamond({ phis: [place] }), 'the phi %p chooses a ptr<function, u32>'],
    [[start(to('nowhere'))], '%nowhere is not a block of this function'],
    [[start(to('start'))], "a branch may not go to its function's first block"],
    [[start(END), start(END)], 'two blocks have the label %start'],
    [[start({ kind: 'return', value: 'seed' })], 'a function without a result may not return a value'],
    [[start({ kind: 'switch', selector: 'seed', cases: twice, otherwise: 'end' })], 'the switch has two cases for 0'],
    [
      [start(to('if0')), ...nested, work('if300', to('end299'))],
      'depth of nested SPIR-V control flow is limited to 255',
    ],
  ])('%#: $1', (blocks, message) => {
    expect(() => pipelineOf(blocks)).toThrow(message);
  });
});
