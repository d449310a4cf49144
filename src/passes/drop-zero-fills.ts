import { accessBytes } from '../analysis/aliasing.ts';
import { conditionOf } from '../analysis/conditions.ts';
import { uniformSourceOf } from '../analysis/dispatch-facts.ts';
import type { Guard } from '../analysis/guards.ts';
import { commonGuard, isAncestor, stepsBetween } from '../analysis/guards.ts';
import type { Loop } from '../analysis/loops.ts';
import { LoopNest } from '../analysis/loops.ts';
import { isPoint } from '../analysis/ranges.ts';
import { Valuation } from '../analysis/valuation.ts';
import type { Kernel, Triple } from '../ir/module.ts';
import type { Block, Value } from '../ir/nodes.ts';
import { isOp, Operation } from '../ir/nodes.ts';
import type { Memory } from '../ir/values.ts';
import { memoriesOf, memoryOf, walkOperations } from '../ir/walk.ts';

/** How many writes and iterations are followed in one kernel, so that compiling stays quick. */
const MOST_STEPS = 8192;
const MOST_BYTES = 1 << 16;

/** The accesses from one `declare` to the next. */
interface Life {
  readonly declaration: Operation;
  readonly reads: Operation[];
  /** Those that come before the first read. */
  readonly writes: { readonly write: Operation; readonly barriersBefore: number }[];
  barriersBeforeReads: number;
}

/**
 * Drops the zero-fill of each memory whose bytes are all written before they are read. It finds a place that every
 * read comes after, and follows the writes before it through their loops and branches. For workgroup memory that place
 * is a barrier, and the writes of every invocation count.
 */
export function dropZeroFills(kernel: Kernel): boolean {
  const barriers: Operation[] = [];
  const lives = findLives(kernel.entry.body, barriers);
  for (const memory of memoriesOf(kernel.callees)) lives.delete(memory);
  if (lives.size === 0) return false;

  const prover = new Prover(kernel, barriers);
  const needless = new Set<Operation>();
  for (const [memory, all] of lives) {
    if (memory.size > MOST_BYTES || !prover.areSeparate(all)) continue;
    for (const life of all)
      if (life.declaration.attribute && prover.overwrites(memory, life)) needless.add(life.declaration);
  }
  if (needless.size > 0) redeclare(kernel.entry.body, needless);
  return needless.size > 0;
}

function findLives(body: Block, barriers: Operation[]): Map<Memory, Life[]> {
  const lives = new Map<Memory, Life[]>();
  walkOperations(body, (operation) => {
    if (operation.op === 'barrier') barriers.push(operation);
    const memory = memoryOf(operation);
    if (!memory) return;
    const all = lives.get(memory) ?? [];
    const life = all.at(-1);
    if (operation.op === 'declare') {
      all.push({ declaration: operation, reads: [], writes: [], barriersBeforeReads: 0 });
      lives.set(memory, all);
    } else if (life && !onlyWrites(operation)) {
      if (life.reads.push(operation) === 1) life.barriersBeforeReads = barriers.length;
    } else if (life?.reads.length === 0) {
      life.writes.push({ write: operation, barriersBefore: barriers.length });
    }
  });
  return lives;
}

function onlyWrites(access: Operation): boolean {
  return (
    access.op === 'write' || access.op === 'writeRecord' || (isOp(access, 'update') && access.attribute === 'store')
  );
}

function bytesOf(access: Operation): number {
  if (access.op === 'writeRecord') return 4 * (access.operands.length - 3);
  return access.type.kind === 'array' ? 4 * Number(access.type.count) : accessBytes(access);
}

function redeclare(block: Block, declarations: ReadonlySet<Operation>): void {
  block.nodes.forEach((node, index) => {
    if (node.kind === 'region') for (const body of node.bodies) redeclare(body, declarations);
    else if (declarations.has(node))
      block.nodes[index] = new Operation('declare', node.type, node.operands, false, node.span);
  });
}

class Prover {
  private readonly nest: LoopNest;
  private readonly workgroupSize: Triple;
  private readonly barriers: readonly Operation[];
  private readonly anyInvocation: Valuation;
  private steps = 0;

  constructor({ entry, workgroupSize }: Kernel, barriers: readonly Operation[]) {
    this.nest = new LoopNest([entry]);
    this.workgroupSize = workgroupSize;
    this.barriers = barriers;
    this.anyInvocation = new Valuation(this.nest);
  }

