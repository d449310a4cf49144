/** HLSL's instructions. */
import type { Module, StageVariable } from '../../ir/module.ts';
import type { Block, Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { StructType, Type } from '../../ir/types.ts';
import { i32, scalarOf } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { someNode } from '../../ir/walk.ts';
import { layoutAt, rootOf } from '../../passes/legalise/pointers.ts';
import type { Form } from '../text/dialect.ts';
import { CONVERGES, WRITES } from '../text/effects.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { atom, binary, call, subscript } from '../text/expression.ts';
import { canBePrecise, isFusible } from '../text/precise.ts';
import { braced } from '../text/statements.ts';
import { atomic } from './atomics.ts';
import type { BufferForm } from './buffer-forms.ts';
import { chooseBufferForms } from './buffer-forms.ts';
import { intrinsic, wave } from './intrinsics.ts';
import { arrayLength, isRawPlace, rawAccess, rawLoad, rawStore, startOf } from './raw-buffers.ts';
import type { Signature } from './stages.ts';
import { QUERIES } from './stages.ts';
import { formOfTexture, TextureCall } from './textures.ts';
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
  readonly buffers: ReadonlyMap<Value, BufferForm>;
  /** Of the entry point that is being printed. */
  signature: Signature | undefined;
  /** The members of a constant buffer are names at the module's scope. */
  readonly #constants = new Map<Value, readonly string[]>();
  readonly #forbidsFusing: boolean;

  constructor(module: Module) {
    super();
    this.buffers = chooseBufferForms(module);
    this.#forbidsFusing = module.forbidsFusing ?? false;
  }

  override constant(name: string, type: Type, value: Expression): string {
    return (this.#forbidsFusing && canBePrecise(type) ? 'precise ' : '') + super.constant(name, type, value);
  }

  nameMembers(variable: Variable, { members }: StructType): readonly string[] {
    const prefix = variable.name ? `${variable.name}_` : '';
    const names = members.map(({ name }) => this.names.global(prefix + name));
    this.#constants.set(variable, names);
    return names;
  }

  #bufferKind(pointer: Value): BufferForm['kind'] | undefined {
    return this.buffers.get(rootOf(pointer))?.kind;
  }

  override leaf(value: Value): Expression {
    const leaf = super.leaf(value);
    const kind = this.buffers.get(value)?.kind;
    return kind && kind !== 'list' ? startOf(leaf.text, kind === 'words') : leaf;
  }

  override formOf(operation: Operation): Form {
    if (this.#forbidsFusing && isFusible(operation)) return 'statements';
    if (isOp(operation, 'texture')) return formOfTexture(operation.attribute);
    if (isOp(operation, 'derivative')) return /^fwidth./.test(operation.attribute) ? 'repeats' : 'expression';
    const { op, type, operands } = operation;
    switch (op) {
      case 'load':
        return type.kind === 'vector' && this.#bufferKind(operands[0]) === 'words' ? 'repeats' : 'expression';
      case 'store':
        // glslang computes the value of a `Store4` again for each word.
        return operands[1].type.kind === 'vector' && this.#isRaw(operands[0]) ? 'statements' : 'expression';
      case 'output':
        return operands[0].type.kind === 'array' ? 'statements' : 'expression';
      case 'select':
        return isAggregate(operation) ? 'statements' : 'expression';
      case 'construct':
        return type.kind === 'array' ? 'alone' : 'expression';
      case 'atomic':
        return 'alone';
      case 'workgroupUniformLoad':
        return 'statements';
      default:
        return super.formOf(operation);
    }
  }

  #isRaw(pointer: Value): boolean {
    return (this.#bufferKind(pointer) ?? 'list') !== 'list';
  }

  /** Before HLSL 2021, `&&` and `||` compute both sides. Even a call that writes nothing might never end. */
  override canBeRightSide(arm: Block): boolean {
    return !someNode(
      arm,
      (node) =>
        node.kind === 'operation' && (node.op === 'call' || (this.effects.of(node) & (WRITES | CONVERGES)) !== 0),
    );
  }

  protected override operator(operation: Operation): Operator | undefined {
    return operation.op === 'matrixMul' ? undefined : super.operator(operation);
  }

  override updateOperator(store: Operation, value: Operation): Operator | undefined {
    return this.#isRaw(store.operands[0]) ? undefined : super.updateOperator(store, value);
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    const [first, second] = operands;
    if (op === 'access') return this.#access(operation, args);
    if (op === 'load' && isRawPlace(args[0])) return rawLoad(this, type, args[0]);
    if (op === 'store' && isRawPlace(args[0])) return rawStore(this, second.type, args[0], args[1]);
    if (op === 'select' && isAggregate(operation)) return this.#choose(operation, args);
    // DXC gives a literal without a suffix 64 bits, which a shift would use.
    if ((op === 'shl' || op === 'shr') && first.kind === 'constant' && type === i32)
      return super.operation(operation, [call('int', [args[0]]), args[1]]);
    return super.operation(operation, args);
  }

  #access(operation: Operation, args: Expression[]): Expression {
    const [base, index] = operation.operands;
    const [whole, at] = args;
    const members = this.#constants.get(base);
    if (members && index.kind === 'constant') return atom(members[index.value]);
    if (isRawPlace(whole)) return rawAccess(operation, whole, at);
    const isWrapper = this.buffers.has(base) && layoutAt(base).kind === 'struct';
    return isWrapper ? whole : super.operation(operation, args);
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
      case 'arrayLength': {
        const root = rootOf(operands[0]);
        return arrayLength(this, root, this.leaf(root).text, this.buffers.get(root) as BufferForm);
      }
      case 'workgroupUniformLoad':
        return this.loadBetween('GroupMemoryBarrierWithGroupSync()', operation, args[0]);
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

  override return(value: Expression | undefined, isLast: boolean): string[] {
    return super.return(value ?? this.signature?.result, isLast);
  }
}
