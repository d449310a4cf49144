/** HLSL's instructions. */
import type { StageVariable } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { StructType } from '../../ir/types.ts';
import { i32, scalarOf } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import type { Form } from '../text/dialect.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { atom, binary, call, subscript } from '../text/expression.ts';
import { braced } from '../text/statements.ts';
import { intrinsic, wave } from './intrinsics.ts';
import { arrayLength, atomic, isRaw, rawAccess, rawLoad, rawStore } from './memory.ts';
import type { Signature } from './stages.ts';
import { QUERIES } from './stages.ts';
import { isTexelAtomic, TextureCall } from './textures.ts';
import { HlslTypes } from './types.ts';

const isAggregate = ({ type }: Operation) => type.kind === 'array' || type.kind === 'struct' || type.kind === 'matrix';
const fenceOf = (memory: string) => `${memory === 'workgroup' ? 'Group' : 'Device'}MemoryBarrier`;

function derivative(name: string, args: Expression[]): Expression {
  const precision = /(Fine|Coarse)$/.exec(name)?.[0].toLowerCase();
  const along = (axis: string) => call(`dd${axis}${precision ? `_${precision}` : ''}`, args);
  if (name.startsWith('dpd')) return along(name[3]);
  return precision ? binary(call('abs', [along('x')]), '+', call('abs', [along('y')])) : call('fwidth', args);
}

export class HlslDialect extends HlslTypes {
  /** Of the entry point that is being printed. */
  signature: Signature | undefined;
  /** The members of a constant buffer are names at the module's scope. */
  readonly #constants = new Map<Value, readonly string[]>();

  nameMembers(variable: Variable, { members }: StructType): readonly string[] {
    const prefix = variable.name ? `${variable.name}_` : '';
    const names = members.map(({ name }) => this.names.global(prefix + name));
    this.#constants.set(variable, names);
    return names;
  }

  override formOf(operation: Operation): Form {
    if (isOp(operation, 'texture')) {
      const repeats =
        operation.attribute.builtin === 'textureQueryLevel' || operation.attribute.roles.includes('offsets');
      return isTexelAtomic(operation) ? 'statements' : repeats ? 'repeats' : 'expression';
    }
    if (isOp(operation, 'derivative') && /^fwidth./.test(operation.attribute)) return 'repeats';
    if (isOp(operation, 'output') && operation.attribute.type.kind === 'array') return 'statements';
    const { op, type } = operation;
    const isList = op === 'construct' && type.kind === 'array';
    const needsStatements =
      op === 'atomic' || op === 'workgroupUniformLoad' || (op === 'select' && isAggregate(operation));
    return isList || needsStatements ? 'statements' : super.formOf(operation);
  }

  protected override operator(operation: Operation): Operator | undefined {
    return operation.op === 'matrixMul' ? undefined : super.operator(operation);
  }

  override updateOperator(store: Operation, value: Operation): Operator | undefined {
    return isRaw(store.operands[0]) ? undefined : super.updateOperator(store, value);
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    const [first, second] = operands;
    const members = op === 'access' ? this.#constants.get(first) : undefined;
    if (members && second.kind === 'constant') return atom(members[second.value]);
    if (op === 'access' && isRaw(first)) return rawAccess(operation, args);
    if (op === 'load' && isRaw(first)) return rawLoad(this, type, args[0]);
    if (op === 'store' && isRaw(first)) return rawStore(this, second.type, args);
    if (op === 'select' && isAggregate(operation)) return this.#choose(operation, args);
    // DXC gives a literal without a suffix 64 bits, which a shift would use.
    if ((op === 'shl' || op === 'shr') && first.kind === 'constant' && type === i32)
      return super.operation(operation, [call('int', [args[0]]), args[1]]);
    return super.operation(operation, args);
  }

  /** `?:` takes only scalars and vectors. */
  #choose({ type }: Operation, [condition, ifTrue, ifFalse]: Expression[]): Expression {
    const chosen = this.temporary('chosen');
    this.emit(
      `${this.constant(chosen.text, type, ifFalse)};`,
      ...braced(`if (${condition.text})`, [`${chosen.text} = ${ifTrue.text};`]),
    );
    return chosen;
  }

  protected builtin(operation: Operation, args: Expression[]): Expression {
    if (isOp(operation, 'texture')) return new TextureCall(this, operation, args).print();
    if (isOp(operation, 'atomic')) return atomic(this, operation, args);
    if (isOp(operation, 'subgroup')) return wave(this, operation.attribute, operation.type, args);
    if (isOp(operation, 'derivative')) return derivative(operation.attribute, args);
    if (isOp(operation, 'barrier')) return call(`${fenceOf(operation.attribute)}WithGroupSync`, []);
    if (isOp(operation, 'fence')) return call(fenceOf(operation.attribute), []);
    if (isOp(operation, 'input')) return this.#input(operation.attribute);
    if (isOp(operation, 'output')) return (this.signature as Signature).write(operation.attribute, args[0]);
    return this.#plainBuiltin(operation, args);
  }

  #plainBuiltin(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    switch (op) {
      case 'convert':
        return type === operands[0].type ? args[0] : call(this.type(type), args);
      case 'bitcast':
        return this.reinterpret(args[0], scalarOf(operands[0].type), type);
      case 'matrixMul':
        return call('mul', args.toReversed());
      case 'arrayLength':
        return arrayLength(this, operands[0]);
      case 'workgroupUniformLoad':
        return this.#loadUniformly(operation, args[0]);
      case 'pickHandle':
        return subscript(args[0], args[1]);
      case 'viewHandle':
        return args[0];
      case 'discard':
        return atom('discard');
      case 'interpolate':
        throw this.unsupported('interpolating an input at another place is not written in HLSL');
      case 'print':
        throw this.unsupported('HLSL cannot print');
      default:
        return intrinsic(this, operation, args);
    }
  }

  #input(variable: StageVariable): Expression {
    const query = QUERIES[variable.builtin ?? ''];
    return query ? call(query, []) : (this.signature as Signature).read(variable);
  }

  #loadUniformly({ type, name }: Operation, place: Expression): Expression {
    const value = this.temporary(name ?? 'loaded');
    const barrier = 'GroupMemoryBarrierWithGroupSync();';
    this.emit(barrier, `${this.constant(value.text, type, place)};`, barrier);
    return value;
  }

  override return(value: Expression | undefined, isLast: boolean): string[] {
    return super.return(value ?? this.signature?.result, isLast);
  }
}
