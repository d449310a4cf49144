/**
 * Hoists assumptions out of the loop over the invocations.
 *
 * Most of them compare `position + constant` with something that is the same for a whole run of vectors. One
 * subtraction then shows how many positions will pass, and the loop runs for that many with no check. The run counts
 * as one long vector: `firstLane` means its very first lane, so a division by a row's length is done once a row.
 */
import { isSteadyRead } from '../analysis/aliasing.ts';
import { isDecidable, isUniform, isVarying, linear, UNIFORM, VARYING } from '../analysis/lane-shape.ts';
import { fullRange } from '../analysis/ranges.ts';
import { Shapes } from '../analysis/shapes.ts';
import type { Builder, Comparison } from '../ir/builder.ts';
import { isComparison, MIRRORED, NEGATED } from '../ir/comparisons.ts';
import { Copier } from '../ir/copier.ts';
import type { Block, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { Func, Parameter } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { u32 } from '../ir/types.ts';
import { constant, FALSE, TRUE } from '../ir/values.ts';
import { jumpsOutOf, walk } from '../ir/walk.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { rebuild } from '../passes/rebuild.ts';
import { SimplifyingBuilder } from '../passes/simplifying-builder.ts';

const UNLIMITED = constant(u32, 2 ** 32 - 1);

/**
 * Gives the function that computes the reach of a run from its first position, if anything was hoisted. `func` then
 * has that position as one more parameter.
 */
export function hoistOverRuns(func: Func): Func | undefined {
  const known = findKnownAtOrigin(func);
  const shapes = new Shapes(func, {
    across: 'workgroup',
    parameters: func.parameters.map((_, index) => (index === 0 ? linear(1, 0) : UNIFORM)),
    guess(node, { of }) {
      if (node.kind === 'region' || (node.op !== 'firstLane' && node.op !== 'inEveryLane')) return undefined;
      return node.op === 'firstLane' && known.has(node) && !isVarying(of(node.operands[0])) ? UNIFORM : VARYING;
    },
  });
  // What depends on the first lane of its own vector is not known for the whole run.
  const steady = findKnownAtOrigin(func, (node) => node.op !== 'firstLane' || isUniform(shapes.of(node)));

  const reach = new Func(`${func.name}.reach`, [...func.parameters], [u32]);
  const finder = new ReachFinder(new SimplifyingBuilder(reach.body), shapes, steady);
  finder.visit(func.body, TRUE);
  if (finder.hoisted.size === 0) return undefined;
  finder.builder.return([finder.reach]);
  removeDeadCode(reach);

  const origin = new Parameter(u32, 'origin');
  rebuild(func, (builder) => new RunCopier(builder, steady, finder.hoisted, func.parameters[0], origin));
  func.parameters.push(origin);
  return reach;
}

/** The values that can be computed ahead of the function, from its parameters alone. */
function findKnownAtOrigin(func: Func, allows: (operation: Operation) => boolean = () => true): Set<Value> {
  const known = new Set<Value>(func.parameters);
  const isKnown = (value: Value) => known.has(value) || (value.kind !== 'operation' && value.kind !== 'parameter');
  walk(func.body, (node) => {
    if (node.kind !== 'operation' || node.op === 'inEveryLane' || !allows(node) || !node.operands.every(isKnown))
      return;
    if (OPS[node.op].effect === 'none' || isSteadyRead(node)) known.add(node);
  });
  return known;
}

/** Computes values as they are in the first lane of the run. */
class OriginCopier extends Copier {
  compute(operation: Operation): void {
    const isFirst = operation.op === 'firstLane';
    this.values.set(operation, isFirst ? this.value(operation.operands[0]) : this.copyOperation(operation));
  }
}

class ReachFinder extends OriginCopier {
  readonly hoisted = new Set<Node>();
  reach: Value = UNLIMITED;
  readonly #shapes: Shapes;
  readonly #steady: ReadonlySet<Value>;
  /** The condition under which the run gets to each region's end; `undefined` where that is not known ahead. */
  readonly #arrivals = new Map<Region | undefined, Value | undefined>();

  constructor(builder: Builder, shapes: Shapes, steady: ReadonlySet<Value>) {
    super(builder);
    this.#shapes = shapes;
    this.#steady = steady;
  }

  visit(block: Block, entered: Value | undefined): void {
    const { builder } = this;
    let reached = entered;
    for (const node of block.nodes) {
      if (node.kind === 'region') reached = this.#visitRegion(node, reached);
      else if (this.#steady.has(node)) this.compute(node);
      else if (node.op === 'assume' && reached && this.#isPredictable(node.operands[0])) {
        this.reach = builder.apply(
          'min',
          this.reach,
          builder.select(reached, this.#reachOf(node.operands[0], true), UNLIMITED),
        );
        this.hoisted.add(node);
      }
    }
    if (block.end.form !== 'exit') return;
    const others = this.#arrivals.get(block.end.target);
    this.#arrivals.set(block.end.target, others && reached && builder.or(others, reached));
  }

  #visitRegion(region: Region, reached: Value | undefined): Value | undefined {
    const { builder } = this;
    const [test] = region.operands;
    const isSteadyBranch = region.form === 'if' && this.#steady.has(test) && isUniform(this.#shapes.of(test));
    this.#arrivals.set(region, FALSE);
    region.bodies.forEach((body, index) => {
      const taken = isSteadyBranch ? (index === 0 ? this.value(test) : builder.not(this.value(test))) : undefined;
      this.visit(body, region.form === 'block' ? reached : reached && taken && builder.and(reached, taken));
    });
    return jumpsOutOf([region]).length > 0 ? this.#arrivals.get(region) : reached;
  }

  #isPredictable(condition: Value): boolean {
    return this.#steady.has(condition) && isDecidable(this.#shapes.of(condition));
  }

  /** For how many positions, from the first, a condition has the value `truth`. */
  #reachOf(condition: Value, truth: boolean): Value {
    const { builder } = this;
    if (isUniform(this.#shapes.of(condition))) {
      return builder.select(truth ? this.value(condition) : builder.not(this.value(condition)), UNLIMITED, 0);
    }
    const { op, operands } = condition as Operation;
    if (op === 'not') return this.#reachOf(operands[0], !truth);
    if (!isComparison(op)) {
      const [a, b] = operands.map((operand) => this.#reachOf(operand, truth));
      return builder.apply((op === 'and') === truth ? 'min' : 'max', a, b);
    }
    const wanted = truth ? op : NEGATED[op];
    const isMirrored = isUniform(this.#shapes.of(operands[0]));
    const [moving, bound] = isMirrored ? operands.toReversed() : operands;
    const stride = this.#shapes.of(moving).stride ?? 0;
    return this.#reachOfComparison(
      isMirrored ? MIRRORED[wanted] : wanted,
      this.value(moving),
      stride,
      this.value(bound),
    );
  }

  /** The value moves towards the bound and stops there, or away from it and stops before it would wrap around. */
  #reachOfComparison(op: Comparison, first: Value, stride: number, bound: Value): Value {
    const { builder } = this;
    if (op === 'eq') return constant(u32, 0);
    if (op === 'ne') {
      const [below, above] = (['lt', 'gt'] as const).map((side) => this.#reachOfComparison(side, first, stride, bound));
      return builder.apply('max', below, above);
    }
    const approaches = stride > 0 === (op === 'lt' || op === 'le');
    const { least, greatest } = fullRange(first.type);
    const stop = approaches ? bound : builder.operand(first.type, stride > 0 ? greatest : least);
    const [low, high] = stride > 0 ? [first, stop] : [stop, first];
    const isExclusive = approaches && (op === 'lt' || op === 'gt');
    // Where any of this overflows, the count is too small, which is safe.
    const steps = (distance: Value) =>
      builder.div(builder.add(builder.bitcast(distance, u32), Math.abs(stride) - 1), Math.abs(stride));
    if (isExclusive) return steps(builder.sub(builder.apply('max', high, low), low));
    return builder.select(
      builder.compare(op, first, bound),
      steps(builder.add(builder.sub(high, low), Number(approaches))),
      0,
    );
  }
}

/** Drops the hoisted assumptions, and takes first lanes from the origin. Whatever that leaves unused is dead. */
class RunCopier extends Copier {
  readonly #steady: ReadonlySet<Value>;
  readonly #hoisted: ReadonlySet<Node>;
  readonly #atOrigin: OriginCopier;

  constructor(
    builder: Builder,
    steady: ReadonlySet<Value>,
    hoisted: ReadonlySet<Node>,
    position: Value,
    origin: Value,
  ) {
    super(builder);
    this.#steady = steady;
    this.#hoisted = hoisted;
    this.#atOrigin = new OriginCopier(builder);
    this.#atOrigin.bind([position], [origin]);
  }

  protected override copyOperation(operation: Operation): Value {
    if (this.#hoisted.has(operation)) return operation;
    if (!this.#steady.has(operation)) return super.copyOperation(operation);
    this.#atOrigin.compute(operation);
    return operation.op === 'firstLane' ? this.#atOrigin.value(operation) : super.copyOperation(operation);
  }
}
