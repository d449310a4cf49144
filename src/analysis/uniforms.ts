/** Which uniforms are worth compiling a variant for. */
import type { Kernel } from '../ir/module.ts';
import type { Block, Operation, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { isInteger } from '../ir/types.ts';
import { functionsOf, memoryOf } from '../ir/walk.ts';
import { conjunctsOf } from './conditions.ts';
import type { UniformSource } from './dispatch-facts.ts';
import { uniformKey, uniformSourceOf } from './dispatch-facts.ts';
import type { ExitTest } from './induction.ts';
import type { Loop } from './loops.ts';
import { LoopNest } from './loops.ts';
import { factorsOf } from './polynomials.ts';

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
/** Every dispatch compares them all. */
const MOST_UNIFORMS = 24;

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
      for (const test of loop.tests) this.credit(this.decidersOf(test), SAVING.tripCount, loop);
    for (const func of functionsOf(kernel)) this.visitBlock(func.body, undefined);
  }

  ranked(): RankedUniform[] {
    return [...this.benefits.values()].sort((a, b) => b.benefit - a.benefit).slice(0, MOST_UNIFORMS);
  }

  private credit(sources: readonly UniformSource[] | undefined, saving: number, loop: Loop | undefined): void {
    for (const [key, source] of new Map(sources?.map((source) => [uniformKey(source), source]))) {
      const benefit = (this.benefits.get(key)?.benefit ?? 0) + saving * GUESSED_TRIPS ** (loop?.depth ?? 0);
      this.benefits.set(key, { source, benefit });
    }
  }

  /** The uniforms that would bound the test's passes. Local ids have few values, so they may take part. */
  private decidersOf({ value, count }: ExitTest): UniformSource[] | undefined {
    const gaps = count?.gaps.map((gap) => [...factorsOf(gap), ...factorsOf(count.slope)]) ?? [];
    for (const values of [[value], ...gaps]) {
      const sources = asSources(this.nest.originsOf(values)?.leaves.filter((leaf) => !isLocalId(leaf)));
      if (sources) return sources;
    }
    return undefined;
  }

  /** The uniforms that the value is made from, if knowing them makes it a constant. */
  private sourcesOf(value: Value): UniformSource[] | undefined {
    const origins = this.nest.originsOf([value]);
    return origins?.loops.size === 0 ? asSources(origins.leaves) : undefined;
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
    const sources = [...new Set(parts)].flatMap((part) => this.sourcesOf(part) ?? []);
    this.credit(sources, SAVING.branch, loop);
  }

  private visitOperation(operation: Operation, loop: Loop | undefined): void {
    const { op, type, operands } = operation;
    if ((op === 'div' || op === 'rem') && isInteger(type) && !this.sourcesOf(operands[0]))
      this.credit(this.sourcesOf(operands[1]), SAVING.divisor, loop);
    else if (op === 'select' && !this.sourcesOf(operation)) this.visitCondition(operands[0], loop);
    else if (memoryOf(operation) && operands.length > 2) this.visitOffset(operands[1], loop);
  }

  /** A known stride between lanes can replace a gather, and one between iterations gives constant offsets. */
  private visitOffset(offset: Value, loop: Loop | undefined): void {
    for (const { factors } of this.nest.polynomials.of(offset)) {
      if (factors.length < 2 || !factors.some((factor) => this.steps(factor))) continue;
      const sources = factors.flatMap((factor) => this.sourcesOf(factor) ?? []);
      this.credit(sources, SAVING.stride, loop);
    }
  }

  /** Does it go with the lane, or with a loop's counter? */
  private steps(value: Value): boolean {
    const isLane = (leaf: Value) => isOp(leaf, 'id') && leaf.attribute.axis === 0 && leaf.attribute.of !== 'workgroup';
    const origins = this.nest.originsOf([value]);
    return origins !== undefined && (origins.loops.size > 0 || origins.leaves.some(isLane));
  }
}

function asSources(leaves: readonly Value[] | undefined): UniformSource[] | undefined {
  const sources = leaves?.flatMap((leaf) => uniformSourceOf(leaf) ?? []);
  return sources?.length === leaves?.length ? sources : undefined;
}

function isLocalId(value: Value): boolean {
  return isOp(value, 'id') && (value.attribute.of === 'local' || value.attribute.of === 'index');
}