  /** Does every read see the life that it follows in the text? It might not if a later `declare` can loop back to it. */
  areSeparate(lives: readonly Life[]): boolean {
    const { guards } = this.nest;
    const loop = this.nest.homeOf(lives[0].declaration);
    return lives.every(
      ({ declaration, reads }) =>
        this.nest.homeOf(declaration) === loop &&
        reads.every((read) => isAncestor(guards.of(declaration), guards.of(read))),
    );
  }

  overwrites(memory: Memory, life: Life): boolean {
    if (life.reads.length === 0) return true;
    const written = new Uint8Array(memory.size);
    if (memory.space === 'workgroup') this.followWorkgroup(life, written);
    else this.followInvocation(life, written);
    if (!written.includes(0)) return true;
    return life.reads.every((read) => {
      const { least, greatest } = this.anyInvocation.range(read.operands[1]);
      return !written.subarray(least, greatest + bytesOf(read)).includes(0);
    });
  }

  private guardOfReads({ reads }: Life): Guard {
    return reads.map((read) => this.nest.guards.of(read)).reduce(commonGuard);
  }

  private followInvocation(life: Life, written: Uint8Array): void {
    const reads = this.guardOfReads(life);
    for (const { write } of life.writes) {
      const steps = this.stepsTo(write, reads, life.reads[0]);
      if (steps) this.follow(write, steps, this.anyInvocation, written);
    }
  }

  private followWorkgroup(life: Life, written: Uint8Array): void {
    const { guards } = this.nest;
    const reads = this.guardOfReads(life);
    const index = this.barriers.findLastIndex(
      (barrier, at) => at < life.barriersBeforeReads && isAncestor(guards.of(barrier), reads),
    );
    if (index < 0 || !this.isReachedByAll(guards.of(this.barriers[index]))) return;
    const barrier = this.barriers[index];
    const ways = life.writes.flatMap(({ write, barriersBefore }) => {
      const steps = barriersBefore <= index && this.stepsTo(write, guards.of(barrier), barrier);
      return steps ? [{ write, steps }] : [];
    });
    const { workgroupSize } = this;
    const [width, height, depth] = workgroupSize;
    for (let at = 0; at < width * height * depth && ways.length > 0; at++) {
      const localId: Triple = [at % width, Math.floor(at / width) % height, Math.floor(at / (width * height))];
      const invocation = new Valuation(this.nest, { workgroupSize, localId });
      for (const { write, steps } of ways) this.follow(write, steps, invocation, written);
    }
  }

  /** What more it takes to run the write, once `given` holds. Its loops must be over before `deadline` runs. */
  private stepsTo(write: Operation, given: Guard, deadline: Operation): Guard[] | undefined {
    const { guards } = this.nest;
    const steps = stepsBetween(commonGuard(guards.of(write), given), guards.of(write));
    return steps.some((step) => step.kind === 'iteration' && isAncestor(step, guards.of(deadline))) ? undefined : steps;
  }

  /** Marks the bytes that the write is certain to reach. */
  private follow(write: Operation, steps: readonly Guard[], valuation: Valuation, written: Uint8Array): void {
    if (++this.steps > MOST_STEPS) return;
    for (const [index, step] of steps.entries()) {
      const loop = step.kind === 'iteration' && this.nest.loopOf(step.region);
      if (loop)
        return this.followLoop(loop, valuation, (iteration) =>
          this.follow(write, steps.slice(index + 1), iteration, written),
        );
      const condition = conditionOf(step);
      if (!condition || !valuation.decide(condition)) return;
    }
    const [, offset, valid] = write.operands;
    const at = valuation.range(offset);
    if (isPoint(at) && valuation.range(valid).least === 1) written.fill(1, at.least, at.least + bytesOf(write));
  }

  /** Visits each iteration that is certain to begin. */
  private followLoop(loop: Loop, valuation: Valuation, visit: (iteration: Valuation) => void): void {
    for (const iteration of valuation.iterations(loop, loop.recurrences.keys())) {
      visit(iteration);
      const goesOn = loop.repeats && !loop.hasOtherExits && loop.tests.every((test) => iteration.decide(test));
      if (!goesOn || this.steps > MOST_STEPS) return;
    }
  }

  /** Do a workgroup's invocations agree on every step? One that left early would write nothing. */
  private isReachedByAll(guard: Guard): boolean {
    const conditions: Value[] = [];
    for (let step: Guard | undefined = guard; step; step = step.parent) {
      if (step.kind === 'unknown') return false;
      const condition = conditionOf(step);
      if (condition) conditions.push(condition.value);
    }
    const isShared = (leaf: Value) => (isOp(leaf, 'id') ? leaf.attribute.of === 'workgroup' : uniformSourceOf(leaf));
    return this.nest.originsOf(conditions)?.leaves.every(isShared) ?? false;
  }
}
