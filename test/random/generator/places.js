/**
 * Variables, and paths into them. A variable is `{ type, writable, uniform, shared, spell(scope) }`: `uniform` in
 * WGSL's sense, and `shared` if other invocations write it between barriers. One that `steps` is an id or a counter,
 * one that is `local` may be lent to a function, and one with `elements` may be read at any index.
 */
import { code } from './code.js';
import { expression } from './expressions.js';
import { contains, i32, u32 } from './types.js';

export const named = (name, type, traits) => ({ type, spell: () => name, ...traits });

export const isFixed = (variable) => !variable.writable && !variable.shared;

function readable({ variables, uniformOnly, sharing }) {
  return variables.filter((variable) => (variable.uniform || !uniformOnly) && !(variable.shared && sharing));
}

/** Leans to the latest, so that values are built on each other. */
const pickRecent = (random, choices) => random.pick(random.chance(0.5) ? choices.slice(-3) : choices);

/** Something of this type that can be read or written, if there is any. */
export function place(scope, type, { writable = false } = {}) {
  const fitting = readable(scope).filter((each) => contains(each.type, type) && (each.writable || !writable));
  if (fitting.length === 0) return undefined;
  return partOf(scope, pickRecent(scope.random, fitting), type);
}

export function partOf(scope, variable, type) {
  return path(scope, variable.spell(scope), variable.type, type);
}

export function writableVariable(scope) {
  return pickRecent(
    scope.random,
    readable(scope).filter((each) => each.writable),
  );
}

/** Any part of any variable that may be assigned. */
export function target(scope) {
  const { random } = scope;
  const variable = writableVariable(scope);
  let { type } = variable;
  while (type.kind !== 'scalar' && random.chance(type.kind === 'array' ? 0.85 : 0.45))
    type = type.element ?? random.pick(Object.values(type.members));
  return { type, place: partOf(scope, variable, type) };
}

function path(scope, base, type, wanted) {
  const { random } = scope;
  if (type === wanted) return base;
  if (type.members) {
    const [name, member] = random.pick(Object.entries(type.members).filter(([, each]) => contains(each, wanted)));
    return path(scope, code`${base}.${name}`, member, wanted);
  }
  const isConstant = scope.depth < 0 || random.chance(type.kind !== 'array' ? 0.75 : type.count ? 0.25 : 0.05);
  const at = isConstant ? random.between(0, (type.count ?? 8) - 1) : index(scope, type.count).or('0');
  return path(scope, code`${base}[${at}]`, type.element, wanted);
}

/** An id or a loop counter, as a `u32`. */
function stepping(scope) {
  const counters = readable(scope).filter((variable) => variable.steps);
  const { spell, type } = pickRecent(scope.random, counters);
  return type === u32 ? spell(scope) : `u32(${spell(scope)})`;
}

const amount = ({ random }) =>
  random.chance(0.6)
    ? `${random.pick([1, 1, 2, 2, 3, 4, 5, 8, 16, 17])}u`
    : `settings.${random.pick(['stride', 'divisor', 'few', 'width', 'count', 'total'])}`;

/** A sum of ids, counters and uniforms, such as real kernels index with. It may wrap around. */
export function affine(scope) {
  const { random } = scope;
  const base = stepping(scope);
  const sum = random.choose(
    [5, () => code`${base}`],
    [3, () => code`(${base} ${random.pick('++-')} ${amount(scope)})`],
    [2, () => code`(${base} + ${stepping(scope)})`],
    [2, () => code`(${base} * ${amount(scope)} + ${stepping(scope)})`],
    [2, () => code`(${base} * ${random.between(2, 4)}u + ${random.between(0, 3)}u)`],
    [1, () => code`(${amount(scope)} - ${base})`],
    [0.7, () => code`(settings.total - 1u - ${base})`],
    [0.5, () => code`(${base} << ${random.pick([1, 2, 28, 30, 31])}u)`],
    [
      1,
      () => code`(${base} + ${random.pick(['0xfffffffb', '0x7ffffffd', '0x40000000', '0x3ffffffd', '0x0fffffff'])}u)`,
    ],
  );
  return sum.or(base);
}

/** Contiguous, almost contiguous or wild, and often out of range. It is never a constant expression. */
export function index(scope, count) {
  const { random } = scope;
  const inner = { ...scope, depth: scope.depth - 1 };
  const base = affine(scope);
  const length = count && random.chance(0.8) ? `${count}u` : random.pick([amount(scope), 'settings.count']);
  const shift = random.between(-3, 3);
  const form = random.choose(
    [6, () => code`${base}`],
    [count ? 5 : 2, () => code`(${base} % ${length})`],
    [2, () => code`min(${base}, ${length} - 1u)`],
    [2, () => code`clamp(i32(${base}) + ${shift}, 0, i32(${length}) - 1)`],
    [1, () => code`(i32(${base}) + ${random.chance(0.5) ? shift : 'settings.offset'})`],
    [0.5, () => code`max(i32(${base}) + ${shift}, 0)`],
    [1, () => code`(${base} / ${amount(scope)})`],
    [1, () => code`(${base} / ${length} * ${amount(scope)} + ${base} % ${length})`],
    [1, () => code`(${base} ${random.pick(['&', '^', '|', '>>'])} ${random.pick([1, 2, 3, 4, 7, 15])}u)`],
    [0.5, () => code`select(${base}, ${affine(scope)}, ${base} < ${length})`],
    [0.5, () => code`select(${length} - 1u, ${base}, ${base} < ${length})`],
    [0.5, () => code`select(${base}, ${length} - 1u, ${base} >= ${length})`],
    [0.5, () => code`((i32(${base}) + ${shift}) ${random.pick('/%')} i32(${length}))`],
    [2, () => code`(${expression(inner, u32)} % ${length})`],
    [0.7, () => code`${expression(inner, random.pick([u32, i32]))}`],
  );
  return form.or(base);
}

/** The kind of test that guards an edge, or picks some of a workgroup. */
export function boundTest(scope) {
  const { random } = scope;
  const bound = random.pick([amount(scope), amount(scope), 'settings.count', '0u', affine(scope)]);
  const sides = random.chance(0.2) ? [`i32(${affine(scope)})`, `i32(${bound})`] : [affine(scope), bound];
  const [left, right] = random.chance(0.2) ? sides.reverse() : sides;
  return code`(${left} ${random.pick(['<', '<', '<', '>=', '>=', '<=', '>', '==', '!='])} ${right})`;
}
