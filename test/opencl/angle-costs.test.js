import { expect, test } from 'vitest';
import { workEstimator } from '../../src/analysis/work.ts';
import { createPipeline } from '../../src/compiler/shader.ts';
import { parse } from '../../src/ir/text/parser.ts';
import { lower } from '../../src/passes/lower/index.ts';
import { holdInWords } from '../../src/passes/words/index.ts';
import { factsOf, tidy } from '../analysis/kernels.js';

/** `body` makes `%result` from `%x` and `%y`. */
function kernelOf(type, body) {
  const module = parse(`variable @data: ptr<storage, array<${type}, 2>> (group: 0, binding: 0)
    fn @main() {
      %first = access @data, 0u
      %second = access @data, 1u
      %x = load %first
      %y = load %second
      ${body}
      store %first, %result
      return
    }
    entry main @main compute size(1u, 1u, 1u) uses(@data)`);
  return tidy(holdInWords(lower(createPipeline(module, module.entryPoints[0]), false)));
}

const outsideBranches = (body) => kernelOf('f32', body).entry.body.nodes;
const products = (body) => outsideBranches(body).filter(({ op }) => op === 'mul').length;

test.each(['preciseSin %x', 'preciseTan %x', 'preciseAtan2 %x, %y', 'fmod %x, %y'])(
  '%s needs no doubles and no wide products for ordinary floats',
  (call) => {
    const ops = outsideBranches(`%result = ${call}`).map(({ op }) => op);
    expect(ops).toContain('mul');
    expect(ops).not.toContain('double');
    expect(ops).not.toContain('mulHigh');
  },
);

test('the cosine of an angle adds no product to its sine', () => {
  const both = '%sine = preciseSin %x\n%cosine = preciseCos %x\n%result = add %sine, %cosine';
  expect(products(both)).toBe(products('%result = preciseSin %x'));
});

test.each(['f32', 'f64'])('the long division of %s leaves the work bounded', (type) => {
  expect(workEstimator(kernelOf(type, '%result = fmod %x, %y'))(factsOf([]))).toBeLessThan(5000);
});
