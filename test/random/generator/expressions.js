/**
 * Expressions of a given type. None is a constant expression, which WGSL could refuse for overflow: a literal stands
 * only beside an operand that is not one. Only `bitsOf` looks at a float's bits, since a NaN's are not specified.
 */
import { code, commas } from './code.js';
import { boundTest, place } from './places.js';
import { times } from './random.js';
import { bool, f16, f32, i32, isFloat, matrix, randomNumberType, scalarOf, u32, vector, withScalar } from './types.js';

const LITERALS = {
  u32: [
    '1u',
    '1u',
    '2u',
    '3u',
    '4u',
    '5u',
    '7u',
    '8u',
    '10u',
    '31u',
    '255u',
    '0x80000000u',
    '0xffffffffu',
    '747796405u',
  ],
  i32: ['1i', '2i', '3i', '4i', '7i', '(-1i)', '(-2i)', '(-3i)', '(-8i)', '100i', '0x7fffffffi', 'i32(-0x80000000)'],
  f32: ['1f', '2f', '0.5f', '3f', '0.1f', '(-1f)', '(-2.5f)', '1e10f', '1e-30f'],
  f16: ['1h', '2h', '0.5h', '0.1h', '(-1h)', '1000h'],
  bool: ['true', 'false'],
};

/** A scalar or a vector. As a divisor it must not be zero. */
export function literal({ random }, type, { divisor = false } = {}) {
  if (!divisor && random.chance(0.12)) return `${type.name}()`;
  const text = random.pick(LITERALS[scalarOf(type).name]);
  return type.kind === 'scalar' ? text : `${type.name}(${text})`;
}

export function expression(scope, type) {
  const { random, depth } = scope;
  const inner = { ...scope, depth: depth - 1, uniformOnly: scope.uniformOnly || random.chance(0.1) };
  const whole = depth <= 0 || random.chance(0.25) ? leaf(inner, type) : compound(inner, type);
  return code`${whole}`.or(`${type.name}()`, ...(type.kind === 'scalar' ? [`${type.name}(settings.few)`] : []));
}

export function condition(scope) {
  const test = scope.random.chance(0.5) ? boundTest(scope) : expression(scope, bool);
  return code`${test}`.or('true', 'false');
}

function leaf(scope, type) {
  if (type === bool && scope.random.chance(0.6)) return boundTest(scope);
  return (
    place(scope, type) ?? (type.kind === 'scalar' ? code`${type.name}(${place(scope, u32)})` : construct(scope, type))
  );
}

function construct(scope, type) {
  if (type.count > 8)
    return code`${type.name}(${commas(times(type.count, () => leaf({ ...scope, depth: -1 }, type.element)))})`;
  const parts = type.members ? Object.values(type.members) : times(type.count, () => type.element);
  return code`${type.name}(${commas(parts.map((part) => expression(scope, part)))})`;
}

/** `(a op b)`, which the reducer may replace with `a`. */
function binary(scope, type, operator) {
  const { random } = scope;
  const left = expression(scope, type);
  const divisor = '/%'.includes(operator);
  const right = random.chance(0.4) ? literal(scope, type, { divisor }) : expression(scope, type);
  const [first, second] = random.chance(0.2) ? [right, left] : [left, right];
  return code`(${first} ${operator} ${second})`.or(left, right);
}

/** A call of `name` whose operands all have the type of its result. */
function alike(scope, type, name, arity = 1) {
  const operands = times(arity, () => expression(scope, type));
  return code`${name}(${commas(operands)})`.or(...operands);
}

const call = (scope, name, ...types) => code`${name}(${commas(types.map((type) => expression(scope, type)))})`;

/** `helper.parameters` are the types that follow the ids, which every function takes. */
export function callHelper(scope, helper, pointer) {
  const operands = helper.parameters.map((type) => expression(scope, type));
  return code`${helper.name}(${commas(['flat', 'local', ...operands, ...(pointer ? [pointer] : [])])})`;
}

/** Keeps nested loops and calls from multiplying into a long run. */
const MOST_TRIPS = 150;

export function affordable(scope, trips) {
  return scope.trips * trips <= MOST_TRIPS;
}

