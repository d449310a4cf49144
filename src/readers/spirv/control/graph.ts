/** The reachable part of a function's graph, in the form that the structuriser's steps share. */
import type { ErrorCode } from '../../../base/diagnostics.ts';
import { checkLimit } from '../../../base/limits.ts';
import { append } from '../../../base/lists.ts';
import type { Span } from '../../../base/source.ts';
import type { Bits } from '../../../ir/bits.ts';
import type { Parameter, Value } from '../../../ir/nodes.ts';
import { Block } from '../../../ir/nodes.ts';
import type { BasicBlock, Terminator } from './flow.ts';

export type Fail = (message: string, vertex: Vertex, span?: Span, code?: ErrorCode) => never;

/** Every pass recurses on the nesting of regions. */
export function checkNesting(depth: number, vertex: Vertex, fail: Fail): void {
  checkLimit('depth of nested SPIR-V control flow', depth, {
    fail: (message, code) => fail(message, vertex, undefined, code),
  });
}

export interface Edge {
  readonly source: Vertex;
  /** Where the author's branch goes. */
  readonly destination: Vertex;
  /** The destination, or the dispatcher before it. */
  target: Vertex;
  /** The values that phis take on the way. */
  readonly assignments: Map<Parameter, Value>;
  /** Out of a switch: the selector's values that lead here. */
  readonly cases: Bits[];
}

export class Vertex {
  /** A dispatcher has the block of one of its entries, for messages. */
  readonly block: BasicBlock;
  readonly isDispatcher: boolean;
  /** No two have the same destination. A condition's true edge is first, and a default last. */
  readonly edges: Edge[] = [];
  incoming: Edge[] = [];
  readonly code = new Block();
  phis: Parameter[] = [];
  /** The condition, the selector or the function's result. */
  operand: Value | undefined;
  /** Its position in an order in which only the edges that repeat a loop go back, and each loop is all in one piece. */
  index = -1;
  /** For a loop's header: the position after the loop's last vertex. */
  loopEnd: number | undefined;

  constructor(block: BasicBlock, isDispatcher = false) {
    this.block = block;
    this.isDispatcher = isDispatcher;
  }

  /** Is this the header of a loop that the other vertex can repeat? */
  loopHolds({ index }: Vertex): boolean {
    return this.loopEnd !== undefined && this.index <= index && index < this.loopEnd;
  }

  /** Is it one of several entries of a loop? */
  get isDispatched(): boolean {
    return this.incoming.at(0)?.source.isDispatcher ?? false;
  }

  /** Without those that repeat its loop. */
  get predecessors(): Vertex[] {
    return this.incoming.map(({ source }) => source).filter(({ index }) => index < this.index);
  }

  connect(target: Vertex, cases: Bits[]): void {
    const edge = { source: this, destination: target, target, assignments: new Map<Parameter, Value>(), cases };
    this.edges.push(edge);
    target.incoming.push(edge);
  }
}

/** The entry comes first. */
export function reachableGraph(blocks: readonly BasicBlock[], fail: Fail): Vertex[] {
  const byLabel = new Map<number, Vertex>();
  for (const block of blocks) {
    const vertex = new Vertex(block);
    if (byLabel.has(block.label)) fail(`two blocks have the label %${block.label}`, vertex);
    byLabel.set(block.label, vertex);
  }
  const [entry] = byLabel.values();
  const reached = [entry];
  for (const vertex of reached) {
    for (const [label, cases] of successorsOf(vertex, fail)) {
      const target = byLabel.get(label) ?? fail(`%${label} is not a block of this function`, vertex);
      if (target === entry) fail("a branch may not go to its function's first block", vertex);
      if (target.incoming.length === 0) reached.push(target);
      vertex.connect(target, cases);
    }
  }
  return reached;
}

function successorsOf(vertex: Vertex, fail: Fail): Map<number, Bits[]> {
  const { terminator } = vertex.block;
  if (terminator.kind !== 'switch') return new Map(labelsOf(terminator).map((label) => [label, []]));
  const successors = new Map<number, Bits[]>();
  const seen = new Set<Bits>();
  for (const { value, target } of terminator.cases) {
    if (seen.has(value)) fail(`the switch has two cases for ${value}`, vertex);
    seen.add(value);
    append(successors, target, value);
  }
  successors.delete(terminator.otherwise);
  return successors.set(terminator.otherwise, []);
}

function labelsOf(terminator: Exclude<Terminator, { kind: 'switch' }>): number[] {
  if (terminator.kind === 'conditional') return [terminator.ifTrue, terminator.ifFalse];
  return terminator.kind === 'branch' ? [terminator.target] : [];
}
