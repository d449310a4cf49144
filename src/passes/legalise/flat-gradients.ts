/** A comparison with gradients of zero reads the base level. GLSL has no other way to say so, and other targets only that. */
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { constantComponents } from './evident-values.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { functionsReaching } from './reach.ts';

const isGradient = (role: string) => role === 'ddx' || role === 'ddy';
const isZero = (value: Value) => constantComponents(value)?.every((number) => number === 0);

function comparesFlatly(operation: Operation): boolean {
  if (!isOp(operation, 'texture') || operation.attribute.builtin !== 'textureSampleCompareGrad') return false;
  return operation.attribute.roles.every((role, at) => !isGradient(role) || isZero(operation.operands[at]));
}

export function dropFlatGradients(module: Module): Module {
  if (functionsReaching(module, comparesFlatly).size === 0) return module;
  return rewriteBodies(module, (builder, modules) => new GradientDropper(builder, modules));
}

class GradientDropper extends FunctionCopier {
  protected override copyOperation(operation: Operation): Value {
    if (!isOp(operation, 'texture') || !comparesFlatly(operation)) return super.copyOperation(operation);
    const { roles } = operation.attribute;
    const operands = this.valuesOf(operation.operands.filter((_, at) => !isGradient(roles[at])));
    const attribute = { builtin: 'textureSampleCompareLevel', roles: roles.filter((role) => !isGradient(role)) };
    return this.builder.emit('texture', operation.type, operands, attribute);
  }
}
