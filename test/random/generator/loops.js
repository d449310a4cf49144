/** Loops of many shapes. Each ends within about eight trips, because its body cannot assign its counter. */
import { code, lines } from './code.js';
import { condition, expression } from './expressions.js';
import { affine, isFixed, named } from './places.js';
import { assignment, body, deciding, nested, observation, statements } from './statements.js';
import { f32, i32, u32 } from './types.js';

/** A `u32` below nine, which does not change while a loop runs. */
function bound(scope) {
  const { random } = scope;
  const fixed = { ...scope, helpers: [], features: {}, variables: scope.variables.filter(isFixed) };
  return random.choose(
    [3, () => `${random.between(0, 8)}u`],
    [2, () => 'settings.few'],
    [2, () => code`(${affine(fixed)} % ${random.between(2, 7)}u)`],
    [1, () => code`min(${expression(fixed, u32)}, 5u)`],
  );
}

/** The type of a counter `i`, its first value, the test to go on, and its step. */
function counting(scope, i) {
  const { random } = scope;
  const trips = bound(scope);
  const start = affine({ ...scope, variables: scope.variables.filter(isFixed) });
  const step = `${random.between(2, 5)}u`;
  const edge = random.pick(['0xfffffffdu', '0x7ffffffeu', '0x3ffffffeu']);
  const grid = [u32, 'flat', `${i} < settings.count * 2u`, `${i} += settings.total`];
  const strip = [u32, 'local', code`${i} < ${trips} * SIZE / 2u`, `${i} += SIZE`];
  return random.choose(
    [8, () => [u32, '0u', code`${i} < ${trips}`, `${i}++`]],
    [1, () => [u32, bound(scope), code`${i} <= ${trips}`, `${i}++`]],
    [1, () => [u32, '0u', code`${i} != ${trips}`, `${i}++`]],
    [2, () => [u32, bound(scope), code`${i} < ${trips} * 2u`, `${i} += ${step}`]],
    [1, () => [u32, '0u', code`${i} < ${trips}`, `${i} += max(settings.stride, 1u)`]],
    [2, () => [u32, start, code`${i} < ${start} + ${trips}`, `${i}++`]],
    [1, () => [u32, trips, `${i} > 0u`, `${i}--`]],
    [0.5, () => [u32, trips, `${i} < 9u`, `${i}--`]],
    [0.7, () => [u32, edge, code`${i} - ${edge} < ${trips}`, `${i}++`]],
    [1, () => [u32, '1u', code`${i} < ${trips} * 4u`, `${i} *= 2u`]],
    [1, () => [u32, code`${trips} * 4u`, `${i} > 0u`, `${i} >>= 1u`]],
    [2, () => [i32, code`-i32(${trips} / 2u)`, code`${i} <= i32(${trips} / 2u)`, `${i}++`]],
    [1, () => [i32, code`i32(${trips}) - 1`, `${i} >= 0`, `${i} -= ${random.between(1, 2)}`]],
    [0.5, () => [f32, '0f', code`${i} < f32(${trips})`, `${i} += 1.25`]],
    [!scope.uniformOnly && 1.5, () => grid],
    [!scope.uniformOnly && 1.5, () => strip],
  );
}

export function loop(scope) {
  const { random } = scope;
  const decider = deciding(scope);
  const i = `i${scope.budget.names++}`;
  const [type, start, test, step] = counting(decider, i);
  const together = scope.together && decider.uniformOnly && random.chance(0.8);
  const permission = together ? 'together' : 'freely';
  const jumps = { return: scope.jumps.return, break: permission, continue: permission };
  const counter = named(i, type, {
    uniform: together || (decider.uniformOnly && !scope.together),
    steps: type !== f32,
  });
  const inner = nested(scope, { together, jumps, trips: scope.trips * 5 });
  inner.variables.push(counter);
  const continuing = nested(inner, { together: false, jumps: {} });
  const inside = body(inner, 0.05);
  const tail = () =>
    random.chance(0.3) ? statements(continuing, 1) : lines([random.pick([assignment, observation])(continuing)]);
  const early = () => code` || ${condition({ ...continuing, uniformOnly: together })}`.or('');
  const whole = random.choose(
    [5, () => code`for (var ${i} = ${start}; ${test}; ${step}) {\n${inside}}`],
    [
      2,
      () =>
        code`var ${i} = ${start};\nloop {\nif !(${test}) { break; }\n${inside}continuing {\n${tail()}${step};\n}\n}`,
    ],
    [
      2,
      () =>
        code`var ${i} = ${start};\nloop {\n${inside}continuing {\n${tail()}let last = !(${test});\n${step};\nbreak if last${early()};\n}\n}`,
    ],
    [1, () => code`var ${i} = ${start};\nwhile ${test} {\n${step};\n${inside}}`],
  );
  // The counter outlives every loop but a `for`. Invocations may have left at different trips.
  if (!`${whole}`.startsWith('for')) scope.variables.push({ ...counter, uniform: together });
  return whole;
}
