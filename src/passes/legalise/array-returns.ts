/**
 * A function that returns an array stores it through a last parameter instead.
 *
 * Each call gets a temporary of its own. Handing over the destination would be wrong for `a = f(a)`, and for a
 * function that reads the module's variable that its result is assigned to.
 */
import type { Builder } from '../../ir/builder.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Jump, Operation, Value } from '../../ir/nodes.ts';
import { Func, isOp, Parameter } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { pointer } from '../../ir/types.ts';
import { FunctionCopier, ModuleCopier } from './module-copier.ts';

const returnsArray = ({ resultTypes }: Func) => resultTypes.at(0)?.kind === 'array';
const pointerTo = (type: Type) => pointer('function', naturalLayout(type));

export function returnArraysByPointer(module: Module): Module {
  return module.functions.some(returnsArray) ? new SignatureChanger().copy(module) : module;
}

class SignatureChanger extends ModuleCopier {
  protected override copySignature(old: Func): Func {
    const copy = super.copySignature(old);
    if (!returnsArray(old)) return copy;
    const result = new Parameter(pointerTo(old.resultTypes[0]), 'result');
    result.isResult = true;
    return new Func(old.name, [...copy.parameters, result], []);
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new ReturnRewriter(builder, this);
  }
}

class ReturnRewriter extends FunctionCopier {
  #result: Parameter | undefined;

  override copyFunction(old: Func, copy: Func): void {
    if (returnsArray(old)) this.#result = copy.parameters.at(-1);
    super.copyFunction(old, copy);
  }

  protected override copyOperation(operation: Operation): Value {
    if (!isOp(operation, 'call') || !returnsArray(operation.attribute)) return super.copyOperation(operation);
    const temporary = this.builder.emit('variable', pointerTo(operation.type), []);
    if (temporary.kind === 'operation') temporary.name = `${operation.attribute.name}_result`;
    this.builder.call(this.modules.func(operation.attribute), [...this.valuesOf(operation.operands), temporary]);
    return this.builder.emit('load', operation.type, [temporary]);
  }

  protected override copyJump(jump: Jump): void {
    if (jump.form !== 'return' || !this.#result) return super.copyJump(jump);
    this.builder.perform('store', [this.#result, this.value(jump.operands[0])]);
    this.builder.return();
  }
}
