/** Formulas that hold for whole families of ops: by components, in `f32`, or as the CPU's back ends expand them. */
import { expandBuiltin } from '../../../builtins/index.ts';
import type { Value } from '../../../ir/nodes.ts';
import { typesOf } from '../../../ir/nodes.ts';
import type { BuiltinName } from '../../../ir/ops/builtins.ts';
import type { OpName } from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { f16, f32, partCount, partType, scalarOf, withScalar } from '../../../ir/types.ts';
import type { Formula, FormulaBuilder } from './builder.ts';

export const byComponents =
  (op: OpName): Formula =>
  (builder, operands, type) =>
    builder.construct(type, (index) => {
      const components = operands.map((each) => (each.type.kind === 'vector' ? builder.extract(each, index) : each));
      return builder.emit(op, scalarOf(type), components);
    });

export const withoutHalves = (type: Type) => (scalarOf(type) === f16 ? withScalar(type, f32) : type);

export const inSingles =
  (op: OpName): Formula =>
  (builder, operands, type) => {
    const singles = operands.map((operand) => builder.convert(operand, scalarOf(withoutHalves(operand.type))));
    return builder.convert(builder.emit(op, withoutHalves(type), singles), scalarOf(type));
  };

/** The expansion of a component-wise builtin, with each vector taken for one component. */
export const vectorExpansionOf =
  (op: OpName): Formula =>
  (builder, operands, type) => {
    const wholes = operands.map((operand) => [operand]);
    return expandBuiltin(builder, op as BuiltinName, wholes, typesOf(operands), type)[0];
  };

export const expansionOf =
  (op: OpName): Formula =>
  (builder, operands, type) => {
    const scalars = operands.map((operand) => scalarsOf(builder, operand));
    return assemble(builder, type, expandBuiltin(builder, op as BuiltinName, scalars, typesOf(operands), type));
  };

function scalarsOf(builder: FormulaBuilder, value: Value): Value[] {
  return value.type.kind === 'scalar' ? [value] : builder.partsOf(value).flatMap((part) => scalarsOf(builder, part));
}

function assemble(builder: FormulaBuilder, type: Type, scalars: readonly Value[]): Value {
  if (type.kind === 'scalar') return scalars[0];
  const size = scalars.length / partCount(type);
  return builder.construct(type, (index) =>
    assemble(builder, partType(type, index), scalars.slice(index * size, (index + 1) * size)),
  );
}
