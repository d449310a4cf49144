/**
 * Decides which values are printed inside the expression that uses them, and which get a statement of their own.
 *
 * A value is folded if it has one use, in its own block, and nothing between the two could tell that it has moved.
 * So no expression holds a write beside a read or another write, and the order of its operands cannot matter.
 */
import type { Block, Node, Operation, Region, Value } from '../../ir/nodes.ts';
import { bool, scalarOf, voidType } from '../../ir/types.ts';
import type { Dialect } from './dialect.ts';
import { CONVERGES, EVERYTHING, READS_LOCAL, READS_SHARED, WRITES, WRITES_LOCAL, WRITES_SHARED } from './effects.ts';
import type { Idioms } from './idioms.ts';

/** Keeps the recursion of printing shallow, and that of the compiler that reads the output. */
const DEEPEST_EXPRESSION = 24;

/** An instruction with all that is folded into it. */
interface Tree {
  readonly node: Node;
  readonly block: Block;
  readonly time: number;
  readonly effects: number;
  readonly depth: number;
}

/** Few targets have variables for pointers and handles, so these are spelt out at each use. An input has a name. */
function isSpeltOut({ op, type }: Operation): boolean {
  return op === 'input' || type.kind === 'handle' || (type.kind === 'pointer' && op !== 'variable');
}

/** A target may print these with an operator that skips an operand. */
function maySkipOperands({ op, type }: Operation): boolean {
  return op === 'select' || ((op === 'and' || op === 'or') && scalarOf(type) === bool);
}

export class Folding {
  /** What needs no statement: it is printed where it is used, if anywhere. */
  readonly folded = new Set<Node>();
  readonly #idioms: Idioms;
  readonly #dialect: Dialect;
  readonly #uses = new Map<Value, number>();
  readonly #trees = new Map<Value, Tree>();
  readonly #pinned = new Set<Value>();
  #time = 0;
  readonly #last = { localWrite: 0, sharedWrite: 0, sharedAccess: 0 };

  constructor(body: Block, idioms: Idioms, dialect: Dialect) {
    this.#idioms = idioms;
    this.#dialect = dialect;
    this.#countUses(body);
    this.#foldBlock(body, body);
  }

  isUsed(value: Value): boolean {
    return this.#uses.has(value);
  }

  /** Whether an `if` is an expression with `&&` or `||`. */
  isLogic(region: Region): boolean {
    return this.#trees.has(region.results[0]);
  }

  /** Backwards, so that what only dead code uses is dead too. */
  #countUses(block: Block): void {
    const use = (values: readonly Value[]) => {
      for (const value of values) this.#uses.set(value, (this.#uses.get(value) ?? 0) + 1);
    };
    use(block.end.operands);
    for (const node of block.nodes.toReversed()) {
      if (node.kind === 'region') {
        const arm = this.#idioms.logic.get(node)?.arm;
        for (const body of arm ? [arm] : node.bodies) this.#countUses(body);
        use(node.operands);
      } else if (this.#isNeeded(node)) use(this.#idioms.operandsOf(node));
      else this.folded.add(node);
    }
  }

  #isNeeded(operation: Operation): boolean {
    if (this.isUsed(operation) || (operation.name !== undefined && !isSpeltOut(operation))) return true;
    return operation.type === voidType || (this.#dialect.effects.of(operation) & WRITES) !== 0;
  }

  /** `block` is the one that the nodes are printed in. Gives the tree of the value that they end with, if it is folded. */
  #foldBlock({ nodes, end }: Block, block: Block): Tree | undefined {
    for (const node of nodes) {
      if (node.kind === 'region') this.#foldRegion(node, block);
      else if (!this.folded.has(node)) this.#foldOperation(node, block);
    }
    return end.operands.map((operand) => this.#take(operand, block))[0];
  }

  #foldOperation(operation: Operation, block: Block): void {
    const form = this.#dialect.formOf(operation);
    const own = this.#dialect.effects.of(operation);
    const barred = maySkipOperands(operation) ? WRITES | CONVERGES : 0;
    let [effects, depth] = [own, 1];
    for (const operand of this.#idioms.operandsOf(operation)) {
      const tree = form === 'expression' || form === 'alone' ? this.#take(operand, block, barred) : this.#pin(operand);
      effects |= tree?.effects ?? 0;
      depth = Math.max(depth, (tree?.depth ?? 0) + 1);
    }
    const time = this.#pass(own);
    if (isSpeltOut(operation)) this.folded.add(operation);
    else if (operation.name !== undefined || operation.op === 'variable' || form === 'alone' || form === 'statements')
      return;
    this.#trees.set(operation, { node: operation, block, time, effects, depth });
  }

  #foldRegion(region: Region, block: Block): void {
    const logic = this.#idioms.logic.get(region);
    if (logic) return this.#foldLogic(region, logic.arm, block);
    for (const operand of region.operands) this.#take(operand, block);
    for (const body of region.bodies) this.#foldBlock(body, region.precedesContinuing ? block : body);
    this.#pass(EVERYTHING);
  }

  #foldLogic(region: Region, arm: Block, block: Block): void {
    const left = this.#take(region.operands[0], block);
    const right = this.#foldBlock(arm, arm);
    if (!arm.nodes.every((node) => this.folded.has(node)) || !this.#dialect.canBeRightSide(arm)) {
      this.#pass(EVERYTHING);
      return;
    }
    const effects = (left?.effects ?? 0) | (right?.effects ?? 0);
    const depth = Math.max(left?.depth ?? 0, right?.depth ?? 0) + 1;
    const [result] = region.results;
    this.#trees.set(result, { node: region, block, time: this.#pass(0), effects, depth });
  }

  /** Moves on past an instruction with these effects, and gives its time. */
  #pass(effects: number): number {
    const time = ++this.#time;
    if (effects & WRITES_LOCAL) this.#last.localWrite = time;
    if (effects & WRITES_SHARED) this.#last.sharedWrite = time;
    if (effects & (READS_SHARED | WRITES_SHARED)) this.#last.sharedAccess = time;
    return time;
  }

  #canWait({ effects, time }: Tree): boolean {
    const { localWrite, sharedWrite, sharedAccess } = this.#last;
    if (effects & READS_LOCAL && localWrite > time) return false;
    return effects & WRITES_SHARED ? sharedAccess <= time : !(effects & READS_SHARED) || sharedWrite <= time;
  }

  /** Folds an operand into the current instruction if it can, and then gives its tree. */
  #take(value: Value, block: Block, barred = 0): Tree | undefined {
    const tree = this.#trees.get(value);
    if (!tree) return undefined;
    const isNamed = value.kind === 'parameter' && value.name !== undefined;
    const isAlone = tree.block === block && this.#uses.get(value) === 1 && !isNamed;
    if (!isAlone || tree.depth >= DEEPEST_EXPRESSION || tree.effects & barred || !this.#canWait(tree))
      return this.#pin(value);
    this.folded.add(tree.node);
    return tree;
  }

  /** Makes a value safe to print anywhere, any number of times: it gets a name, or its indices do. */
  #pin(value: Value): undefined {
    const node = this.#trees.get(value)?.node;
    if (!node || this.#pinned.has(value)) return;
    this.#pinned.add(value);
    if (node.kind === 'operation' && isSpeltOut(node)) for (const operand of node.operands) this.#pin(operand);
    else this.folded.delete(node);
  }
}
