import { offsetOf } from '../analysis/aliasing.ts';
import type { Polynomial, Term } from '../analysis/polynomials.ts';
import { Polynomials } from '../analysis/polynomials.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Block, Func, Operation, Value } from '../ir/nodes.ts';
import { u32 } from '../ir/types.ts';
import { constant } from '../ir/values.ts';
import { rebuild } from './rebuild.ts';

/** Multiplying out can make more work in the loop than it saves. */
const MOST_CHANGING_TERMS = 2;

/**
 * Rewrites each scalar offset as a sum whose steadiest terms come first: `((row + x) + left) * 4` in a loop over `x`
 * becomes `(row * 4 + left * 4) + x * 4`. The first part can then leave the loop, and the second is shared by every
 * access, which leaves one addition for each. Invariants must have been hoisted before, and are to be hoisted after.
 */
export function regroupOffsets(func: Func): void {
  const depths = new Map<Value, number>();
  measure(func.body, 0, depths);
  rebuild(func, (builder) => new Regrouper(builder, depths));
}

/** Notes how many loops lie around each definition. */
function measure(block: Block, depth: number, depths: Map<Value, number>): void {
  for (const node of block.nodes) {
    if (node.kind === 'operation') {
      depths.set(node, depth);
      continue;
    }
    for (const result of node.results) depths.set(result, depth);
    for (const parameter of node.parameters) depths.set(parameter, depth + 1);
    for (const body of node.bodies) measure(body, node.form === 'loop' ? depth + 1 : depth, depths);
  }
}

class Regrouper extends Copier {
  readonly #depths: ReadonlyMap<Value, number>;
  readonly #polynomials = new Polynomials();

  constructor(builder: Builder, depths: ReadonlyMap<Value, number>) {
    super(builder);
    this.#depths = depths;
  }

  protected override copyOperation(operation: Operation): Value {
    const offset = offsetOf(operation);
    const depth = offset?.type === u32 ? this.#depthOf(offset) : 0;
    const polynomial = offset && depth > 0 ? this.#polynomials.of(offset) : undefined;
    if (!polynomial || !this.#pays(polynomial, depth)) return super.copyOperation(operation);
    const { op, type, operands, attribute } = operation;
    const terms = polynomial.toSorted((a, b) => this.#depthOfTerm(a) - this.#depthOfTerm(b));
    const sum = terms.reduce((total: Value, term) => this.builder.add(total, this.#emitTerm(term)), constant(u32, 0));
    return this.builder.emit(op, type, this.valuesOf(operands).with(1, sum), attribute);
  }

  #pays(polynomial: Polynomial, depth: number): boolean {
    const changing = polynomial.flatMap((term) => term.factors).filter((factor) => this.#depthOf(factor) >= depth);
    return changing.length <= MOST_CHANGING_TERMS;
  }

  #emitTerm({ coefficient, factors }: Term): Value {
    const { builder } = this;
    return factors
      .toSorted((a, b) => this.#depthOf(a) - this.#depthOf(b))
      .reduce(
        (product, factor) => builder.mul(product, builder.bitcast(this.value(factor), u32)),
        constant(u32, coefficient),
      );
  }

  #depthOfTerm({ factors }: Term): number {
    return Math.max(0, ...factors.map((factor) => this.#depthOf(factor)));
  }

  #depthOf(value: Value): number {
    return this.#depths.get(value) ?? 0;
  }
}
