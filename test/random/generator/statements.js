/**
 * Statements. Beside what expressions need, a scope says where control is:
 *
 * - `together`: control flow is uniform, so a barrier may stand here.
 * - `jumps`: for `break`, `continue` and `return`, whether it may be taken `'freely'`, only `'together'` (because it
 *   could pass a barrier), or not at all.
 */
import { code, lines } from './code.js';
import { affordable, callHelper, condition, expression, literal } from './expressions.js';
import { idiom } from './idioms.js';
import { loop } from './loops.js';
import { affine, named, partOf, place, target, writableVariable } from './places.js';
import { times } from './random.js';
import { atomicStatement, synchronisation } from './sharing.js';
import { bool, i32, isFloat, randomNumberType, randomType, scalarOf, u32 } from './types.js';
import { unrolled } from './unrolled.js';

const DEEPEST_NESTING = 5;

/** What the statements declare is added to `scope`. */
export function statements(scope, count) {
  return lines(times(count, () => (scope.budget.statements-- > 0 ? statement(scope) : observation(scope))));
}

export const nested = (scope, changes) => ({
  ...scope,
  variables: [...scope.variables],
  nesting: scope.nesting + 1,
  ...changes,
});

/** A few statements, and sometimes a jump at their end. */
export function body(scope, jumpChance = 0.25) {
  const { random } = scope;
  const some = () =>
    statements(scope, random.between(jumpChance > 0.5 || scope.together ? 0 : 1, scope.together ? 2 : 3));
  const synchronises = scope.together && random.chance(0.7);
  const start = synchronises ? code`${some()}${lines([synchronisation(scope)])}${some()}` : some();
  const allowed = Object.keys(scope.jumps).filter(
    (word) => scope.jumps[word] === 'freely' || (scope.jumps[word] && scope.together),
  );
  if (allowed.length === 0 || !random.chance(jumpChance)) return start;
  const word = random.pick([...allowed, ...allowed.filter((each) => each !== 'return')]);
  return code`${start}${lines([word === 'return' ? scope.leave(scope) : `${word};`])}`;
}

function statement(scope) {
  const { random, features } = scope;
  const mayNest = scope.nesting < DEEPEST_NESTING;
  const helpers = scope.helpers.filter(
    (each) => affordable(scope, each.trips) && (scope.together || !each.synchronises),
  );
  return random.choose(
    [4, () => declaration(scope)],
    [6, () => assignment(scope)],
    [2, () => observation(scope)],
    [mayNest && 3, () => branch(scope, 0.25)],
    [mayNest && 'continue' in scope.jumps && 2, () => branch(scope, 0.9)],
    [mayNest && features.switches && 1, () => switchStatement(scope)],
    [mayNest && features.loops && affordable(scope, 8) && 3, () => loop(scope)],
    [helpers.length > 0 && (features.realCalls ? 10 : 3), () => callStatement(scope, random.pick(helpers))],
    [features.atomics && 1.5, () => atomicStatement(scope)],
    [features.idioms && scope.trips <= 5 && 20, () => idiom(scope)],
    [features.unrolling && scope.trips === 1 && mayNest && 8, () => unrolled(scope)],
    [features.pointers && 2, () => pointer(scope)],
    [scope.together && 4, () => synchronisation(scope)],
  );
}

/** Gives the name. */
export function declare(scope, stem, type, traits) {
  const name = `${stem}${scope.budget.names++}`;
  scope.variables.push(named(name, type, traits));
  return name;
}

function declaration(scope) {
  const { random } = scope;
  const type = randomType(scope);
  const uniform = scope.uniformOnly || random.chance(0.3);
  const from = { ...scope, uniformOnly: uniform };
  const isLiteral = type.kind === 'scalar' && random.chance(0.2);
  const value = isLiteral ? literal(scope, type) : expression(from, type);
  const steps = affine(from);
  return random.choose(
    [4, () => code`let ${declare(scope, 'value', type, { uniform })} = ${value};`],
    [1, () => code`let ${declare(scope, 'at', u32, { uniform, steps: true })} = ${steps};`],
    [4, () => code`var ${declare(scope, 'held', type, { writable: true, local: true })} = ${value};`],
    [2, () => code`var ${declare(scope, 'held', type, { writable: true, local: true })}: ${type.name};`],
    [1, () => code`var ${declare(scope, 'cursor', u32, { writable: true, local: true, steps: true })} = ${steps};`],
  );
}