function compound(scope, type) {
  const { random } = scope;
  const isPlain = (helper) => !helper.pointee && !helper.synchronises && affordable(scope, helper.trips);
  const helpers = scope.helpers.filter((helper) => helper.result === type && isPlain(helper));
  if (helpers.length > 0 && !scope.uniformOnly && !scope.sharing && random.chance(0.2))
    return callHelper(scope, random.pick(helpers));
  if (type.kind === 'matrix') return matrixExpression(scope, type);
  if (type.kind === 'array' || type.kind === 'struct')
    return random.chance(0.6) ? leaf(scope, type) : construct(scope, type);
  const family = scalarOf(type) === bool ? boolExpression : isFloat(type) ? floatExpression : integerExpression;
  return random.choose(
    [12, () => family(scope, type)],
    [1.5, () => selection(scope, type)],
    [1.5, () => call(scope, type.name, withScalar(type, random.chance(0.2) ? bool : randomNumberType(scope)))],
    [type.kind === 'vector' && 8, () => vectorExpression(scope, type)],
    [scope.features.rareBuiltins && RARE_BUILTINS.has(type) && 5, () => rareBuiltin(scope, type)],
    [scope.features.subgroups && !scope.uniformOnly && 2, () => subgroupExpression(scope, type)],
  );
}

const [vec2f, vec3f, vec4f] = [2, 3, 4].map((count) => vector(f32, count));

/** By the type of the result: names, and the types of their operands. A name may end with the member to take. */
const RARE_BUILTINS = new Map([
  [
    f32,
    [
      ['tan asin acos atan sinh cosh asinh acosh atanh exp2 log2 saturate degrees quantizeToF16', f32],
      ['modf.fract modf.whole frexp.fract', f32],
      ['pow atan2', f32, f32],
      ['ldexp', f32, i32],
      ['length normalize.y', vec3f],
      ['distance cross.z reflect.x', vec3f, vec3f],
      ['determinant', matrix(3, 3)],
      ['unpack2x16float.y unpack4x8snorm.z unpack2x16unorm.x', u32],
    ],
  ],
  [
    u32,
    [
      ['pack4x8unorm pack4x8snorm', vec4f],
      ['pack2x16unorm pack2x16snorm', vec2f],
      ['pack4xU8 pack4xU8Clamp', vector(u32, 4)],
      ['pack4xI8Clamp', vector(i32, 4)],
      ['unpack4xU8.z', u32],
      ['bitcast<u32>', i32],
    ],
  ],
  [
    i32,
    [
      ['dot4I8Packed', u32, u32],
      ['unpack4xI8.y bitcast<i32>', u32],
    ],
  ],
]);

function rareBuiltin(scope, type) {
  const [names, ...operands] = scope.random.pick(RARE_BUILTINS.get(type));
  const [name, member] = scope.random.pick(names.split(' ')).split('.');
  return code`${call(scope, name, ...operands)}${member ? `.${member}` : ''}`;
}

function selection(scope, type) {
  const { random } = scope;
  const [a, b] = [expression(scope, type), random.chance(0.3) ? literal(scope, type) : expression(scope, type)];
  const test = random.chance(0.7) ? condition(scope) : expression(scope, withScalar(type, bool));
  return code`select(${a}, ${b}, ${test})`.or(a, b);
}

function boolExpression(scope, type) {
  const { random } = scope;
  const compared = withScalar(type, randomNumberType(scope));
  const right = () => (random.chance(0.4) ? literal(scope, compared) : expression(scope, compared));
  const logic = ['&', '|', '==', '!=', ...(type === bool ? ['&&', '&&', '||', '||'] : [])];
  return random.choose(
    [5, () => code`((${expression(scope, compared)}) ${random.pick(['<', '<=', '>', '>=', '==', '!='])} ${right()})`],
    [3, () => binary(scope, type, random.pick(logic))],
    [1, () => alike(scope, type, '!')],
    [type === bool && 3, () => code`(${expression(scope, u32)} % ${random.between(2, 4)}u == 1u)`],
    [type === bool && 0.7, () => call(scope, random.pick(['any', 'all']), vector(bool, random.between(2, 4)))],
  );
}

const BIT_FUNCTIONS = 'countOneBits countLeadingZeros countTrailingZeros firstLeadingBit firstTrailingBit reverseBits';

