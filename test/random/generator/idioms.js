/**
 * The regular loops of real kernels, with little noise in them. Their trip counts are too high to unroll and their
 * indices are sums of ids and counters, so they meet the optimisations that guess, hoist and merge bounds checks.
 */
import { code, lines } from './code.js';
import { condition } from './expressions.js';
import { affine, boundTest, index, isFixed, named, partOf } from './places.js';
import { times } from './random.js';
import { skinning, sparseRow } from './scattered.js';
import { assignment, declare, nested, observe } from './statements.js';
import { contains, f16, f32, i32, u32 } from './types.js';

export function idiom(scope) {
  const { random, features } = scope;
  const calm = { ...scope, depth: 0 };
  return random.choose(
    [6, () => accumulation(calm, (inner, add) => counted(inner, add, 2))],
    [1.5, () => accumulation(calm, chase)],
    [1.5, () => accumulation(calm, (inner, add) => lines(times(random.between(2, 5), () => add(inner))))],
    [features.scattered && 20, () => skinning(calm)],
    [features.scattered && 12, () => sparseRow(calm)],
    [2, () => gridStride(calm)],
    [features.arrays && 1.5, () => filledArray(calm)],
    [scope.together && 5, () => accumulation(calm, tiled)],
    [scope.together && 2, () => filledTile(calm)],
  );
}

/** A scalar of an input or a tile, as a `type`. */
function load(scope, type, at) {
  const { random } = scope;
  const source = random.pick(scope.variables.filter((each) => each.elements && !(each.shared && scope.sharing)));
  const place = at ?? (random.chance(0.7) ? affine(scope) : index(scope, source.type.count));
  const element = named(code`${source.spell()}[${place}]`, source.type.element);
  const scalar = random.pick([u32, i32, f32, f16].filter((each) => contains(element.type, each)));
  return code`${type.name}(${partOf({ ...scope, depth: -1 }, element, scalar)})`;
}

/** `repeat` is given what makes a statement that adds to the sum. */
function accumulation(scope, repeat) {
  const { random } = scope;
  const type = random.pick([u32, u32, i32, f32]);
  const name = declare(scope, 'sum', type, { writable: true, local: true });
  const add = (inner, at) => {
    const term = load(inner, type, at);
    const step = code`${name} = ${name} * ${type === f32 ? 0.5 : 3} + ${random.chance(0.3) ? code`${term} * ${load(inner, type)}`.or(term) : term};`;
    return random.chance(0.2) ? code`if ${boundTest(inner)} { ${step} }`.or(step) : step;
  };
  return code`var ${name} = ${type.name}();\n${repeat(scope, add)}`;
}

/** The header of a `for` loop of up to about forty trips, and the scope inside it. */
function header(outer, isLong) {
  const { random } = outer;
  const scope = { ...outer, variables: outer.variables.filter(isFixed) };
  const i = `i${scope.budget.names++}`;
  const trips = random.pick(
    isLong ? ['settings.many', 'settings.many', `${random.between(9, 40)}u`] : ['settings.few', '3u'],
  );
  const start = affine(scope);
  const [type, text] = random.choose(
    [6, () => [u32, `0u; ${i} < ${trips}; ${i}++`]],
    [1, () => [u32, `1u; ${i} <= ${trips}; ${i} += ${random.between(1, 3)}u`]],
    [1, () => [u32, `0u; ${i} != ${trips}; ${i}++`]],
    [1, () => [u32, `0u; ${i} < ${trips}; ${i} += settings.stride + 1u`]],
    [1, () => [u32, `${trips}; ${i} > 0u; ${i}--`]],
    [2, () => [u32, code`${start}; ${i} < ${start} + ${trips}; ${i}++`]],
    [1.5, () => [i32, `-i32(${trips}) / 2; ${i} <= i32(${trips}) / 2; ${i}++`]],
    [0.7, () => [i32, `i32(${trips}); ${i} >= 0; ${i} -= ${random.between(1, 2)}`]],
  );
  const inner = nested(outer, {});
  inner.variables.push(named(i, type, { steps: true, uniform: scope.uniformOnly }));
  return [code`for (var ${i} = ${text})`, inner];
}

