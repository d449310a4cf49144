import { expect, test } from 'vitest';
import { verifyKernel } from '../../src/ir/verifier.ts';
import { loopsOf } from '../../src/ir/walk.ts';
import { insertPolls } from '../../src/passes/insert-polls.ts';
import { kernelOf } from '../analysis/kernels.js';

const polls = (block) => block.nodes.some((node) => node.op === 'poll');

function polled(body, options) {
  const kernel = kernelOf(body, options);
  insertPolls(kernel);
  verifyKernel(kernel);
  return kernel;
}

const nest = (outer, inner) =>
  `for (var i = 0u; i < ${outer}; i++) { for (var j = 0u; j < ${inner}; j++) { out[j]++; } }`;

test.each([
  ['while (out[0] == 0u) {}', [true]],
  ['for (var i = 0u; i != 7u; i += 2u) {}', [true]],
  [nest('10u', '10u'), [false, false]],
  [nest('1000u', '1000u'), [false, true]],
  [nest('p.a', '10u'), [false, true]],
  [nest('10u', 'p.a'), [true, true]],
])('%s polls in its loops, innermost first: %j', (body, expected) => {
  expect(loopsOf(polled(body).entry.body).map((loop) => polls(loop.bodies[0]))).toEqual(expected);
});

test('calls that take exponential time poll, without any loop', () => {
  const levels = Array.from({ length: 40 }, (_, level) => `fn f${level + 1}() { f${level}(); f${level}(); }`);
  const { callees } = polled('f40();', { declarations: `fn f0() { out[0]++; } ${levels.join('\n')}` });
  expect([callees[0], callees.at(-1)].map(({ body }) => polls(body))).toEqual([false, true]);
});
