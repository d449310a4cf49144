/** Through an index that is out of range, a load gives zero, and a store or an atomic is dropped, as on the CPU. */
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { scalarOf, u32, u64, voidType } from '../../ir/types.ts';
import { constant, FALSE, zero } from '../../ir/values.ts';
import { isEvidentlyBelow } from './evident-values.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import type { Pass } from './pass.ts';
import { specialiseParameters } from './pointer-parameters.ts';

const ACCESSES: readonly OpName[] = ['load', 'store', 'atomic', 'workgroupUniformLoad'];

export function checkBounds(module: Module): Module {
  // A callee must see every index of the pointers that it is given.
  const spaces = ['function', 'private', 'workgroup', 'uniform', 'storage'] as const;
  const open = specialiseParameters(module, { spaces, wholeVariables: true });
  return rewriteBodies(open, (builder, modules) => new BoundsChecker(builder, modules));
}

export const checkBoundsIfAsked: Pass = (module, { boundsChecks }) => (boundsChecks ? checkBounds(module) : module);

class BoundsChecker extends FunctionCopier {
  protected override copyOperation(operation: Operation): Value {
    const tests = this.#testsFor(operation);
    if (tests.length === 0) return super.copyOperation(operation);
    const { builder } = this;
    const types = operation.type === voidType ? [] : [operation.type];
    const skip = () => {
      if (operation.op === 'workgroupUniformLoad') builder.perform('barrier', [], 'workgroup');
      return types.map(zero);
    };
    // A target may refuse a constant index that is out of range even where it is never used.
    if (tests.includes(FALSE)) return skip().at(0) ?? FALSE;
    const isInside = tests.reduce((a, b) => builder.and(a, b));
    return builder.if(isInside, types, () => [super.copyOperation(operation)].slice(0, types.length), skip)[0] ?? FALSE;
  }

  #testsFor({ op, operands }: Operation): Value[] {
    if (ACCESSES.includes(op)) return this.#testsOfPointer(this.value(operands[0]));
    if (op !== 'extract') return [];
    const [whole, index] = this.valuesOf(operands);
    return this.#testsOfIndex(whole, whole.type, index);
  }

  #testsOfPointer(pointer: Value): Value[] {
    if (!isOp(pointer, 'access')) return [];
    const [base, index] = pointer.operands;
    if (base.type.kind !== 'pointer') return [];
    return [...this.#testsOfPointer(base), ...this.#testsOfIndex(base, base.type.layout.type, index)];
  }

  #testsOfIndex(base: Value, type: Type, index: Value): Value[] {
    if (!('count' in type)) return [];
    const { builder } = this;
    const { count } = type;
    if (typeof count === 'number' && isEvidentlyBelow(index, count)) return [];
    if (index.kind === 'constant' && (typeof count === 'number' || index.value < 0)) return [FALSE];
    // A negative index becomes a large one.
    const unsigned = scalarOf(index.type).bits === 64 ? u64 : u32;
    const widened = (value: Value) =>
      value.kind === 'constant' ? constant(unsigned, value.value) : builder.convert(value, unsigned);
    const length =
      typeof count === 'number' ? constant(u32, count) : (count ?? builder.emit('arrayLength', u32, [base]));
    return [builder.compare('lt', widened(index), widened(length))];
  }
}
