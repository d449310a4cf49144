/** The lane shape of every value of a lowered function, and where its lanes part ways. */
import type { Block, Func, Jump, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { memoryOf } from '../ir/walk.ts';
import type { Shape } from './lane-shape.ts';
import { isUniform, linear, meet, shapeOfPure, trailingZeros, UNIFORM, VARYING } from './lane-shape.ts';
import { isWord } from './ranges.ts';

export interface ShapeQuestion {
  /** The lanes of one vector, or `workgroup` to ask what is the same for a whole workgroup. */
  readonly across: number | 'workgroup';
  readonly parameters: readonly Shape[];
  /** May give an instruction a better shape than it has, or call an `if` uniform, on a guess. */
  readonly guess?: (node: Node, shapes: Shapes) => Shape | undefined;
}

/** More than any known alignment covers. */
const MANY_LANES = Infinity;

export class Shapes {
  /** The `if`s whose lanes may take different arms. */
  readonly dividing = new Set<Region>();
  /** Regions at whose end some lanes may wait for others. */
  readonly splitting = new Set<Region>();
  /** Regions that some lanes may jump out of, to somewhere further, while others go on. */
  readonly leaking = new Set<Region>();
  /** Jumps that cannot branch to their target, because lanes that are waiting on the way must run first. */
  readonly deferred = new Set<Jump>();
  /** During the analysis: may lanes that entered the function be switched off at this point? */
  isPartial = false;

  readonly #question: ShapeQuestion;
  readonly #shapes = new Map<Value, Shape>();
  readonly #open: Region[] = [];
  readonly #leavesLoop = new Set<Jump>();
  #loopDepth = 0;
  #changed = false;

  constructor(func: Func, question: ShapeQuestion) {
    this.#question = question;
    func.parameters.forEach((parameter, index) => this.#shapes.set(parameter, question.parameters[index]));
    this.#visitBlock(func.body);
  }

  readonly of = (value: Value): Shape => {
    if (value.kind === 'constant' && isWord(value.type)) return linear(0, trailingZeros(value.value));
    return this.#shapes.get(value) ?? UNIFORM;
  };

  /** During the analysis. */
  get isInLoop(): boolean {
    return this.#loopDepth > 0;
  }

  #visitBlock(block: Block): void {
    for (const node of block.nodes) {
      if (node.kind === 'region') this.#visitRegion(node);
      else this.#shapes.set(node, this.#question.guess?.(node, this) ?? this.#shapeOf(node));
    }
    if (block.end.form === 'exit') this.#visitExit(block.end);
  }

  #shapeOf(operation: Operation): Shape {
    const { across } = this.#question;
    const { op, operands } = operation;
    if (OPS[op].effect === 'none') return shapeOfPure(operation, this.of, across === 'workgroup' ? MANY_LANES : across);
    const operandsAgree = operands.every((operand) => isUniform(this.of(operand)));
    if (op === 'inAnyLane') return UNIFORM;
    if (op === 'readUniformly') return operandsAgree ? UNIFORM : VARYING;
    const memory = op === 'read' ? memoryOf(operation) : undefined;
    // One vector reads at one moment, but a workgroup's vectors take turns and may write in between.
    if (across === 'workgroup') return memory && !memory.writable && operandsAgree ? UNIFORM : VARYING;
    if (memory) return memory.space !== 'private' && operandsAgree ? UNIFORM : VARYING;
    if (isOp(operation, 'subgroupScan')) return operation.attribute.covers === 'all' ? UNIFORM : VARYING;
    return op === 'subgroupBallot' || (op === 'subgroupShuffle' && isUniform(this.of(operands[1]))) ? UNIFORM : VARYING;
  }

  #visitRegion(region: Region): void {
    if (region.form === 'if' && !isUniform(this.of(region.operands[0])) && !this.#question.guess?.(region, this)) {
      this.dividing.add(region);
      this.#add(this.splitting, region);
    }
    const wasPartial = this.isPartial;
    this.#open.push(region);
    if (region.form === 'loop') this.#visitLoop(region, wasPartial);
    else {
      const divides = this.dividing.has(region);
      for (const body of region.bodies) {
        this.isPartial = wasPartial || divides;
        this.#visitBlock(body);
      }
    }
    this.#open.pop();
    this.isPartial = wasPartial || this.leaking.has(region);
    region.results.forEach((result, index) => this.#shapes.set(result, this.#shapeOfResult(region, index)));
  }

  /** Shapes only ever get worse, and only the outermost loop repeats, so a nest is walked a few times in all. */
  #visitLoop(loop: Region, wasPartial: boolean): void {
    const [body] = loop.bodies;
    const isOutermost = this.#loopDepth++ === 0;
    do {
      if (isOutermost) this.#changed = false;
      this.#widen(loop, loop.operands);
      this.isPartial = wasPartial || this.splitting.has(loop) || this.leaking.has(loop);
      this.#visitBlock(body);
      if (body.end.form === 'continue' && this.#widen(loop, body.end.operands)) this.#changed = true;
    } while (isOutermost && this.#changed);
    this.#loopDepth--;
  }

  #widen(loop: Region, values: readonly Value[]): boolean {
    let widened = false;
    loop.parameters.forEach((parameter, index) => {
      const old = this.#shapes.get(parameter);
      const incoming = this.of(values[index]);
      const shape = meet(old ?? incoming, incoming);
      widened ||= shape !== old;
      this.#shapes.set(parameter, shape);
    });
    return widened;
  }

  #visitExit(exit: Jump): void {
    const start = this.#open.lastIndexOf(exit.target as Region);
    const [target, ...crossed] = this.#open.slice(start);
    if (target.form === 'loop' || crossed.some((region) => region.form === 'loop')) this.#leavesLoop.add(exit);
    if (!crossed.some((region) => this.splitting.has(region))) return;
    this.deferred.add(exit);
    this.#add(this.splitting, target);
    for (const region of crossed) this.#add(this.leaking, region);
  }

  #shapeOfResult(region: Region, index: number): Shape {
    const { exits } = region;
    // Lanes that arrive by different exits, or in different iterations, bring unrelated values.
    if (this.splitting.has(region) && (exits.length > 1 || this.#leavesLoop.has(exits[0]))) return VARYING;
    const shapes = exits.map((exit) => this.of(exit.operands[index]));
    return shapes.reduce(meet, shapes[0] ?? UNIFORM);
  }

  #add(regions: Set<Region>, region: Region): void {
    this.#changed ||= !regions.has(region);
    regions.add(region);
  }
}