function integerExpression(scope, type) {
  const { random } = scope;
  const amounts = withScalar(type, u32);
  const shift = () => (random.chance(0.7) ? `${amounts.name}(${random.between(0, 31)})` : expression(scope, amounts));
  const signed = scalarOf(type) === i32;
  return random.choose(
    [12, () => binary(scope, type, random.pick('+++--**/%%&|^'))],
    [2, () => code`(${expression(scope, type)} ${random.pick(['<<', '>>'])} ${shift()})`],
    [2, () => alike(scope, type, random.pick(['min', 'max']), 2)],
    [0.7, () => alike(scope, type, 'clamp', 3)],
    [1, () => code`(${alike(scope, type, random.pick(signed ? ['-', '~', 'abs', 'sign'] : ['~']))})`],
    [0.7, () => alike(scope, type, random.pick(BIT_FUNCTIONS.split(' ')))],
    [0.3, () => call(scope, 'extractBits', type, u32, u32)],
    [0.3, () => call(scope, 'insertBits', type, type, u32, u32)],
    [type === u32 && 0.7, () => call(scope, 'bitsOf', f32)],
    [type === u32 && 0.2, () => call(scope, 'dot4U8Packed', u32, u32)],
    [type.kind === 'scalar' && 0.3, () => call(scope, 'dot', vector(type, 3), vector(type, 3))],
  );
}

function floatExpression(scope, type) {
  const { random } = scope;
  return random.choose(
    [12, () => binary(scope, type, random.pick('++++---****//%'))],
    [2, () => alike(scope, type, random.pick(['min', 'max', 'step']), 2)],
    [1, () => alike(scope, type, random.pick(['clamp', 'mix', 'fma']), 3)],
    [3, () => code`(${alike(scope, type, random.pick('- abs floor ceil trunc round fract sqrt sign'.split(' ')))})`],
    [0.5, () => alike(scope, type, random.pick(['exp', 'log', 'sin', 'cos', 'tanh', 'inverseSqrt']))],
    [scalarOf(type) !== f16 && 0.2, () => call(scope, `bitcast<${type.name}>`, withScalar(type, u32))],
    [type.kind === 'scalar' && 0.7, () => call(scope, 'dot', vector(type, 3), vector(type, 3))],
  );
}

function vectorExpression(scope, type) {
  const { random } = scope;
  const { element, count } = type;
  const other = random.between(2, 4);
  const swizzle = times(count, () => 'xyzw'[random.between(0, other - 1)]).join('');
  return random.choose(
    [3, () => construct(scope, type)],
    [1, () => call(scope, type.name, element)],
    [2, () => code`${expression(scope, vector(element, other))}.${swizzle}`],
    [element !== bool && 1, () => code`(${expression(scope, type)} * ${expression(scope, element)})`],
    [element === f32 && 0.5, () => product(scope, matrix(other, count), vector(f32, other))],
  );
}

const product = (scope, left, right) => code`(${expression(scope, left)} * ${expression(scope, right)})`;

function matrixExpression(scope, type) {
  const [columns, rows] = [type.count, type.element.count];
  return scope.random.choose(
    [3, () => construct(scope, type)],
    [1, () => code`(${expression(scope, type)} + ${expression(scope, type)})`],
    [1, () => call(scope, 'transpose', matrix(rows, columns))],
    [1, () => product(scope, matrix(2, rows), matrix(columns, 2))],
  );
}

function subgroupExpression(scope, type) {
  const { random } = scope;
  if (scalarOf(type) === bool)
    return code`${type.name}(${random.pick([call(scope, 'subgroupAny', bool), call(scope, 'subgroupAll', bool), 'subgroupElect()'])})`;
  const scans = 'Add Add Mul Min Max InclusiveAdd ExclusiveAdd ExclusiveMul BroadcastFirst'.split(' ');
  const name = `subgroup${random.pick(isFloat(type) ? scans : [...scans, 'And', 'Or', 'Xor'])}`;
  const move = random.pick(['subgroupShuffleXor', 'subgroupShuffleUp', 'subgroupShuffleDown', 'subgroupBroadcast']);
  return random.choose(
    [4, () => alike(scope, type, name)],
    [1, () => call(scope, 'subgroupShuffle', type, u32)],
    [2, () => code`${move}(${expression(scope, type)}, ${random.between(0, 7)}u)`],
    [0.5, () => alike(scope, type, random.pick(['quadSwapX', 'quadSwapDiagonal']))],
    [type === u32 && 2, () => code`subgroupBallot(${condition(scope)}).x`],
  );
}
