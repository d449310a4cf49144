import { isDecidable } from '../analysis/lane-shape.ts';
import type { Shapes } from '../analysis/shapes.ts';
import type { Builder } from '../ir/builder.ts';
import { Copier } from '../ir/copier.ts';
import type { Func, Node, Region, Value } from '../ir/nodes.ts';
import { typesOf } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { bool } from '../ir/types.ts';
import { countNodes, loopsOf, someNode } from '../ir/walk.ts';
import { rebuild } from '../passes/rebuild.ts';
import { isSubgroupOp } from './subgroups.ts';

/** The loop's code is there twice afterwards. */
const LARGEST_LOOP = 300;

/**
 * In `for (i = id; i < n; i += stride)`, all lanes run until the very end. So a copy of such a loop goes first, which
 * runs without a mask for as long as a scalar test shows that every lane stays. The original does what is left.
 */
export function peelWholeVectors(func: Func, shapes: Shapes): void {
  const tests = new Map<Region, number>();
  for (const loop of loopsOf(func.body)) {
    const test = findLeadingTest(loop, shapes);
    const [body] = loop.bodies;
    if (test === undefined || countNodes(body) > LARGEST_LOOP) continue;
    if (!someNode(body, (node) => (node.kind === 'region' ? tests.has(node) : isSubgroupOp(node.op))))
      tests.set(loop, test);
  }
  if (tests.size > 0) rebuild(func, (builder) => new Peeler(builder, tests));
}

/** The place of the loop's only exit, if that is a decidable test that comes before any effect. */
function findLeadingTest(loop: Region, shapes: Shapes): number | undefined {
  const [{ nodes, end }] = loop.bodies;
  const index = nodes.findIndex((node) => node.kind === 'region' || OPS[node.op].effect === 'write');
  const test = nodes[index] as Node | undefined;
  if (end.form !== 'continue' || loop.exits.length !== 1 || shapes.leaking.has(loop) || test?.kind !== 'region')
    return undefined;
  const isExit = shapes.dividing.has(test) && test.bodies[0].end === loop.exits[0] && test.bodies[1].nodes.length === 0;
  return isExit &&
    test.bodies[1].end.target === test &&
    test.results.length === 0 &&
    isDecidable(shapes.of(test.operands[0]))
    ? index
    : undefined;
}

class Peeler extends Copier {
  readonly #tests: ReadonlyMap<Region, number>;

  constructor(builder: Builder, tests: ReadonlyMap<Region, number>) {
    super(builder);
    this.#tests = tests;
  }

  protected override copyRegion(region: Region): Value[] {
    const { builder } = this;
    const test = this.#tests.get(region);
    if (test === undefined) return super.copyRegion(region);
    const [body] = region.bodies;
    const reached = builder.loop(this.valuesOf(region.operands), typesOf(region.parameters), (whole) => {
      this.bind(region.parameters, whole.parameters);
      this.copyNodes(body.nodes.slice(0, test));
      const allStay = builder.emit('inEveryLane', bool, [builder.not(this.value(body.nodes[test].operands[0]))]);
      builder.exitIf(builder.not(allStay), whole, whole.parameters);
      this.copyNodes(body.nodes.slice(test + 1));
      return this.valuesOf(body.end.operands);
    });
    return builder.loop(reached, typesOf(region.results), (rest) => this.copyBody(region, body, rest));
  }
}