/** Its indices are worked out once, and it may be out of bounds. WGSL has no pointer to a part of a vector. */
function pointer(scope) {
  const variable = writableVariable(scope);
  const type = ['array', 'matrix'].includes(variable.type.kind) ? variable.type.element : variable.type;
  const pointee = partOf(scope, variable, type);
  const name = `pointer${scope.budget.names++}`;
  scope.variables.push(named(`(*${name})`, type, { writable: true }));
  return code`let ${name} = &${pointee};`;
}

export function assignment(scope) {
  const { random } = scope;
  const { type, place: destination } = target(scope);
  const isNumeric = ['scalar', 'vector'].includes(type.kind) && scalarOf(type) !== bool;
  const operator = isNumeric && random.chance(0.5) ? random.pick(isFloat(type) ? '++-*' : '+++-*^|') : '';
  if ((type === u32 || type === i32) && random.chance(0.15)) return code`${destination}${random.pick(['++', '--'])};`;
  const value = isNumeric && random.chance(0.15) ? literal(scope, type) : expression(scope, type);
  return code`${destination} ${operator}= ${value};`;
}

/** Makes a value count towards the invocation's result. */
export function observe(value, type) {
  return code`hash = hash * 31u + ${isFloat(type) ? code`bitsOf(f32(${value}))` : code`u32(${value})`};`;
}

export function observation(scope) {
  const type = randomNumberType(scope);
  return observe(expression({ ...scope, depth: 1 }, type), type);
}

/** Chooses whether what decides a branch or a loop is uniform, and gives the scope to write it in. */
export function deciding(scope) {
  return { ...scope, uniformOnly: scope.random.chance(scope.together ? 0.65 : 0.25) };
}

function branch(scope, jumpChance) {
  const decider = deciding(scope);
  const arm = () => body(nested(scope, { together: scope.together && decider.uniformOnly }), jumpChance);
  const [test, first] = [condition(decider), arm()];
  if (scope.random.chance(0.55)) return code`if ${test} {\n${first}}`.or(first);
  const second = arm();
  return code`if ${test} {\n${first}} else {\n${second}}`.or(first, second);
}

function switchStatement(scope) {
  const { random } = scope;
  const decider = deciding(scope);
  const together = scope.together && decider.uniformOnly;
  const type = random.pick([u32, i32]);
  const clauses = times(random.between(1, 4), () => []);
  for (const selector of ['default', 0, 1, 2, type === i32 ? -1 : 4]) random.pick(clauses).push(selector);
  const arm = (selectors) => {
    const inner = nested(scope, { together, jumps: { ...scope.jumps, break: together ? 'together' : 'freely' } });
    return code`case ${selectors.join(', ')} {\n${body(inner)}}`;
  };
  const arms = clauses.filter((selectors) => selectors.length > 0).map(arm);
  return code`switch ${expression(decider, type)} % 6 {\n${lines(arms)}}`;
}

function callStatement(scope, helper) {
  const { pointee, result } = helper;
  const own = { ...scope, variables: scope.variables.filter((each) => each.local || !each.writable) };
  const existing = pointee?.kind === 'scalar' ? undefined : pointee && place(own, pointee, { writable: true });
  const start = pointee && !existing && expression(scope, pointee);
  const call = callHelper(scope, helper, pointee && code`&${existing ?? `lent${scope.budget.names}`}`);
  const setUp = start
    ? code`var ${declare(scope, 'lent', pointee, { writable: true, local: true })} = ${start};\n`
    : '';
  return result ? code`${setUp}let ${declare(scope, 'value', result)} = ${call};` : code`${setUp}${call};`;
}
