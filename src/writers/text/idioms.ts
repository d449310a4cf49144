/** Finds what the author wrote as one thing and the IR holds as several instructions. */
import type { Block, Operation, Region, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { bool } from '../../ir/types.ts';
import { countUses } from '../../ir/walk.ts';
import type { Dialect } from './dialect.ts';
import { WRITES } from './effects.ts';

/** A scalar, or some components of a vector. */
export interface Piece {
  readonly value: Value;
  readonly components?: number[];
}

/** An `if` that gives `condition && right` or `condition || right`, with the condition negated or not. */
export interface Logic {
  readonly operator: '&&' | '||';
  readonly isNegated: boolean;
  /** The arm that computes the right side. */
  readonly arm: Block;
}

function knownWithin(given: Value, condition: Value, holds: boolean): boolean | undefined {
  if (given.kind === 'constant') return given.value !== 0;
  if (given === condition) return holds;
  return isOp(condition, 'not') && condition.operands[0] === given ? !holds : undefined;
}

function logicOf(region: Region): Logic | undefined {
  const { form, results, bodies, operands } = region;
  if (form !== 'if' || results.length !== 1 || results[0].type !== bool) return undefined;
  if (bodies.some(({ end }) => end.target !== region)) return undefined;
  for (const [index, { nodes, end }] of bodies.entries()) {
    const holds = index === 0;
    const result = nodes.length === 0 ? knownWithin(end.operands[0], operands[0], holds) : undefined;
    if (result !== undefined)
      return { operator: result ? '||' : '&&', isNegated: result !== holds, arm: bodies[1 - index] };
  }
  return undefined;
}

export class Idioms {
  /** For each store that is `place op= value`: the instruction of that operator. */
  readonly updates = new Map<Operation, Operation>();
  /** For each `construct` of a vector, as in `vec4(v.xyz, 1.0)`. */
  readonly pieces = new Map<Operation, Piece[]>();
  readonly logic = new Map<Region, Logic>();
  readonly #dialect: Dialect;
  readonly #uses: Map<Value, number>;

  constructor(body: Block, dialect: Dialect) {
    this.#dialect = dialect;
    this.#uses = countUses(body);
    this.#search(body);
  }

  /** Those that are printed. */
  operandsOf(operation: Operation): readonly Value[] {
    const update = this.updates.get(operation);
    if (update) return [operation.operands[0], update.operands[1]];
    return this.pieces.get(operation)?.map(({ value }) => value) ?? operation.operands;
  }

  #search(block: Block): void {
    const sinceWrite = new Set<Value>();
    for (const node of block.nodes) {
      if (node.kind === 'region') {
        const logic = logicOf(node);
        if (logic) this.logic.set(node, logic);
        for (const body of node.bodies) this.#search(body);
      } else if (node.op === 'store') this.#findUpdate(node, sinceWrite);
      else if (node.op === 'construct' && this.#dialect.hasSwizzles) this.#findPieces(node);
      if (node.kind === 'region' || this.#dialect.effects.of(node) & WRITES) sinceWrite.clear();
      else if (node.op === 'load') sinceWrite.add(node);
    }
  }

  #isPassing(value: Value): value is Operation {
    return value.kind === 'operation' && value.name === undefined && this.#uses.get(value) === 1;
  }

  #findUpdate(store: Operation, freshLoads: ReadonlySet<Value>): void {
    const [place, value] = store.operands;
    if (!this.#isPassing(value) || value.operands.length !== 2) return;
    const [old] = value.operands;
    if (!this.#isPassing(old) || !freshLoads.has(old) || old.operands[0] !== place) return;
    if (this.#dialect.updateOperator(store, value)) this.updates.set(store, value);
  }

  #findPieces(construct: Operation): void {
    if (construct.type.kind !== 'vector') return;
    const pieces: Piece[] = [];
    for (const part of construct.operands) {
      const [whole, index] = this.#isPassing(part) && part.op === 'extract' ? part.operands : [];
      const last = pieces.at(-1);
      if (whole?.type.kind !== 'vector' || index.kind !== 'constant') pieces.push({ value: part });
      else if (last?.value === whole) last.components?.push(index.value);
      else pieces.push({ value: whole, components: [index.value] });
    }
    this.pieces.set(construct, pieces);
  }
}
