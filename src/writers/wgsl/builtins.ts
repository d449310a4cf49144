/** The IR's ops as WGSL's builtin functions. Most are the function of the same name. */
import type { Operation, OperationOf } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { SubgroupScan } from '../../ir/ops/execution.ts';
import type { OpName } from '../../ir/ops/index.ts';
import { scalarOf } from '../../ir/types.ts';
import { capitalised, scanName } from '../../passes/legalise/builtins/subgroups.ts';
import type { Use } from '../../passes/legalise/missing-builtins.ts';
import { findBuiltin } from '../../readers/wgsl/builtins/table.ts';
import type { Dialect } from '../text/dialect.ts';
import type { Expression } from '../text/expression.ts';
import { addressOf, atom, binary, call, member, swizzle } from '../text/expression.ts';
import { printTextureCall } from './textures.ts';

const RENAMED: Readonly<Partial<Record<OpName, string>>> = { minNumber: 'min', maxNumber: 'max', mulAdd: 'fma' };

/** The members of the results of `frexp` and `modf`. */
const SPLITS: Readonly<Partial<Record<OpName, readonly [string, string]>>> = {
  frexpFraction: ['frexp', 'fract'],
  frexpExponent: ['frexp', 'exp'],
  modfFraction: ['modf', 'fract'],
};

const OTHERWISE_WRITTEN = /^(matrix|frexp|modf|floatRem|convertClamped|repack|neg)/;
const FOR_VECTORS = ['dot', 'normalize', 'reflect', 'refract', 'faceForward'];

export function hasBuiltin({ op, operandTypes: [first], attribute }: Use): boolean {
  if (op === 'subgroup') return true;
  if (op === 'subgroupScan') return findBuiltin(scanName(attribute as SubgroupScan)) !== undefined;
  if (FOR_VECTORS.includes(op)) return first.kind === 'vector';
  if (op === 'sign') return scalarOf(first).family !== 'unsigned';
  return OTHERWISE_WRITTEN.test(op) || findBuiltin(RENAMED[op] ?? op) !== undefined;
}

export function printBuiltin(dialect: Dialect, operation: Operation, args: Expression[]): Expression {
  if (isOp(operation, 'texture')) return printTextureCall(dialect, operation, args);
  if (isOp(operation, 'atomic')) return printAtomic(dialect, operation, args);
  if (isOp(operation, 'subgroup')) return printSubgroupCall(operation, args);
  if (isOp(operation, 'subgroupScan')) return call(scanName(operation.attribute), args);
  if (isOp(operation, 'derivative')) return call(operation.attribute, args);
  if (isOp(operation, 'barrier')) return call(`${operation.attribute}Barrier`, []);
  const { op, type } = operation;
  const [first, second, third] = args;
  switch (op) {
    case 'convert':
    case 'convertClamped':
      return call(dialect.type(type), args);
    case 'bitcast':
    case 'repack':
      return call(`bitcast<${dialect.type(type)}>`, args);
    case 'select':
      return call(selectorFor(dialect, operation), [third, second, first]);
    case 'mix':
      return call(op, [first, second, third.scalar ?? third]);
    case 'extractBits':
    case 'insertBits': {
      const field = args.slice(-2).map((arg) => (type.kind === 'vector' ? (arg.scalar ?? swizzle(arg, [0])) : arg));
      return call(op, [...args.slice(0, -2), ...field]);
    }
    case 'arrayLength':
    case 'workgroupUniformLoad':
      return call(op, [addressOf(first)]);
    case 'discard':
      return atom(op);
    case 'viewHandle':
      return first;
    case 'interpolate':
      throw dialect.unsupported('WGSL cannot interpolate an input at another place');
    case 'fence':
      throw dialect.unsupported('WGSL has no memory barrier that does not wait for the workgroup');
    default:
      return printFunctionCall(dialect, op, args);
  }
}

function printFunctionCall(dialect: Dialect, op: OpName, args: Expression[]): Expression {
  const split = SPLITS[op];
  if (split) return member(call(split[0], args), split[1]);
  const name = RENAMED[op] ?? op;
  if (!findBuiltin(name)) throw dialect.unsupported(`WGSL has no ${name}`);
  return call(name, args);
}

/** `select` is only for scalars and vectors. */
function selectorFor(dialect: Dialect, { type }: Operation): string {
  if (type.kind === 'scalar' || type.kind === 'vector') return 'select';
  const spelt = dialect.type(type);
  return dialect.helper(
    `select ${spelt}`,
    'choose',
    (name) =>
      `fn ${name}(f: ${spelt}, t: ${spelt}, c: bool) -> ${spelt} {\n  if c {\n    return t;\n  }\n  return f;\n}`,
  );
}

/** A broadcast needs a constant lane. */
function printSubgroupCall({ attribute, operands }: OperationOf<'subgroup'>, args: Expression[]): Expression {
  const isShuffle = attribute === 'subgroupBroadcast' && operands[1].kind !== 'constant';
  const takesUnsigned = /Shuffle./.test(attribute) && scalarOf(operands[1].type).family === 'signed';
  return call(isShuffle ? 'subgroupShuffle' : attribute, takesUnsigned ? [args[0], call('u32', [args[1]])] : args);
}

/** WGSL's exchange may fail for no reason, and the IR's may not. */
function printAtomic(
  dialect: Dialect,
  { attribute, type }: OperationOf<'atomic'>,
  [place, ...values]: Expression[],
): Expression {
  const args = [addressOf(place), ...values];
  if (attribute !== 'compareExchange') return call(`atomic${capitalised(attribute)}`, args);
  const [old, attempt] = [dialect.temporary('old'), dialect.temporary('attempt')];
  const isFinal = binary(member(attempt, 'exchanged'), '||', binary(old, '!=', values[0]));
  dialect.emit(
    `var ${old.text}: ${dialect.type(type)};`,
    'loop {',
    `  let ${attempt.text} = ${call('atomicCompareExchangeWeak', args).text};`,
    `  ${old.text} = ${attempt.text}.old_value;`,
    `  if ${isFinal.text} {`,
    '    break;',
    '  }',
    '}',
  );
  return old;
}
