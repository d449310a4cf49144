import { Builder } from '../../../ir/builder.ts';
import type { Block, Value } from '../../../ir/nodes.ts';
import { constantIn, typesOf } from '../../../ir/nodes.ts';
import type { Attribute, OpName } from '../../../ir/ops/index.ts';
import { OPS } from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { partCount, scalarOf, withScalar } from '../../../ir/types.ts';

/** An op, with all about it that a target's support may depend on. */
export interface Use {
  readonly op: OpName;
  readonly type: Type;
  readonly operandTypes: readonly Type[];
  readonly attribute?: Attribute;
}

/** Writes an op in terms of others. */
export type Formula = (builder: FormulaBuilder, operands: Value[], type: Type) => Value;

export interface Supplier {
  has(use: Use): boolean;
  /** What stands for the op, unless the target has it. */
  replace(builder: Builder, use: Use, operands: Value[]): Value | undefined;
}

/** Builds with any op, of which the supplier replaces the missing ones. Scalars mix freely with vectors. */
export class FormulaBuilder extends Builder {
  readonly #supplier: Supplier;

  constructor(block: Block, supplier: Supplier) {
    super(block);
    this.#supplier = supplier;
  }

  override emit(op: OpName, type: Type, operands: Value[], attribute?: Attribute): Value {
    if (op === 'convertInRange') return this.emit('convert', type, operands);
    if ((op === 'shl' || op === 'shr') && constantIn(operands[1])?.value === 0) return operands[0];
    const shape = OPS[op].componentWise ? typesOf(operands).find((each) => each.kind === 'vector') : undefined;
    const widened = operands.map((operand, index) => {
      const staysScalar = !shape || operand.type.kind === 'vector' || (op === 'select' && index === 0);
      return staysScalar ? operand : this.splat(operand, shape.count);
    });
    const use = {
      op,
      type: shape ? withScalar(shape, scalarOf(type)) : type,
      operandTypes: typesOf(widened),
      attribute,
    };
    return this.#supplier.replace(this, use, widened) ?? this.native(op, use.type, widened, attribute);
  }

  /** The target's own op, with no guard. */
  native(op: OpName, type: Type, operands: Value[], attribute?: Attribute): Value {
    return super.emit(op, type, operands, attribute);
  }

  has(op: OpName, type: Type, operandTypes: readonly Type[], attribute?: Attribute): boolean {
    return this.#supplier.has({ op, type, operandTypes, attribute });
  }

  construct(type: Type, part: (index: number) => Value): Value {
    const parts = Array.from({ length: partCount(type) }, (_, index) => part(index));
    return this.emit('construct', type, parts);
  }
}
