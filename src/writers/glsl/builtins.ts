/** The maths and packing that GLSL has. `supplyBuiltins` writes the rest. */
import type { Operation } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import { OPS } from '../../ir/ops/index.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { bool, f16, i32, scalarOf, u32, vector, withScalar } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Use } from '../../passes/legalise/missing-builtins.ts';
import type { Expression } from '../text/expression.ts';
import { binary, call, swizzle } from '../text/expression.ts';
import { braced } from '../text/statements.ts';
import type { GlslContext } from './context.ts';

type Suits = (scalar: ScalarType) => boolean;

const always: Suits = () => true;
const isFloat: Suits = ({ family }) => family === 'float';
const isShortFloat: Suits = ({ family, bits }) => family === 'float' && bits < 64;
const hasSign: Suits = ({ family }) => family !== 'unsigned';
const isWord: Suits = ({ bits }) => bits === 32;

/** Which scalars the first operand may have, and the ops, each with GLSL's name if that differs. */
const FUNCTIONS: readonly (readonly [Suits, string])[] = [
  [isShortFloat, 'acos acosh asin asinh atan atanh atan2:atan cos cosh sin sinh tan tanh'],
  [isShortFloat, 'exp exp2 log log2 pow degrees radians'],
  [isFloat, 'sqrt inverseSqrt:inversesqrt floor ceil trunc round:roundEven fract step mix smoothstep fma mulAdd:fma'],
  [isFloat, 'minNumber:min maxNumber:max saturate:clamp ldexp frexpFraction:frexp frexpExponent:frexp'],
  [isFloat, 'dot length distance normalize cross reflect faceForward:faceforward refract transpose determinant'],
  [hasSign, 'abs sign'],
  [always, 'min max clamp any all select:mix'],
  [always, 'eq:equal ne:notEqual lt:lessThan le:lessThanEqual gt:greaterThan ge:greaterThanEqual xor:notEqual not'],
  [isWord, 'countOneBits:bitCount firstLeadingBit:findMSB firstTrailingBit:findLSB reverseBits:bitfieldReverse'],
  [isWord, 'extractBits:bitfieldExtract insertBits:bitfieldInsert'],
  [isWord, 'pack4x8snorm:packSnorm4x8 pack4x8unorm:packUnorm4x8 pack2x16float:packHalf2x16'],
  [isWord, 'pack2x16snorm:packSnorm2x16 pack2x16unorm:packUnorm2x16'],
  [isWord, 'unpack4x8snorm:unpackSnorm4x8 unpack4x8unorm:unpackUnorm4x8 unpack2x16float:unpackHalf2x16'],
  [isWord, 'unpack2x16snorm:unpackSnorm2x16 unpack2x16unorm:unpackUnorm2x16'],
];

let functions: ReadonlyMap<string, { readonly name: string; readonly suits: Suits }> | undefined;

function functionFor(op: OpName) {
  functions ??= new Map(
    FUNCTIONS.flatMap(([suits, words]) =>
      words.split(' ').map((word) => {
        const [key, name = key] = word.split(':');
        return [key, { name, suits }] as const;
      }),
    ),
  );
  return functions.get(op);
}

const isRepackOfHalves = (from: Type, to: Type) =>
  [from, to].some((type) => scalarOf(type) === f16) && [from, to].some((type) => isWord(scalarOf(type)));

export function hasBuiltin({ op, type, operandTypes }: Use): boolean {
  if (op === 'repack') return isRepackOfHalves(operandTypes[0], type);
  const found = functionFor(op);
  if (found) return found.suits(scalarOf(operandTypes[0]));
  if (op.startsWith('matrix')) return true;
  return !OPS[op].builtin && !['input', 'mulHigh', 'countLeadingZeros', 'countTrailingZeros'].includes(op);
}

export function printBuiltin(glsl: GlslContext, operation: Operation, args: Expression[]): Expression {
  const { op, type, operands } = operation;
  const [first, second, third] = args;
  switch (op) {
    case 'convert':
      return glsl.cast(operands[0], first, scalarOf(type));
    case 'bitcast':
      return glsl.bitcast(first, scalarOf(operands[0].type), type);
    case 'repack':
      return repack(glsl, first, operands[0].type, type);
    case 'and':
    case 'or': {
      const [left, right] = args.map((arg) => glsl.construct(withScalar(type, u32), [arg]));
      return glsl.construct(type, [binary(left, op === 'and' ? '&' : '|', right)]);
    }
  }
  const name = functionFor(op)?.name;
  if (!name) throw glsl.unsupported(`GLSL has nothing for '${op}'`);
  switch (op) {
    case 'select':
      return call(name, [third, second, first]);
    case 'saturate':
      return call(name, [first, ...[0, 1].map((limit) => glsl.leaf(constant(scalarOf(type), limit)))]);
    case 'any':
    case 'all':
      return operands[0].type === bool ? first : call(name, args);
    case 'countOneBits':
    case 'firstLeadingBit':
    case 'firstTrailingBit':
      return glsl.bitcast(call(name, args), i32, type);
    case 'extractBits':
    case 'insertBits':
      return call(name, [...args.slice(0, -2), ...args.slice(-2).map((arg) => bitPosition(glsl, arg, type))]);
    case 'frexpFraction':
    case 'frexpExponent':
      return call(frexpHelper(glsl, operation), args);
    default:
      return call(name, args);
  }
}

/** GLSL takes one `int` for all components, and every reader gives them all the same. */
function bitPosition(glsl: GlslContext, position: Expression, type: Type): Expression {
  const scalar = position.scalar ?? (type.kind === 'vector' ? swizzle(position, [0]) : position);
  return glsl.construct(i32, [scalar]);
}

function frexpHelper(glsl: GlslContext, { op, type, operands }: Operation): string {
  const [number, exponent] = [operands[0].type, withScalar(type, i32)].map((each) => glsl.type(each));
  const isFraction = op === 'frexpFraction';
  const body = isFraction ? ['return frexp(x, exponent);'] : ['frexp(x, exponent);', 'return exponent;'];
  return glsl.helper(`${op} ${number}`, isFraction ? 'frexp_fraction' : 'frexp_exponent', (name) =>
    braced(`${glsl.type(type)} ${name}(${number} x)`, [`${exponent} exponent;`, ...body]).join('\n'),
  );
}

/** Between one or two words and twice as many 16-bit floats. */
function repack(glsl: GlslContext, value: Expression, from: Type, to: Type): Expression {
  if (scalarOf(to) !== f16) {
    const pairs = to.kind === 'vector' ? [swizzle(value, [0, 1]), swizzle(value, [2, 3])] : [value];
    const words = pairs.map((pair) => call('packFloat2x16', [pair]));
    return glsl.bitcast(words.length === 1 ? words[0] : glsl.construct(vector(u32, 2), words), u32, to);
  }
  const words = from.kind === 'vector' ? [swizzle(value, [0]), swizzle(value, [1])] : [value];
  const pairs = words.map((word) => call('unpackFloat2x16', [glsl.bitcast(word, scalarOf(from), u32)]));
  glsl.require(f16);
  return pairs.length === 1 ? pairs[0] : glsl.construct(to, pairs);
}
