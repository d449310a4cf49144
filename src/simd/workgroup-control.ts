/** Makes the control flow around barriers the same for a whole workgroup, so that it can run once and outside the lanes. */
import { isUniform, UNIFORM, VARYING } from '../analysis/lane-shape.ts';
import { Shapes } from '../analysis/shapes.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Block, Func, Node, Region, Value } from '../ir/nodes.ts';
import { isOp, typesOf } from '../ir/nodes.ts';
import { jumpsOutOf, someNode } from '../ir/walk.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { rebuild, rebuildPlainly } from '../passes/rebuild.ts';
import { trackWaitingInvocations } from './divergent-barriers.ts';

export interface WorkgroupControl {
  /** What is the same for the whole workgroup. */
  readonly shapes: Shapes;
  /** The regions that the workgroup goes through as one. */
  readonly regions: ReadonlySet<Region>;
}

export function makeWorkgroupControl(func: Func): WorkgroupControl {
  rebuildPlainly(func, (builder) => new TailWrapper(builder));
  const before = analyse(func);
  if ([...before.regions].some((region) => before.shapes.splitting.has(region) || before.shapes.leaking.has(region))) {
    trackWaitingInvocations(func, reachesBarrier);
  } else if ([...before.regions].some((region) => offsetInductions(region, before.shapes).length > 0)) {
    rebuild(func, (builder) => new InductionSplitter(builder, before));
    removeDeadCode(func);
    rebuildPlainly(func, (builder) => new TailWrapper(builder));
  } else return before;
  return analyse(func);
}

function analyse(func: Func): WorkgroupControl {
  const shapes = new Shapes(func, { across: 'workgroup', parameters: [VARYING, UNIFORM, UNIFORM, UNIFORM] });
  const regions = new Set<Region>();
  const visit = (block: Block) => {
    for (const node of block.nodes) {
      if (node.kind !== 'region' || (!reachesBarrier(node) && jumpsOutOf([node]).length === 0)) continue;
      regions.add(node);
      node.bodies.forEach(visit);
    }
  };
  visit(func.body);
  return { shapes, regions };
}

function reachesBarrier(node: Node): boolean {
  if (node.kind === 'operation') return node.op === 'barrier';
  return node.bodies.some((body) => someNode(body, (inner) => isOp(inner, 'barrier')));
}

/**
 * After a region's last barrier, invocations may leave it one by one, as in `barrier; if (id > 0) return; ...`.
 * Giving that tail a block of its own keeps those jumps inside one phase.
 */
class TailWrapper extends Copier {
  override copyBlock(block: Block): void {
    const { nodes, end } = block;
    const start = end.form === 'exit' ? nodes.findLastIndex(reachesBarrier) + 1 : 0;
    const jumps = start > 0 ? jumpsOutOf(nodes.slice(start)) : [];
    const { target } = end;
    if (!target || jumps.length === 0 || jumps.some((jump) => jump.target !== target)) return super.copyBlock(block);
    this.copyNodes(nodes.slice(0, start));
    if (!this.builder.reachable) return;
    const outer = this.targets.get(target) ?? target;
    const results = this.builder.block(typesOf(target.results), (tail) => {
      this.targets.set(target, tail);
      super.copyBlock({ nodes: nodes.slice(start), end });
    });
    this.targets.set(target, outer);
    if (this.builder.reachable) this.builder.exit(outer, results);
  }
}

/** The parameters of a loop that differ by invocation at the start, and then all take the same steps. */
function offsetInductions(loop: Region, shapes: Shapes): number[] {
  const { end } = loop.bodies[0];
  if (loop.form !== 'loop' || end.form !== 'continue') return [];
  return loop.parameters.flatMap((parameter, index) => {
    const next = end.operands[index];
    if (isUniform(shapes.of(parameter)) || !isOp(next, 'add') || parameter.type.kind !== 'scalar') return [];
    const steps =
      parameter.type.family !== 'float' && next.operands[0] === parameter && isUniform(shapes.of(next.operands[1]));
    return steps ? [index] : [];
  });
}

/** Carries only the distance that such a parameter has come. That needs no spill, and the start keeps its shape. */
class InductionSplitter extends Copier {
  readonly #control: WorkgroupControl;

  constructor(builder: Builder, control: WorkgroupControl) {
    super(builder);
    this.#control = control;
  }

  protected override copyRegion(region: Region): Value[] {
    const { builder } = this;
    const split = this.#control.regions.has(region) ? offsetInductions(region, this.#control.shapes) : [];
    if (split.length === 0) return super.copyRegion(region);
    const starts = this.valuesOf(region.operands);
    const initial = starts.map((start, index) => (split.includes(index) ? builder.operand(start.type, 0) : start));
    return builder.loop(initial, typesOf(region.results), (loop) => {
      const [{ nodes, end }] = region.bodies;
      this.targets.set(region, loop);
      const current = loop.parameters.map((value, index) =>
        split.includes(index) ? builder.add(starts[index], value) : value,
      );
      this.bind(region.parameters, current);
      this.copyNodes(nodes);
      if (!builder.reachable) return undefined;
      return end.operands.map((next, index) =>
        split.includes(index) && isOp(next, 'add')
          ? builder.add(loop.parameters[index], this.value(next.operands[1]))
          : this.value(next),
      );
    });
  }
}
