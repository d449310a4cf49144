/**
 * Random chains of primitives over all sizes. Their operands vary, or are uniform or constant, so they meet the folder,
 * the algebra and the back ends' scalar code.
 */
import { test } from 'vitest';
import { PRIMITIVES } from '../../src/ir/ops/primitives.ts';
import { spellConstant } from '../../src/ir/text/spelling.ts';
import { bool, f64, i64, isFloat, u32, u64 } from '../../src/ir/types.ts';
import { constant } from '../../src/ir/values.ts';
import { Random, times } from '../random/generator/random.js';
import { SEEDS } from '../random/seeds.js';
import { expectAgreement, NUMBERS } from './trials.js';

const OPS = Object.keys(PRIMITIVES).filter((op) => PRIMITIVES[op].levels.includes('high'));
const LENGTH = 40;

/** The bits of a NaN that arithmetic makes are not fixed, so no float is cast. */
const isAllowed = (op, type) => !(op === 'bitcast' && isFloat(type));

function randomChain(random, inputType) {
  const values = ['a', 'b', 'c', 'same'].map((name) => ({ name, type: inputType }));
  values.push({ name: 'n', type: u32 }, { name: 'i', type: u32 }, { name: 'group', type: u32 });
  const operandOf = (type) => {
    const fitting = values.filter((value) => value.type === type);
    if (fitting.length > 0 && random.chance(0.7)) return `%${random.pick(fitting).name}`;
    return spellConstant(
      constant(type, random.pick([0, 1, -1, 2, 10, 31, 32, 33, 64, 2 ** 32, -(2 ** 40), random.word()])),
    );
  };
  const step = (index) => {
    const { name, type } = random.pick(random.chance(0.5) ? values.slice(-4) : values);
    const op = random.chance(0.2) ? 'convert' : random.pick(OPS);
    const forms = [[type], [type, type], [type, u32], [type, type, type], ...NUMBERS.map((each) => [type, each, each])];
    const ways = forms.flatMap((form) =>
      [bool, ...NUMBERS].filter((result) => PRIMITIVES[op].accepts(form, result)).map((result) => ({ form, result })),
    );
    if (ways.length === 0 || !isAllowed(op, type)) return step(index);
    const { form, result } = random.pick(ways);
    const line = `%v${index}: ${result.name} = ${op} ${[`%${name}`, ...form.slice(1).map(operandOf)].join(', ')}`;
    values.push({ name: `v${index}`, type: result });
    return line;
  };
  const start = [
    '%group = shr %i, 5u',
    '%place = mul %group, 29u',
    '%common = access @a, %place',
    '%same = load %common',
  ];
  const body = [...start, ...times(LENGTH, step)].join('\n');
  return { body, results: values.slice(-LENGTH).filter(({ type }) => type !== bool) };
}

test.each(SEEDS.filter((seed) => seed % 10 === 0))('the chain of seed %i', (seed) => {
  const random = new Random(seed);
  const type = random.pick([f64, f64, i64, u64, random.pick(NUMBERS)]);
  expectAgreement(type, randomChain(random, type));
});
