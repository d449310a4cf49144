/** CUDA's types, and its instructions on scalars and memory. */
import type { Module, StageVariable } from '../../ir/module.ts';
import type { Operation, OperationOf, Parameter, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { MatrixType, PointerType, ScalarType, Type, VectorType } from '../../ir/types.ts';
import { f16, f32, f64, i32, i64, isFloat, isInteger, scalarOf, u64, unsignedOfSize } from '../../ir/types.ts';
import type { Literal, Variable } from '../../ir/values.ts';
import { layoutAt } from '../../passes/legalise/pointers.ts';
import { CppDialect, isRuntimeArray } from '../cpp/dialect.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { addressOf, atom, call, dereference, unary } from '../text/expression.ts';
import { functionFor } from './builtins.ts';
import { isReservedInCuda } from './keywords.ts';
import { ARRAY, bitCast, HALF } from './prelude.ts';

/** Each scalar's name, and the stem of its vectors' names. */
// prettier-ignore
const SCALARS = {
  bool: ['bool', 'bool'], i8: ['signed char', 'char'], u8: ['unsigned char', 'uchar'], i16: ['short', 'short'],
  u16: ['unsigned short', 'ushort'], i32: ['int', 'int'], u32: ['unsigned', 'uint'], i64: ['long long', 'longlong'],
  u64: ['unsigned long long', 'ulonglong'], f16: ['half', 'half'], f32: ['float', 'float'], f64: ['double', 'double'],
};
const SUFFIXES: Readonly<Record<string, string | undefined>> = {
  i32: '',
  u32: 'u',
  i64: 'll',
  u64: 'ull',
  f32: 'f',
  f64: '',
};

// prettier-ignore
const ATOMICS = {
  add: 'Add', sub: 'Sub', min: 'Min', max: 'Max', and: 'And', or: 'Or', xor: 'Xor', exchange: 'Exch', store: 'Exch',
  compareExchange: 'CAS',
};
const ALL_LANES = '0xffffffffu';

/** A buffer is a pointer, as a launch gives it. One to an array whose length is not fixed is indexed as it is. */
function isIndirect({ type }: Value): boolean {
  return (
    type.kind === 'pointer' && (type.space === 'uniform' || type.space === 'storage') && !isRuntimeArray(type.layout)
  );
}

/** Whether the compiler can work out its bytes, as it must for a table. */
function isStatic(literal: Literal): boolean {
  if (literal.kind === 'constant') return literal.type !== f16 && Number.isFinite(literal.value);
  return literal.parts?.every(isStatic) ?? (literal.type.kind !== 'vector' || literal.type.element !== f16);
}

export abstract class ScalarDialect extends CppDialect {
  /** What the current kernel calls its inputs. */
  readonly inputs = new Map<StageVariable, Expression>();
  protected readonly qualifier = '__device__ ';
  readonly #forbidsFusing: boolean;

  constructor(module: Module) {
    super(module, isReservedInCuda);
    this.#forbidsFusing = module.forbidsFusing ?? false;
  }

  protected numeric(type: ScalarType | VectorType | MatrixType): string {
    const [scalar, stem] = SCALARS[scalarOf(type).name];
    if (scalar === 'half') this.declareOnce(scalar, () => HALF);
    if (type.kind === 'scalar') return scalar;
    const name = `${stem}${type.count}${type.kind === 'matrix' ? `x${type.element.count}` : ''}`;
    if (type.kind === 'matrix')
      this.declareOnce(name, () => `using ${name} = ${this.array(this.type(type.element), type.count)};`);
    else if (stem === 'bool' || stem === 'half')
      this.declareOnce(name, () => `struct ${name} { ${scalar} ${[...'xyzw'].slice(0, type.count).join(', ')}; };`);
    return name;
  }

  protected override array(element: string, count: number): string {
    this.declareOnce('array', () => ARRAY);
    return super.array(element, count);
  }

  protected handle(): string {
    throw this.unsupported('textures and samplers cannot be written as CUDA');
  }

  protected reference(type: PointerType): string {
    const isBuffer = type.space === 'uniform' || type.space === 'storage';
    return `${this.isReadOnly(type) ? 'const ' : ''}${this.stored(type.layout)}${isBuffer ? '*' : '&'}`;
  }

  sharedVariable(variable: Variable): string {
    return `__shared__ ${this.stored(layoutAt(variable))} ${this.names.of(variable)};`;
  }

  protected number(type: ScalarType, digits: string): string {
    const suffix = SUFFIXES[type.name];
    return suffix === undefined ? this.cast(type, atom(type === f16 ? `${digits}f` : digits)).text : digits + suffix;
  }

  protected fromBits(type: ScalarType, bits: Expression): Expression {
    return this.#bitcast(unsignedOfSize(type), type, bits);
  }

  protected override table(name: string, type: Type, value: Expression): string {
    return `__device__ const ${this.declarator(name, type)} = ${value.text};`;
  }

  override leaf(value: Value): Expression {
    if (value.kind === 'composite' && !isStatic(value)) return this.composite(value);
    return isIndirect(value) ? dereference(super.leaf(value)) : super.leaf(value);
  }

  override parameter(parameter: Parameter, name: string): Expression {
    return isIndirect(parameter) ? dereference(atom(name)) : atom(name);
  }

  protected override argument(value: Value, expression: Expression): Expression {
    return isIndirect(value) ? addressOf(expression) : expression;
  }

  /** The compiler fuses `*` with a sum, but never these. */
  #unfusedProduct({ op, type }: Operation): string | undefined {
    if (op !== 'mul' || !this.#forbidsFusing) return undefined;
    return type === f32 ? '__fmul_rn' : type === f64 ? '__dmul_rn' : undefined;
  }

  protected override operator(operation: Operation): Operator | undefined {
    return this.#unfusedProduct(operation) ? undefined : super.operator(operation);
  }

  override updateOperator(store: Operation, value: Operation): Operator | undefined {
    return value.type === f16 ? undefined : super.updateOperator(store, value);
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const { op, type } = operation;
    const result = super.operation(operation, args);
    return type === f16 && (op === 'neg' || this.operator(operation)) ? this.cast(f16, result) : result;
  }

  protected builtin(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    const name = type.kind === 'scalar' && (this.#unfusedProduct(operation) ?? functionFor(op, type));
    if (name)
      return type === f16 || /^__(popc|clz|brev)/.test(name) ? this.cast(type, call(name, args)) : call(name, args);
    if (isOp(operation, 'subgroup')) return this.#subgroup(operation, args);
    if (isOp(operation, 'input')) return this.inputs.get(operation.attribute) ?? this.input(operation.attribute);
    if (isOp(operation, 'fence'))
      return call(operation.attribute === 'workgroup' ? '__threadfence_block' : '__threadfence', []);
    if (op === 'barrier') return atom(this.workgroupBarrier());
    if (op === 'convert') return this.cast(type, args[0]);
    if (op === 'bitcast') return this.#bitcast(scalarOf(operands[0].type), scalarOf(type), args[0]);
    throw this.unsupported(`${op} cannot be written as CUDA`);
  }

  #bitcast(from: ScalarType, to: ScalarType, value: Expression): Expression {
    if (isInteger(from) && isInteger(to)) return this.cast(to, value);
    if (to.bits === 32) return call(`__${SCALARS[from.name][1]}_as_${SCALARS[to.name][1]}`, [value]);
    return call(`${this.helper('bit_cast', 'bit_cast', bitCast)}<${this.type(to)}>`, [value]);
  }

  input({ builtin, type }: StageVariable): Expression {
    const ids = (id: (axis: string) => string) => this.construct(type, [...'xyz'].map(id).map(atom));
    const index = () =>
      `${this.overload('thread_index', 'unsigned', [], () => [
        'return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;',
      ])}()`;
    switch (builtin) {
      case 'global_invocation_id':
        return ids((axis) => `blockIdx.${axis} * blockDim.${axis} + threadIdx.${axis}`);
      case 'local_invocation_id':
        return atom('threadIdx');
      case 'workgroup_id':
        return atom('blockIdx');
      case 'num_workgroups':
        return ids((axis) => `gridDim.${axis}`);
      case 'local_invocation_index':
        return atom(index());
      case 'subgroup_invocation_id':
        return atom(`(${index()} % 32u)`);
      case 'subgroup_id':
        return atom(`(${index()} / 32u)`);
      case 'subgroup_size':
        return atom('32u');
      case 'num_subgroups':
        return atom('((blockDim.x * blockDim.y * blockDim.z + 31u) / 32u)');
      default:
        throw this.unsupported(`the builtin ${builtin} cannot be written as CUDA`);
    }
  }

  #subgroup({ attribute, type }: OperationOf<'subgroup'>, args: Expression[]): Expression {
    const warp = (name: string, operands = args) => call(`__${name}_sync`, [ALL_LANES, ...operands]);
    if (attribute === 'subgroupBallot')
      return this.construct(type, [warp('ballot'), ...Array<Expression>(3).fill(atom('0u'))]);
    if (attribute !== 'subgroupShuffle') return this.cast(type, warp(attribute === 'subgroupAll' ? 'all' : 'any'));
    if (scalarOf(type).bits >= 32) return warp('shfl');
    return this.cast(type, warp('shfl', [this.cast(type === f16 ? f32 : i32, args[0]), args[1]]));
  }

  protected workgroupBarrier(): string {
    return '__syncthreads()';
  }

  protected atomic(operation: AtomicOperation, pointer: Value, [place, ...values]: readonly Expression[]): Expression {
    const type = scalarOf(layoutAt(pointer).type);
    if (operation === 'load')
      return this.cast(type, dereference(unary(`(const volatile ${this.type(type)}*)`, addressOf(place))));
    if (isFloat(type) ? type !== f32 || !/add|store|^exchange/.test(operation) : type.bits < 32)
      throw this.unsupported(`CUDA has no atomic ${operation} of ${type.name}`);
    if (operation === 'sub' && type.bits === 64)
      return this.atomic('add', pointer, [place, unary('-', this.cast(u64, values[0]))]);
    const name = `atomic${ATOMICS[operation]}`;
    if (type !== i64 || operation === 'min' || operation === 'max') return call(name, [addressOf(place), ...values]);
    return this.cast(type, call(name, [unary(`(${this.type(u64)}*)`, addressOf(place)), ...values]));
  }
}
