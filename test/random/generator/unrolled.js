/**
 * A loop that unrolls into much code, with statements in it that only some trips reach, or none. So the kernel may
 * have a barrier, a subgroup op or an array before it is unrolled, and none afterwards.
 */
import { code, lines } from './code.js';
import { expression } from './expressions.js';
import { named } from './places.js';
import { body, nested, observe } from './statements.js';
import { u32 } from './types.js';

export function unrolled(scope) {
  const { random } = scope;
  const [list, i] = [`list${scope.budget.names++}`, `i${scope.budget.names++}`];
  const count = random.pick([3, 12, 24, 48]);
  const inner = nested(scope, { jumps: {}, trips: 25, depth: 1 });
  inner.variables.push(named(i, u32, { steps: true, uniform: true }));
  const each = (trips, statement) => code`for (var ${i} = 0u; ${i} < ${trips}u; ${i}++) {\n${statement}\n}`;
  const element = () => `${list}[${random.pick([i, `${i} ^ 1u`, `${i} * 5u % ${count}u`])}]`;
  const rarely = code`if ${i} * ${i} == ${random.pick([1, 3, 3, 4])}u {\n${body(nested(inner))}}`;
  return code`var ${list}: array<u32, ${count}>;\n${lines([
    each(count, code`${element()} = ${expression(inner, u32)};`),
    each(3, rarely),
    each(count, observe(`${element()} * (hash >> 3u)`, u32)),
  ])}`;
}
