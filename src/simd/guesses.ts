/**
 * Rewrites a phase for the usual vector: the one in the interior of the data, whose accesses are all in bounds, whose
 * lanes agree on the test at the edge, and whose indices are neither clamped nor wrapped around.
 *
 * Each guess becomes an `assume`. What is left is straight code with contiguous accesses; an unusual vector fails an
 * assumption and is run again by the general code.
 */
import type { Shape } from '../analysis/lane-shape.ts';
import { isDecidable, isStrided, isUniform, isVarying, linear, shapeOfPure, UNIFORM } from '../analysis/lane-shape.ts';
import { isWord } from '../analysis/ranges.ts';
import { Shapes } from '../analysis/shapes.ts';
import { isComparison } from '../ir/comparisons.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { isOp, typesOf } from '../ir/nodes.ts';
import { i32, scalarOf, u32 } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { TRUE } from '../ir/values.ts';
import { memoryOf, walk } from '../ir/walk.ts';
import { rebuild } from '../passes/rebuild.ts';
import type { SimplifyingBuilder } from '../passes/simplifying-builder.ts';
import { findRestartable } from './restartable.ts';

/** Vectors at an edge are common, so a branch is guessed only while giving up wastes no more than this much. */
const MOST_WASTED_INSTRUCTIONS = 100;

export function makeGuesses(
  func: Func,
  width: number,
  parameters: readonly Shape[],
  lasting: ReadonlySet<Memory>,
): void {
  const restartable = findRestartable(func, lasting);
  const addressing = findAddressing(func);
  const early = findEarly(func);
  const guessed = new Set<Node>();

  const guessAt = (node: Node, shapes: Shapes): Shape | undefined => {
    if (node.kind === 'region') {
      return early.has(node) && !shapes.isPartial && isDecidable(shapes.of(node.operands[0])) ? UNIFORM : undefined;
    }
    return guessIndex(node, shapes, width, addressing.has(node));
  };
  const shapes = new Shapes(func, {
    across: width,
    parameters,
    guess(node, known) {
      guessed.delete(node);
      if (!(known.isPartial ? restartable.parted : restartable.together).has(node)) return undefined;
      const shape = guessAt(node, known);
      if (shape || (node.kind === 'operation' && isUsuallyValid(node, known, width))) guessed.add(node);
      return shape;
    },
  });
  rebuild(func, (builder) => new Guesser(builder, shapes, guessed));
}

/** Under a mask, the lanes that do not run are often out of bounds. */
function isUsuallyValid(access: Operation, shapes: Shapes, width: number): boolean {
  const valid = memoryOf(access) && (access.operands[2] as Value | undefined);
  if (!valid || valid === TRUE) return false;
  if (width === 1) return true;
  return shapes.isPartial ? isUniform(shapes.of(valid)) : isDecidable(shapes.of(valid));
}

/** The power of two that a shift or a mask divides by. */
function blockSize({ op, operands: [, second] }: Operation): number | undefined {
  if (second.kind !== 'constant') return undefined;
  if (op === 'shr') return 2 ** (second.value & 31);
  return second.value > 0 && (second.value & (second.value + 1)) === 0 ? second.value + 1 : undefined;
}

function guessIndex(operation: Operation, shapes: Shapes, width: number, isAddress: boolean): Shape | undefined {
  const { op, type, operands } = operation;
  if (!isWord(type) || operands.length < 2 || memoryOf(operation)) return undefined;
  const [a, b, c] = operands.map(shapes.of);
  if (op === 'min' || op === 'max') {
    return isAddress && [a, b].some(isUniform) ? [a, b].find(isStrided) : undefined;
  }
  if (op === 'select') {
    if (!isAddress || isUniform(a) || !isDecidable(a) || isVarying(b) || isVarying(c)) return undefined;
    return b.stride === c.stride
      ? linear(b.stride ?? 0, 0)
      : [b, c].some(isUniform)
        ? [b, c].find(isStrided)
        : undefined;
  }
  const isQuotient = op === 'div' || op === 'shr';
  if ((!isQuotient && op !== 'rem' && op !== 'and') || !a.stride || a.stride < 0 || !isUniform(b)) return undefined;
  if (!isVarying(shapeOfPure(operation, shapes.of, width))) return undefined;
  const isBitwise = op === 'shr' || op === 'and';
  const divisor = isBitwise ? blockSize(operation) : operands[1].kind === 'constant' ? operands[1].value : Infinity;
  if (divisor === undefined || (isBitwise && !isAddress)) return undefined;
  const span = a.stride * width;
  if (divisor < span || (divisor % span !== 0 && divisor < 3 * span)) return undefined;
  return isQuotient ? UNIFORM : linear(a.stride, 0);
}

/** The values that offsets are made of. */
function findAddressing(func: Func): Set<Value> {
  const addressing = new Set<Value>();
  const nodes: Node[] = [];
  walk(func.body, (node) => node.kind !== 'jump' && nodes.push(node));
  for (const node of nodes.reverse()) {
    if (node.kind === 'region') continue;
    if (memoryOf(node)) addressing.add(node.operands[1]);
    else if (addressing.has(node)) for (const operand of node.operands) addressing.add(operand);
  }
  return addressing;
}

