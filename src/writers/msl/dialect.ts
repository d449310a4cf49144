/** Metal's types and instructions. */
import type { Layout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, OperationOf, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { SharedMemory } from '../../ir/ops/execution.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { HandleType, MatrixType, PointerType, ScalarType, Type, VectorType } from '../../ir/types.ts';
import { f16, f32, isFloat, scalarOf, unsignedOfSize, withScalar } from '../../ir/types.ts';
import { layoutAt } from '../../passes/legalise/pointers.ts';
import { CppDialect, isRuntimeArray } from '../cpp/dialect.ts';
import type { Form } from '../text/dialect.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { addressOf, atom, binary, call, subscript, unary } from '../text/expression.ts';
import { functionFor, QUAD_SWAPS, SUBGROUP_FUNCTIONS } from './builtins.ts';
import { isReservedInMetal } from './keywords.ts';
import type { StageInterface } from './stage-interface.ts';
import { handleType, missingHandle, repeatsOperands, TextureCall } from './textures.ts';

// prettier-ignore
const SCALARS: Readonly<Record<string, string | undefined>> = {
  bool: 'bool', i8: 'char', u8: 'uchar', i16: 'short', u16: 'ushort', i32: 'int', u32: 'uint', i64: 'long', u64: 'ulong',
  f16: 'half', f32: 'float',
};
const SUFFIXES: Readonly<Record<string, string | undefined>> = {
  i32: '',
  u32: 'u',
  i64: 'l',
  u64: 'ul',
  f16: 'h',
  f32: 'f',
};
const SPACES = {
  function: 'thread',
  private: 'thread',
  workgroup: 'threadgroup',
  uniform: 'constant',
  storage: 'device',
};
const MEMORIES = { workgroup: 'mem_threadgroup', storage: 'mem_device', texture: 'mem_texture' };
const RELAXED = 'memory_order_relaxed';

const flagsFor = (memory: SharedMemory) => `mem_flags::${MEMORIES[memory]}`;

export class MetalDialect extends CppDialect {
  /** Of the entry point that is being printed. */
  stage: StageInterface | undefined;
  protected readonly qualifier = '';
  readonly #coherent: ReadonlySet<Type>;

  constructor(module: Module) {
    super(module, isReservedInMetal);
    this.#coherent = new Set(module.variables.flatMap(({ coherence, type }) => (coherence ? type : [])));
  }

  protected numeric(type: ScalarType | VectorType | MatrixType): string {
    if (type.kind === 'matrix') return `${this.numeric(scalarOf(type))}${type.count}x${type.element.count}`;
    if (type.kind === 'vector') return `${this.numeric(type.element)}${type.count}`;
    const name = SCALARS[type.name];
    if (!name) throw this.unsupported('MSL has no 64-bit floats');
    return name;
  }

  protected handle(type: HandleType): string {
    const { handle, lengths = [] } = type;
    const missing = missingHandle(type);
    if (missing) throw this.unsupported(`MSL has no ${missing}`);
    const name = handleType(handle).replace(/>$/, this.#coherent.has(type) ? ', memory_coherence_device>' : '>');
    return lengths.length > 0 ? this.array(name, lengths[0]) : name;
  }

  protected override stored(layout: Layout): string {
    return layout.kind === 'scalar' && layout.atomic ? `atomic_${this.type(layout.type)}` : super.stored(layout);
  }

  protected packed(type: VectorType): string {
    return `packed_${this.type(type)}`;
  }

  protected unpack(type: VectorType, place: Expression): Expression {
    return this.cast(type, place);
  }

  protected pack(type: VectorType, value: Expression): Expression {
    return call(this.packed(type), [value]);
  }

  protected reference(type: PointerType): string {
    const access = type.space === 'storage' && this.isReadOnly(type) ? 'const ' : '';
    const space = `${this.#coherent.has(type) ? 'coherent ' : ''}${SPACES[type.space]}`;
    return `${access}${space} ${this.stored(type.layout)}${isRuntimeArray(type.layout) ? '*' : '&'}`;
  }

  workgroupVariable(name: string, layout: Layout): string {
    return `threadgroup ${this.stored(layout)} ${name};`;
  }

  protected number(type: ScalarType, digits: string): string {
    const suffix = SUFFIXES[type.name];
    return suffix === undefined ? `${this.type(type)}(${digits})` : digits + suffix;
  }

  protected fromBits(type: Type, bits: Expression): Expression {
    return call(`as_type<${this.type(type)}>`, [bits]);
  }

  protected override table(name: string, type: Type, value: Expression): string {
    return `constant ${this.declarator(name, type)} = ${value.text};`;
  }

  override construct(type: Type, parts: readonly Expression[]): Expression {
    return type.kind === 'vector' || type.kind === 'matrix'
      ? call(this.type(type), parts)
      : super.construct(type, parts);
  }

  override return(value: Expression | undefined, isLast: boolean): string[] {
    return super.return(this.stage?.result ?? value, isLast);
  }

  override formOf(operation: Operation): Form {
    const isSplit = operation.op === 'output' && !['scalar', 'vector'].includes(operation.operands[0].type.kind);
    return isSplit || (isOp(operation, 'texture') && repeatsOperands(operation)) ? 'repeats' : super.formOf(operation);
  }

  /** A vector is shifted by one with components of its own size. */
  protected override operator(operation: Operation): Operator | undefined {
    const { op, type } = operation;
    const isOddShift = (op === 'shl' || op === 'shr') && type.kind === 'vector' && type.element.bits !== 32;
    return isOddShift ? undefined : super.operator(operation);
  }

  protected builtin(operation: Operation, args: Expression[]): Expression {
    const { op, type } = operation;
    const [first, second, third] = args;
    const name = functionFor(op);
    if (name) return call(name, args);
    switch (op) {
      case 'shl':
      case 'shr':
        return binary(
          first,
          op === 'shl' ? '<<' : '>>',
          this.cast(withScalar(type, unsignedOfSize(scalarOf(type))), second),
        );
      case 'select':
        return call('select', [third, second, first]);
      case 'convert':
        return this.cast(type, first);
      case 'bitcast':
      case 'repack':
        return this.fromBits(type, first);
      case 'quantizeToF16':
        return this.cast(type, this.cast(withScalar(type, f16), first));
      case 'pack2x16float':
        return this.fromBits(type, call('half2', args));
      case 'unpack2x16float':
        return this.cast(type, this.fromBits(withScalar(type, f16), first));
      case 'pickHandle':
        return subscript(first, second);
      case 'viewHandle':
        return first;
      case 'discard':
        return call('discard_fragment', []);
      default:
        return this.#execution(operation, args);
    }
  }

  #execution(operation: Operation, args: Expression[]): Expression {
    if (isOp(operation, 'texture')) return new TextureCall(this, operation, args).print();
    if (isOp(operation, 'subgroup')) return this.#subgroup(operation, args);
    if (isOp(operation, 'derivative'))
      return call(operation.attribute.replace(/Fine|Coarse/, '').replace('dpd', 'dfd'), args);
    if (isOp(operation, 'barrier')) return call('threadgroup_barrier', [flagsFor(operation.attribute)]);
    if (isOp(operation, 'fence'))
      return call('atomic_thread_fence', [flagsFor(operation.attribute), 'memory_order_seq_cst']);
    if (operation.op === 'interpolate')
      throw this.unsupported('interpolation at a chosen place cannot be written as MSL');
    if (isOp(operation, 'input') && this.stage) return this.stage.read(operation.attribute);
    if (!isOp(operation, 'output') || !this.stage) throw this.unsupported(`${operation.op} cannot be written as MSL`);
    const assignments = this.stage.write(operation.attribute, args[0]);
    this.emit(...assignments.slice(0, -1).map((text) => `${text};`));
    return atom(assignments[assignments.length - 1]);
  }

  #subgroup(
    { attribute, type }: OperationOf<'subgroup'>,
    [value, lane]: readonly (Expression | undefined)[],
  ): Expression {
    if (scalarOf(type).bits === 64) throw this.unsupported('MSL has no subgroup operations on 64 bits');
    const args = [value ?? [], lane ? call('ushort', [lane]) : []].flat();
    const name = SUBGROUP_FUNCTIONS[attribute];
    if (!name) return call('quad_shuffle_xor', [...args, `${QUAD_SWAPS[attribute]}`]);
    const result = call(name, args);
    if (attribute !== 'subgroupBallot') return result;
    return call('uint4', [call('as_type<uint2>', [call('simd_vote::vote_t', [result])]), '0u', '0u']);
  }

  protected workgroupBarrier(): string {
    return `threadgroup_barrier(${flagsFor('workgroup')})`;
  }

  protected atomic(operation: AtomicOperation, pointer: Value, [place, ...values]: readonly Expression[]): Expression {
    const layout = layoutAt(pointer);
    const scalar = scalarOf(layout.type);
    const { space } = pointer.type as PointerType;
    const suitsFloats = scalar === f32 && space === 'storage' && /load|store|add|sub|^exchange/.test(operation);
    if (isFloat(scalar) ? !suitsFloats : scalar.bits !== 32)
      throw this.unsupported(`MSL has no atomic ${operation} of ${scalar.name} in ${space} memory`);
    const type = `${SPACES[space]} atomic_${this.type(scalar)}*`;
    const address = layout.kind === 'scalar' && layout.atomic ? addressOf(place) : unary(`(${type})`, addressOf(place));
    if (operation === 'compareExchange')
      return call(this.#compareExchange(SPACES[space], this.type(scalar)), [address, ...values]);
    const fetches = !/load|store|exchange/.test(operation);
    return call(`atomic_${fetches ? 'fetch_' : ''}${operation}_explicit`, [address, ...values, RELAXED]);
  }

  /** Metal's may fail although the values are equal. The IR's does not. */
  #compareExchange(space: string, scalar: string): string {
    const address = `${space} atomic_${scalar}*`;
    return this.overload(`compare_exchange_${space}`, scalar, [address, scalar, scalar], () => [
      `${scalar} old = b;`,
      `while (!atomic_compare_exchange_weak_explicit(a, &old, c, ${RELAXED}, ${RELAXED}) && old == b) {}`,
      'return old;',
    ]);
  }
}
