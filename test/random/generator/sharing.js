/**
 * The ways in which invocations work together without a race.
 *
 * Shared variables are read anywhere, and written only between two barriers, where no two invocations write one
 * place and none reads what another writes. An atomic that is shared sees only one commutative operation, and its
 * result is dropped.
 */
import { code } from './code.js';
import { affordable, condition, expression } from './expressions.js';
import { index } from './places.js';
import { declare, observe } from './statements.js';
import { scalarOf, u32 } from './types.js';

const BARRIER = 'workgroupBarrier();';

export function synchronisation(scope) {
  const { random, shared } = scope;
  const sharing = { ...scope, sharing: true };
  return random.choose(
    [1, () => random.pick([BARRIER, 'storageBarrier();'])],
    [5, () => exchange(sharing, random.pick(shared.tiles))],
    [affordable(scope, 4) && 1.5, () => reduction(sharing, shared.tiles[0])],
    [affordable(scope, 4) && 0.7, () => scan(sharing, shared.tiles[0])],
    [1.5, () => broadcast(scope)],
    [
      scope.features.atomics && 1,
      () => code`${BARRIER}\n${observe(code`atomicLoad(&tally[${index(sharing, 5)}])`, u32)}\n${BARRIER}`,
    ],
  );
}

/** A tile has a `name`, the `type` of its elements, the `barrier` that orders it, and the `start` of this workgroup's. */
function exchange(scope, { name, type, barrier, start }) {
  const { random } = scope;
  const own = random.pick(['local', 'local', 'local', '(SIZE - 1u - local)', '((local + 1u) % SIZE)']);
  const at = start ? `${start} + ${own}` : random.pick([own, own, own, `${own} * 2u`, `${own} + 3u`, `${own} - 1u`]);
  const write = code`${name}[${at}] ${random.pick(['=', '=', type.members ? '=' : '+='])} ${expression(scope, type)};`;
  const guarded = random.chance(0.35) ? code`if ${condition(scope)} { ${write} }`.or(write) : write;
  return code`${barrier}\n${guarded}\n${barrier}`;
}

function reduction(scope, { name, type }) {
  const { random } = scope;
  const gap = `gap${scope.budget.names++}`;
  const half = random.pick(['SIZE / 2u', 'min(settings.count, SIZE) / 2u']);
  const [header, test] = random.pick([
    [`var ${gap} = ${half}; ${gap} > 0u; ${gap} >>= 1u`, `local < ${gap}`],
    [`var ${gap} = ${half}; ${gap} > 0u; ${gap} /= 2u`, `local < ${gap}`],
    [`var ${gap} = 1u; ${gap} < SIZE; ${gap} *= 2u`, `local % (2u * ${gap}) == 0u`],
  ]);
  const combine = `${name}[local] += ${name}[local + ${gap}] * ${scalarOf(type).name}(3);`;
  return `${BARRIER}\nfor (${header}) {\nif ${test} { ${combine} }\n${BARRIER}\n}`;
}

function scan(scope, { name }) {
  const gap = `gap${scope.budget.names++}`;
  return `${BARRIER}
    for (var ${gap} = 1u; ${gap} < SIZE; ${gap} <<= 1u) {
      var sum = ${name}[local];
      if local >= ${gap} { sum += ${name}[local - ${gap}]; }
      ${BARRIER}
      ${name}[local] = sum;
      ${BARRIER}
    }`;
}

/** The load has a barrier on each side, so `notice` needs no other. */
function broadcast(scope) {
  const write = code`if local == ${scope.random.pick(['0u', '0u', 'SIZE - 1u', 'settings.few'])} { notice = ${expression(scope, u32)}; }`;
  return code`${write}\nlet ${declare(scope, 'told', u32, { uniform: true })} = workgroupUniformLoad(&notice);`;
}

export function atomicStatement(scope) {
  const { random, shared } = scope;
  const { name, operation, type, count } = random.pick(shared.counters);
  if (random.chance(0.7)) {
    const at = random.chance(0.3) ? '1' : index(scope, count);
    return code`atomic${operation}(&${name}[${at}], ${random.chance(0.3) ? '1' : expression(scope, type)});`;
  }
  const value = expression(scope, u32);
  return random.choose(
    [
      3,
      () =>
        observe(
          code`atomic${random.pick(['Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor', 'Exchange'])}(&mine[flat], ${value})`,
          u32,
        ),
    ],
    [1, () => observe(code`atomicCompareExchangeWeak(&mine[flat], ${value} % 4u, flat).old_value`, u32)],
    [1, () => observe('atomicLoad(&mine[flat])', u32)],
    [1, () => code`atomicStore(&mine[flat], ${value});`],
  );
}
