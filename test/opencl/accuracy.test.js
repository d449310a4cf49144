/** The float functions that the reader puts together or picks by name, from OpenCL C to the result. */
import { test } from 'vitest';
import { f16, f32 } from '../../src/ir/types.ts';
import { tabulate } from '../backends/kernels.js';
import { compileOpenCl, describeOpenCl } from './support.js';
import { errorInUlps, expectWithin, FLOATS, limitsOf, real } from './sweep.js';

const C_NAMES = { f16: 'half', f32: 'float', f64: 'double' };

/** A case is a `name`, an `expression` in the `arity` operands `x0`, `x1` and so on, a `limit`, and a sweep's options. */
function describeCases(title, type, cases, buildOptions = '') {
  const scalar = C_NAMES[type.name];
  const kernels = cases.map(
    ({ name, arity = 1, expression = `${name}(${tabulate(arity, (at) => `x${at}`)})` }, index) => {
      const parameters = tabulate(arity, (at) => `global ${scalar} *in${at}, `).join('');
      return `kernel void case${index}(${parameters} global ${scalar} *out) {
      ${tabulate(arity, (at) => `${scalar} x${at} = in${at}[get_global_id(0)];`).join(' ')}
      out[get_global_id(0)] = ${expression};
    }`;
    },
  );
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef ${scalar}4 T4;\n${kernels.join('\n')}`;
  const programs = {};
  describeOpenCl(`${title} of ${scalar}`, () => {
    cases.forEach(({ limit, arity = 1, ...subject }, index) => {
      const launch = async (buffers, global, setting) => {
        programs[Object.values(setting)] ??= await compileOpenCl(source, { ...setting, buildOptions });
        await programs[Object.values(setting)].kernel(`case${index}`).run(buffers, { global });
      };
      test(subject.name, () => expectWithin(limit, { ...subject, operands: Array(arity).fill(type), launch }));
    });
  });
}

const sum = (terms) => terms.reduce((total, term) => real.add(total, term));
const dot = (a, b) => sum(a.map((x, at) => real.mul(x, b[at])));
const length = (vector) => real.sqrt(dot(vector, vector));
const differences = (point) => tabulate(4, (at) => real.sub(point[at], point[at + 4]));
const between = (low, high) => (random) => low + (high - low) * random();
const several = (count, draw) => (random) => tabulate(count, () => draw(random));
/** A reference that allows anything outside its domain. */
const where =
  (holds, reference) =>
  (...point) =>
    holds(...point) ? reference(...point) : undefined;
const within = (low, high) => (x) => Math.abs(x) >= low && Math.abs(x) <= high;
const allWithin =
  (low, high) =>
  (...point) =>
    point.every(within(low, high));
const [P, Q] = ['(T4)(x0, x1, x2, x3)', '(T4)(x4, x5, x6, x7)'];

function commonCases(type) {
  const { epsilon } = limitsOf(type);
  const inEpsilons = (found, wanted) => Math.abs(real.sub(found, wanted)) / epsilon;
  const smoothstep = (low, high, x) => {
    const position = real.min(real.max(real.div(real.sub(x, low), real.sub(high, low)), 0), 1);
    return real.mul(real.sqr(position), real.sub(3, real.mul(2, position)));
  };
  const inUnitRange = { arity: 3, measure: inEpsilons, generators: [several(3, between(0, 1))] };
  return [
    { name: 'degrees', limit: 2, reference: (x) => real.div(real.mul(x, 180), real.const_pi()) },
    { name: 'radians', limit: 2, reference: (x) => real.div(real.mul(x, real.const_pi()), 180) },
    { name: 'sign', limit: 0, reference: (x) => (Number.isNaN(x) ? 0 : Math.sign(x)) },
    { name: 'step', arity: 2, limit: 0, reference: (edge, x) => (x < edge ? 0 : 1) },
    {
      name: 'mix',
      limit: 2,
      reference: where(allWithin(0, 1), (x, y, weight) =>
        weight < 0 ? undefined : real.fma(real.sub(y, x), weight, x),
      ),
      ...inUnitRange,
    },
    {
      name: 'smoothstep',
      limit: 4,
      reference: where((low, high, x) => low < high && allWithin(0, 1)(low, high, x), smoothstep),
      ...inUnitRange,
    },
  ];
}

function geometricCases(type) {
  const { epsilon, bias, fractionBits, greatest } = limitsOf(type);
  const ofOneSize = (count) => (random) => {
    const size = 2 ** Math.floor(between(-bias - fractionBits, bias)(random));
    return several(count, between(-size, size))(random);
  };
  const squaresFit = allWithin(2 ** (2 - bias / 2), 2 ** (bias / 2 - 2));
  const ofProducts = {
    arity: 8,
    generators: [several(8, between(-2, 2))],
    measure: (found, wanted, point) =>
      Math.abs(real.sub(found, wanted)) / epsilon / Math.max(...point.map(Math.abs)) ** 2,
  };
  const isFinite = allWithin(0, greatest);
  const direction = (...point) => (point.some((x) => x !== 0) ? real.div(point[0], length(point)) : point[0]);
  const measures = [
    {
      name: 'length',
      arity: 4,
      limit: type === f16 ? 2.25 : 4.75,
      operands: P,
      reference: (...point) => length(point),
    },
    { name: 'distance', arity: 8, limit: 8, operands: [P, Q], reference: (...point) => length(differences(point)) },
    { name: 'normalize', arity: 4, limit: 5, operands: P, part: '.x', reference: direction },
  ];
  const form = (prefix, holds) => (each) => ({
    name: prefix + each.name,
    arity: each.arity,
    limit: each.limit,
    expression: `${prefix}${each.name}(${each.operands})${each.part ?? ''}`,
    reference: where(holds, each.reference),
    generators: [ofOneSize(each.arity)],
  });
  return [
    ...measures.map(form('', isFinite)),
    ...(type === f32 ? measures.map(form('fast_', squaresFit)) : []),
    {
      name: 'dot',
      limit: 7,
      expression: `dot(${P}, ${Q})`,
      reference: where(squaresFit, (...point) => dot(point.slice(0, 4), point.slice(4))),
      ...ofProducts,
    },
    {
      name: 'cross',
      limit: 3,
      expression: `cross(${P}, ${Q}).z`,
      reference: where(squaresFit, (...point) => real.fmms(point[0], point[5], point[1], point[4])),
      ...ofProducts,
    },
  ];
}

const { leastNormal } = limitsOf(f32);
/** These functions may give zero for a subnormal result. */
const flushing = (found, wanted) =>
  found === 0 && Math.abs(wanted) < leastNormal ? 0 : errorInUlps(f32, found, wanted);
const isPositive = (x, y) => x > 0 && x < Infinity && Number.isFinite(y);
const EXPONENTS = { measure: flushing, generators: [between(-130, 130)] };
const POWERS = {
  arity: 2,
  measure: flushing,
  generators: [(random) => [between(0, 4)(random), between(-100, 100)(random)]],
};
const NEAR_ONE = { generators: [between(0.5, 2)] };

function reducedCases(prefix, greatestAngle) {
  const angle = (name) => ({
    name,
    reference: where(within(prefix === 'native_' ? leastNormal : 0, greatestAngle), real[name]),
    generators: [between(-greatestAngle, greatestAngle)],
  });
  return [
    ...['sin', 'cos', 'tan'].map(angle),
    ...['exp', 'exp2', 'exp10'].map((name) => ({ name, reference: real[name], ...EXPONENTS })),
    ...['log', 'log2', 'log10'].map((name) => ({ name, reference: real[name], ...NEAR_ONE })),
    { name: 'powr', reference: where(isPositive, real.pow), ...POWERS },
    { name: 'sqrt', reference: real.sqrt },
    { name: 'rsqrt', reference: (x) => real.div(1, real.sqrt(x)) },
    { name: 'recip', reference: (x) => real.div(1, x) },
    { name: 'divide', arity: 2, reference: real.div },
  ].map((each) => ({ ...each, name: prefix + each.name, limit: 8192 }));
}

/** Each is held to the limit for an implementation that is not derived from other functions. */
function relaxedCases() {
  const finite =
    (name) =>
    (...point) => {
      const wanted = real[name](...point);
      return allWithin(leastNormal, 2 ** 127)(...point, Number(wanted)) ? wanted : undefined;
    };
  const angle = (name) => ({
    name,
    reference: where(within(leastNormal, Math.PI), real[name]),
    generators: [between(-4, 4)],
  });
  const exponential = (name) => ({
    name,
    limit: 1,
    ...EXPONENTS,
    measure: (found, wanted, [x]) => flushing(found, wanted) / (3 + Math.floor(Math.abs(2 * x))),
  });
  const logarithm = (name) => ({
    name,
    limit: 1,
    ...NEAR_ONE,
    measure: (found, wanted, [x]) =>
      within(0.5, 2)(x) ? Math.abs(real.sub(found, wanted)) * 2 ** 21 : errorInUlps(f32, found, wanted) / 3,
  });
  const negativeBase = (random) => [between(-4, 0)(random), Math.round(between(-40, 40)(random))];
  return [
    ...['sin', 'cos', 'tan'].map(angle),
    ...['exp', 'exp2'].map(exponential),
    ...['log', 'log2', 'log10'].map(logarithm),
    ...['asin', 'acos', 'atan', 'asinh', 'acosh', 'atanh'].map((name) => ({ name, limit: 4096 })),
    ...['exp10', 'sinh', 'cosh', 'tanh'].map((name) => ({ name, ...EXPONENTS })),
    { name: 'atan2', arity: 2 },
    { name: 'pow', ...POWERS, generators: [...POWERS.generators, negativeBase] },
  ].map(({ name, ...rest }) => ({
    name: `relaxed ${name}`,
    expression: `${name}(${rest.arity ? 'x0, x1' : 'x0'})`,
    limit: 8192,
    reference: finite(name),
    ...rest,
  }));
}

for (const type of FLOATS)
  describeCases('common and geometric functions', type, [...commonCases(type), ...geometricCases(type)]);
describeCases('functions of reduced accuracy', f32, [
  ...reducedCases('half_', 2 ** 16),
  ...reducedCases('native_', Math.PI),
]);
describeCases('relaxed functions', f32, relaxedCases(), '-cl-fast-relaxed-math');