/** The nodes before which little work has been done. */
function findEarly(func: Func): Set<Node> {
  const early = new Set<Node>();
  let hasLooped = false;
  walk(func.body, (node) => {
    hasLooped ||= node.kind === 'region' && node.form === 'loop';
    if (node.kind !== 'jump' && !hasLooped && early.size < MOST_WASTED_INSTRUCTIONS) early.add(node);
  });
  return early;
}

class Guesser extends Copier {
  readonly #shapes: Shapes;
  readonly #guessed: ReadonlySet<Node>;

  constructor(builder: SimplifyingBuilder, shapes: Shapes, guessed: ReadonlySet<Node>) {
    super(builder);
    this.#shapes = shapes;
    this.#guessed = guessed;
  }

  protected override copyRegion(region: Region): Value[] {
    if (!this.#guessed.has(region) || this.#shapes.dividing.has(region)) return super.copyRegion(region);
    const { builder } = this;
    const condition = this.value(region.operands[0]);
    const [first, second] = region.bodies.map((body, index) => (copy: Region) => {
      this.#assume(index === 0 ? condition : builder.not(condition));
      this.copyBody(region, body, copy);
    });
    return builder.if(this.#inFirstLane(region.operands[0]), typesOf(region.results), first, second);
  }

  protected override copyOperation(operation: Operation): Value {
    if (!this.#guessed.has(operation)) return super.copyOperation(operation);
    const { op, type, attribute } = operation;
    const operands = this.valuesOf(operation.operands);
    if (memoryOf(operation)) {
      this.#assume(operands[2]);
      return this.builder.emit(op, type, operands.with(2, TRUE), attribute);
    }
    if (op === 'select') return this.#guessSelection(operation);
    if (op !== 'min' && op !== 'max') return this.#guessDivision(operation);
    const [index, limit] = isStrided(this.#shapes.of(operation.operands[0])) ? operands : operands.reverse();
    this.#assume(this.builder.compare(op === 'min' ? 'le' : 'ge', index, limit));
    return index;
  }

  #guessSelection({ operands }: Operation): Value {
    const { builder } = this;
    const [condition, ifTrue, ifFalse] = this.valuesOf(operands);
    const [, trueShape, falseShape] = operands.map(this.#shapes.of);
    if (trueShape.stride !== falseShape.stride) {
      this.#assume(isStrided(trueShape) ? condition : builder.not(condition));
      return isStrided(trueShape) ? ifTrue : ifFalse;
    }
    const first = this.#inFirstLane(operands[0]);
    this.#assume(builder.or(builder.and(first, condition), builder.and(builder.not(first), builder.not(condition))));
    return builder.select(first, ifTrue, ifFalse);
  }

  /** All lanes have the first lane's quotient. */
  #guessDivision(operation: Operation): Value {
    const { builder } = this;
    const { op, type } = operation;
    const [dividend, second] = this.valuesOf(operation.operands);
    const first = builder.apply('firstLane', dividend);
    const unsigned = (value: Value) => builder.bitcast(value, u32);
    if (op === 'shr' || op === 'and') {
      const size = blockSize(operation) ?? 1;
      const remainder = builder.sub(dividend, builder.and(first, -size));
      this.#assume(builder.compare('lt', unsigned(remainder), size));
      return op === 'and' ? remainder : builder.shr(first, second);
    }
    // No lane may have wrapped around, and signed division is unsigned division only where nothing is negative.
    this.#assume(builder.compare('ge', dividend, first));
    if (type === i32) this.#assume(builder.and(builder.compare('ge', first, 0), builder.compare('gt', second, 0)));
    const quotient = builder.div(unsigned(first), unsigned(second));
    const remainder = builder.sub(unsigned(dividend), builder.mul(quotient, unsigned(second)));
    this.#assume(builder.compare('lt', remainder, unsigned(second)));
    return builder.bitcast(op === 'div' ? quotient : remainder, scalarOf(type));
  }

  /** A decidable condition, as the first lane sees it. */
  #inFirstLane(condition: Value): Value {
    const { builder } = this;
    if (isUniform(this.#shapes.of(condition))) return this.value(condition);
    const { op, type, operands } = condition as Operation;
    const inFirst = (operand: Value) => {
      if (!isComparison(op) || isUniform(this.#shapes.of(operand))) return this.#inFirstLane(operand);
      return builder.apply('firstLane', this.value(operand));
    };
    return builder.emit(op, type, operands.map(inFirst));
  }

  /** Each part of a conjunction is assumed on its own, so that it can be hoisted or merged on its own. */
  #assume(condition: Value): void {
    const pending = [condition];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (isOp(next, 'and')) pending.push(...next.operands);
      else this.builder.perform('assume', [next]);
    }
  }
}
