/** Each instruction in GLSL. */
import type { Stage } from '../../ir/module.ts';
import type { Operation, OperationOf, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { SharedMemory } from '../../ir/ops/execution.ts';
import type { PointerType, Type } from '../../ir/types.ts';
import { bool, i32, partCount, partType, scalarOf, u32 } from '../../ir/types.ts';
import { constant } from '../../ir/values.ts';
import type { Form } from '../text/dialect.ts';
import { NOTHING } from '../text/dialect.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { atom, call, member, subscript } from '../text/expression.ts';
import { canBePrecise, isFusible } from '../text/precise.ts';
import { printBuiltin } from './builtins.ts';
import { GlslContext } from './context.ts';
import { printAtomic, printScan, printSubgroup } from './cooperation.ts';
import { printInput, printOutput } from './stage.ts';
import { TextureCall } from './textures.ts';

const FENCES: Readonly<Record<SharedMemory, string>> = {
  workgroup: 'memoryBarrierShared()',
  storage: 'memoryBarrierBuffer()',
  texture: 'memoryBarrierImage()',
};

const isBoolVector = (type: Type) => type.kind === 'vector' && type.element === bool;

export class GlslDialect extends GlslContext {
  readonly #forbidsFusing: boolean;

  constructor(stage: Stage | undefined, forbidsFusing: boolean) {
    super(stage);
    this.#forbidsFusing = forbidsFusing;
  }

  override formOf(operation: Operation): Form {
    const { op, type, operands } = operation;
    if (op === 'barrier' || op === 'workgroupUniformLoad') return 'statements';
    if (op === 'interpolate' && type.kind !== 'scalar' && type.kind !== 'vector') return 'repeats';
    if (this.#forbidsFusing && isFusible(operation)) return 'statements';
    return op === 'repack' && type.kind === 'vector' && operands[0].type.kind === 'vector'
      ? 'repeats'
      : super.formOf(operation);
  }

  override constant(name: string, type: Type, value: Expression): string {
    return (this.#forbidsFusing && canBePrecise(type) ? 'precise ' : '') + super.constant(name, type, value);
  }

  /** No operator gives a vector of booleans. */
  protected override operator(operation: Operation): Operator | undefined {
    return isBoolVector(operation.type) ? undefined : super.operator(operation);
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const isCall = operation.op === 'not' && isBoolVector(operation.type);
    return isCall ? printBuiltin(this, operation, args) : super.operation(operation, args);
  }

  protected builtin(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    if (isOp(operation, 'input')) return printInput(this, operation.attribute);
    if (isOp(operation, 'output')) return printOutput(this, operation.attribute, args[0]);
    if (isOp(operation, 'interpolate'))
      return this.#interpolate(printInput(this, operation.attribute), type, operands.at(0), args);
    if (isOp(operation, 'derivative')) return call(operation.attribute.replace('dpd', 'dFd'), args);
    if (isOp(operation, 'texture')) return new TextureCall(this, operation, args).print();
    if (isOp(operation, 'subgroup')) return printSubgroup(this, operation, args);
    if (isOp(operation, 'subgroupScan')) return printScan(this, operation.attribute, type, args);
    if (isOp(operation, 'atomic')) return this.#atomic(operation, args);
    if (isOp(operation, 'barrier')) return this.#barrier(operation.attribute);
    if (isOp(operation, 'fence')) return this.#fence(operation.attribute);
    switch (op) {
      case 'discard':
        return atom('discard');
      case 'arrayLength':
        return this.construct(u32, [member(args[0], 'length()')]);
      case 'workgroupUniformLoad':
        return this.loadBetween('barrier()', operation, args[0]);
      case 'pickHandle':
        return subscript(args[0], this.cast(operands[1], args[1], i32));
      case 'combineHandles':
        return this.construct(type, args);
      case 'viewHandle':
        return args[0];
      default:
        return printBuiltin(this, operation, args);
    }
  }

  /** GLSL interpolates scalars and vectors, so anything larger is put together from those. */
  #interpolate(input: Expression, type: Type, where: Value | undefined, args: Expression[]): Expression {
    if (type.kind === 'scalar' || type.kind === 'vector') {
      if (!where) return call('interpolateAtCentroid', [input]);
      return where.type === u32
        ? call('interpolateAtSample', [input, this.cast(where, args[0], i32)])
        : call('interpolateAtOffset', [input, args[0]]);
    }
    const parts = Array.from({ length: partCount(type) }, (_, index) => {
      const at = constant(u32, index);
      return this.#interpolate(this.part(input, type, at, this.leaf(at)), partType(type, index), where, args);
    });
    return this.construct(type, parts);
  }

  #atomic({ attribute: operation, operands }: OperationOf<'atomic'>, [place, ...values]: Expression[]): Expression {
    const scalar = scalarOf((operands[0].type as PointerType).layout.type);
    return printAtomic(this, { family: 'atomic', operation, scalar, place: [place], values });
  }

  /** `barrier` orders shared memory by itself. */
  #barrier(memory: SharedMemory): Expression {
    if (memory !== 'workgroup') this.emit(`${FENCES[memory]};`);
    return atom('barrier()');
  }

  #fence(memory: SharedMemory): Expression {
    const hasSharedMemory = this.stage !== 'vertex' && this.stage !== 'fragment';
    return memory === 'workgroup' && !hasSharedMemory ? NOTHING : atom(FENCES[memory]);
  }
}
