/** Which uniforms are worth compiling a variant for. */
import type { Kernel } from '../ir/module.ts';
import type { Block, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { isInteger } from '../ir/types.ts';
import { functionsOf, memoryOf } from '../ir/walk.ts';
import { conjunctsOf, expressionOf } from './conditions.ts';
import type { UniformSource } from './dispatch-facts.ts';
import { uniformKey, uniformSourceOf } from './dispatch-facts.ts';
import type { ExitTest } from './induction.ts';
import type { Loop } from './loops.ts';
import { LoopNest } from './loops.ts';
import { factorsOf } from './polynomials.ts';

export type { UniformSource } from './dispatch-facts.ts';
export { uniformValue } from './dispatch-facts.ts';

export interface RankedUniform {
  readonly source: UniformSource;
  /** Roughly the instructions that knowing it saves an invocation. */
  readonly benefit: number;
}

/** The values that a variant is compiled for, each as a `u32`. */
export type InlinedUniforms = readonly { readonly source: UniformSource; readonly value: number }[];

/** What knowing each kind of thing saves, each time that it runs. */
const SAVING = { tripCount: 8, divisor: 6, branch: 3, stride: 2 };
const GUESSED_TRIPS = 8;

/**
 * Best first. A uniform earns its place only together with all else that the decision needs: the `n` of
 * `if (id.x >= n)` decides nothing, and neither does a loop's bound if its step comes from storage.
 */
export function rankUniforms(kernel: Kernel): RankedUniform[] {
  return new Ranking(kernel).ranked();
}

class Ranking {
  private readonly nest: LoopNest;
  private readonly benefits = new Map<string, RankedUniform>();

  constructor(kernel: Kernel) {
    this.nest = new LoopNest(functionsOf(kernel));
    for (const loop of this.nest.loops)
      for (const test of loop.tests) this.credit(this.decidersOf(loop, test), SAVING.tripCount, loop);
    for (const func of functionsOf(kernel)) this.visitBlock(func.body, undefined);
  }

  ranked(): RankedUniform[] {
    return [...this.benefits.values()].sort((a, b) => b.benefit - a.benefit);
  }

  private credit(sources: readonly UniformSource[] | undefined, saving: number, loop: Loop | undefined): void {
    for (const [key, source] of new Map(sources?.map((source) => [uniformKey(source), source]))) {
      const benefit = (this.benefits.get(key)?.benefit ?? 0) + saving * GUESSED_TRIPS ** (loop?.depth ?? 0);
      this.benefits.set(key, { source, benefit });
    }
  }

  /** The uniforms that would give the test a known, small bound on its passes. */
  private decidersOf(loop: Loop, { value, count }: ExitTest): UniformSource[] | undefined {
    const direct = this.sourcesOf([value], loop);
    if (direct || !count) return direct;
    const gaps = count.gaps.map((gap) => this.sourcesOf([...factorsOf(gap), ...factorsOf(count.slope)], loop));
    return gaps.find((sources) => sources);
  }

  /**
   * The uniforms that the values are made from, if nothing else is in them. Where a loop is given, they may also be
   * made from local ids and from the recurrences of that loop and those around it, which all have few values.
   */
  private sourcesOf(values: readonly Value[], loop?: Loop): UniformSource[] | undefined {
    const sources: UniformSource[] = [];
    const seen = new Set<Value>();
    for (let pending = values; pending.length > 0;) {
      const leaves = leavesOf(pending)?.filter((leaf) => !seen.has(leaf));
      if (!leaves) return undefined;
      const next: Value[] = [];
      for (const leaf of leaves) {
        seen.add(leaf);
        const source = uniformSourceOf(leaf);
        const recurrence = loop && this.nest.homeOf(leaf)?.recurrences.get(leaf);
        if (source) sources.push(source);
        else if (recurrence) next.push(recurrence.start, recurrence.next);
        else if (!loop || !isLocalId(leaf)) return undefined;
      }
      pending = next;
    }
    return sources;
  }

  private visitBlock(block: Block, loop: Loop | undefined): void {
    for (const node of block.nodes) {
      if (node.kind === 'operation') {
        this.visitOperation(node, loop);
        continue;
      }
      if (node.form === 'if') this.visitCondition(node.operands[0], loop);
      for (const body of node.bodies) this.visitBlock(body, this.nest.loopOf(node) ?? loop);
    }
  }

  private visitCondition(value: Value, loop: Loop | undefined): void {
    const parts = [true, false].flatMap((holds) => conjunctsOf({ value, holds }).map((part) => part.value));
    const sources = [...new Set(parts)].flatMap((part) => this.sourcesOf([part]) ?? []);
    this.credit(sources, SAVING.branch, loop);
  }

  private visitOperation(operation: Operation, loop: Loop | undefined): void {
    const { op, type, operands } = operation;
    if ((op === 'div' || op === 'rem') && isInteger(type) && !this.sourcesOf([operands[0]]))
      this.credit(this.sourcesOf([operands[1]]), SAVING.divisor, loop);
    else if (op === 'select' && !this.sourcesOf(operands.slice(1))) this.visitCondition(operands[0], loop);
    else if (memoryOf(operation) && operands.length > 2) this.visitOffset(operands[1], loop);
  }

  /** A known stride between lanes can replace a gather, and one between iterations gives constant offsets. */
  private visitOffset(offset: Value, loop: Loop | undefined): void {
    for (const { factors } of this.nest.polynomials.of(offset)) {
      if (factors.length < 2 || !factors.some((factor) => this.steps(factor))) continue;
      const sources = factors.flatMap((factor) => this.sourcesOf([factor]) ?? []);
      this.credit(sources, SAVING.stride, loop);
    }
  }

  /** Does it go with the lane, or with a loop's counter? */
  private steps(value: Value): boolean {
    const stepping = (leaf: Value) =>
      isOp(leaf, 'id')
        ? leaf.attribute.axis === 0 && leaf.attribute.of !== 'workgroup'
        : this.nest.homeOf(leaf)?.inductions.has(leaf);
    return leavesOf([value])?.some(stepping) ?? false;
  }
}

function leavesOf(values: readonly Value[]): readonly Value[] | undefined {
  return expressionOf(values, ({ op }) => OPS[op].evaluate !== undefined)?.leaves;
}

function isLocalId(value: Value): boolean {
  return isOp(value, 'id') && (value.attribute.of === 'local' || value.attribute.of === 'index');
}