function counted(scope, add, levels) {
  const { random } = scope;
  const nests = levels > 1 && random.chance(0.3);
  const [head, inner] = header(scope, levels > 1 && random.chance(nests ? 0.3 : 0.8));
  const step = () =>
    random.choose(
      [6, () => add(inner)],
      [1, () => code`if ${boundTest(inner)} { ${random.pick(['break', 'continue'])}; }`],
      [0.7, () => assignment(inner)],
    );
  const steps = [...times(random.between(0, 2), step), nests ? counted(inner, add, 1) : add(inner)];
  return code`${head} {\n${lines(steps)}}`;
}

/** A row of a sparse matrix: its place and length come from the data. */
function chase(scope, add) {
  const [start, i] = [`start${scope.budget.names++}`, `i${scope.budget.names++}`];
  const at = scope.random.chance(0.5) ? i : code`${load(scope, u32, i)} % 64u`;
  return code`let ${start} = ${load(scope, u32, 'flat')} % 50u;
    for (var ${i} = ${start}; ${i} < ${start} + flat % 5u; ${i}++) {
      ${add(scope, at)}
    }`;
}

/** Each invocation owns the elements of `stream` whose index is `flat` modulo their number. */
function gridStride(scope) {
  const { random } = scope;
  const i = `i${scope.budget.names++}`;
  const inner = nested(scope, {});
  inner.variables.push(named(i, u32, { steps: true }));
  const test = random.pick([
    `${i} < arrayLength(&stream)`,
    `${i} < settings.count * 3u`,
    `${i} + 2u <= settings.total * 2u`,
  ]);
  return code`for (var ${i} = flat; ${test}; ${i} += settings.total) {
    stream[${i}] ${random.pick(['=', '+='])} ${load(inner, u32, random.chance(0.6) ? i : undefined)};
  }`;
}

/** Whether its zeros show depends on whether the loop covers all of it. */
function filledArray(scope) {
  const { random } = scope;
  const [name, i] = [`list${scope.budget.names++}`, `i${scope.budget.names++}`];
  const count = random.pick([4, 9, 16, 70]);
  const write = code`${name}[${random.pick([i, i, i, `${count - 1}u - ${i}`, `${i} ^ 1u`])}] = ${load(scope, u32, `flat + ${i}`)};`;
  const everyElement = code`for (var ${i} = 0u; ${i} < ${count}u; ${i}++) { ${observe(`${name}[${i}]`, u32)} }`;
  return code`var ${name}: array<u32, ${count}>;
    for (var ${i} = ${random.pick([0, 0, 0, 1])}u; ${i} < ${random.pick([count, count, count - 1])}u; ${i}++) {
      ${random.chance(0.2) ? code`if ${condition(scope)} { ${write} }` : write}
    }
    ${random.chance(0.5) ? observe(code`${name}[${index(scope, count)}]`, u32) : everyElement}`;
}

/** The invocations share out the elements of the first tile, and sometimes miss a few. */
function fill(outer) {
  const scope = nested(outer, { sharing: true, uniformOnly: false });
  const { random } = scope;
  const [{ name, type, count }] = scope.shared.tiles;
  const i = `i${scope.budget.names++}`;
  scope.variables.push(named(i, u32, { steps: true }));
  const write = code`${name}[${i}] = ${type.name}(${load(scope, type.element ?? type)});`;
  if (random.chance(0.5)) return code`let ${i} = local;\n${write}\nworkgroupBarrier();`;
  const end = random.pick([`${count}u`, `${count}u`, `${count - 1}u`, `min(settings.count, ${count}u)`]);
  return code`for (var ${i} = local; ${i} < ${end}; ${i} += SIZE) {\n${write}\n}\nworkgroupBarrier();`;
}

function filledTile(scope) {
  return code`workgroupBarrier();\n${fill(scope)}`;
}

/** As in a tiled matrix product. A cursor starts at a place of each invocation's own, and all move alike. */
function tiled(scope, add) {
  const { random } = scope;
  const start = affine(scope);
  const cursor = declare(scope, 'cursor', u32, { writable: true, local: true, steps: true });
  const [head, outer] = header({ ...scope, uniformOnly: true }, false);
  const inner = { ...outer, uniformOnly: false };
  const steps = [
    random.chance(0.6) ? counted(inner, add, 1) : add(inner),
    `${cursor} += ${random.pick(['SIZE', '3u', 'settings.stride', 'local'])};`,
    ...times(random.between(0, 2), () => assignment(inner)),
  ];
  return code`var ${cursor} = ${start};\nworkgroupBarrier();\n${head} {\n${fill(inner)}\n${lines(steps)}workgroupBarrier();\n}`;
}
