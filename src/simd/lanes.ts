import type { Shape } from '../analysis/lane-shape.ts';
import { isUniform, isVarying, laneBits } from '../analysis/lane-shape.ts';
import { fullRange } from '../analysis/ranges.ts';
import type { Shapes } from '../analysis/shapes.ts';
import type { Builder, Comparison } from '../ir/builder.ts';
import { isComparison, MIRRORED, NEGATED } from '../ir/comparisons.ts';
import type { Operation, Value } from '../ir/nodes.ts';
import type { ScalarType, Type } from '../ir/types.ts';
import { bool, scalarOf, vector } from '../ir/types.ts';
import { Composite, constant, TRUE } from '../ir/values.ts';

/**
 * The machine code for the values of one vector of invocations. A varying value is a vector. Any other is the scalar
 * of its first lane, and becomes a vector only where one is asked for.
 */
export class Lanes {
  readonly builder: Builder;
  readonly shapes: Shapes;
  readonly width: number;
  /** The lanes that are running, of which there is at least one; `undefined` for all. */
  mask: Value | undefined;
  readonly #values = new Map<Value, Value>();
  readonly #steps = new Map<string, Composite>();

  constructor(builder: Builder, shapes: Shapes, width: number, mask: Value | undefined) {
    this.builder = builder;
    this.shapes = shapes;
    this.width = width;
    this.mask = mask;
  }

  define(value: Value, code: Value): void {
    this.#values.set(value, code);
  }

  /** The code for a value, whichever form it has. */
  code(value: Value): Value {
    return this.#values.get(value) ?? value;
  }

  isUniform(value: Value): boolean {
    return isUniform(this.shapes.of(value));
  }

  first(value: Value): Value {
    const code = this.code(value);
    return code.type.kind === 'vector' ? this.builder.extract(code, 0) : code;
  }

  vector(value: Value): Value {
    const code = this.code(value);
    return code.type.kind === 'vector' ? code : this.spread(code, this.shapes.of(value).stride ?? 0);
  }

  /** `first + stride × lane`. */
  spread(first: Value, stride: number): Value {
    const splat = this.builder.splat(first, this.width);
    if (stride === 0) return splat;
    return this.builder.add(
      splat,
      this.table(scalarOf(first.type), `${stride}`, (lane) => lane * stride),
    );
  }

  /** A constant vector, made once for each `key`. */
  table(type: ScalarType, key: string, valueAt: (lane: number) => number): Composite {
    let table = this.#steps.get(type.name + key);
    if (!table) {
      const parts = Array.from({ length: this.width }, (_, lane) => constant(type, valueAt(lane)));
      this.#steps.set(type.name + key, (table = new Composite(vector(type, this.width), parts)));
    }
    return table;
  }

  /** `value` in the form that `receiver` has. */
  as(receiver: Value, value: Value): Value {
    return isVarying(this.shapes.of(receiver)) ? this.vector(value) : this.code(value);
  }

  typeOf(value: Value): Type {
    return isVarying(this.shapes.of(value)) ? this.vectorType(value.type) : value.type;
  }

  vectorType(type: Type): Type {
    return type.kind === 'scalar' ? vector(type, this.width) : type;
  }

  /** The mask as a value, even when all lanes run. */
  running(): Value {
    return this.mask ?? this.builder.splat(TRUE, this.width);
  }

  /** The lanes that run, and in which a condition holds. */
  where(condition: Value): Value {
    return this.builder.and(this.running(), condition);
  }

  any(mask: Value): Value {
    return this.builder.emit('any', bool, [mask]);
  }

  /**
   * A scalar test that passes only if a decidable condition has the value `truth` in every lane, running or not.
   * It fails needlessly only near a wrap-around, or where the lanes agree for different reasons.
   */
  everywhere(condition: Value, truth = true): Value {
    const { builder } = this;
    if (this.isUniform(condition)) return truth ? this.code(condition) : builder.not(this.code(condition));
    const { op, operands } = condition as Operation;
    if (op === 'not') return this.everywhere(operands[0], !truth);
    if (!isComparison(op)) {
      const [a, b] = operands.map((operand) => this.everywhere(operand, truth));
      return (op === 'and') === truth ? builder.and(a, b) : builder.or(a, b);
    }
    const wanted = truth ? op : NEGATED[op];
    const [a, b] = operands;
    if (this.isUniform(a))
      return this.#compareEverywhere(MIRRORED[wanted], this.code(b), this.shapes.of(b), this.code(a));
    return this.#compareEverywhere(wanted, this.code(a), this.shapes.of(a), this.code(b));
  }

  #compareEverywhere(op: Comparison, first: Value, shape: Shape, bound: Value): Value {
    const { builder } = this;
    const signedSpan = (shape.stride ?? 0) * (this.width - 1);
    const span = Math.abs(signedSpan);
    const lowest = builder.add(first, Math.min(signedSpan, 0));
    const { least, greatest } = fullRange(first.type);
    // The limits saturate, and seldom depend on a loop, so that each test is one comparison.
    const below = () => builder.compare('lt', lowest, builder.sub(builder.apply('max', bound, least + span), span));
    const above = (test: Comparison) => {
      const passes = builder.compare(test, lowest, bound);
      if (laneBits(shape, this.width) !== undefined) return passes;
      return builder.and(passes, builder.compare('le', lowest, greatest - span));
    };
    switch (op) {
      case 'lt':
        return below();
      case 'le':
        return builder.compare('lt', lowest, builder.sub(builder.apply('max', bound, least + span - 1), span - 1));
      case 'gt':
      case 'ge':
        return above(op);
      case 'ne':
        return builder.or(below(), above('gt'));
      case 'eq':
        return constant(bool, false);
    }
  }
}
