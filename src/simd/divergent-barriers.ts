/**
 * Barriers under conditions that are not known to be the same for the whole workgroup.
 *
 * The workgroup goes through every arm that holds a barrier, and round every such loop while any invocation is left in
 * it. Each invocation keeps a state: running, or the point where it will run again. The code between barriers is
 * skipped by those that wait. So a barrier holds among the invocations that reach it, and nothing can hang.
 */
import { receiversOf } from '../analysis/definitions.ts';
import type { Builder } from '../ir/builder.ts';
import type { Block, Func, Jump, Node, Parameter, Region, Value } from '../ir/nodes.ts';
import { typesOf } from '../ir/nodes.ts';
import { bool, u32 } from '../ir/types.ts';
import { constant, Memory, TRUE } from '../ir/values.ts';
import { memoryOf } from '../ir/walk.ts';
import { rebuildPlainly } from '../passes/rebuild.ts';
import { PlainReadCopier, restoreScalar, saveScalar } from './across-barriers.ts';

const RUNNING = 0;

export function trackWaitingInvocations(func: Func, reachesBarrier: (node: Node) => boolean): void {
  rebuildPlainly(func, (builder) => new Tracker(builder, reachesBarrier, func.body));
}

class Tracker extends PlainReadCopier {
  readonly #reachesBarrier: (node: Node) => boolean;
  readonly #root: Block;
  readonly #state = new Memory('private', 'where the invocation waits', 4);
  readonly #slots = new Map<Parameter, Memory>();
  /** The state of an invocation that waits for a region's end. One more is that of waiting for its else arm. */
  readonly #codes = new Map<Region | undefined, number>();
  #leaveStretch: (() => void) | undefined;

  constructor(builder: Builder, reachesBarrier: (node: Node) => boolean, root: Block) {
    super(builder);
    this.#reachesBarrier = reachesBarrier;
    this.#root = root;
  }

  override copyBlock(block: Block): void {
    if (block !== this.#root) return super.copyBlock(block);
    const start = block.nodes.findIndex(
      (node) => node.kind === 'region' || node.op !== 'declare' || memoryOf(node)?.space !== 'workgroup',
    );
    this.copyNodes(block.nodes.slice(0, start));
    this.builder.perform('declare', [this.#state], true);
    this.#track({ nodes: block.nodes.slice(start), end: block.end });
    this.builder.return();
  }

  #track({ nodes, end }: Block): void {
    let stretch: Node[] = [];
    for (const node of nodes) {
      if (!this.#reachesBarrier(node)) {
        stretch.push(node);
        continue;
      }
      this.#copyStretch(stretch, undefined);
      stretch = [];
      if (node.kind === 'region') this.#trackRegion(node);
      else this.#barrier();
    }
    this.#copyStretch(stretch, end.target ? end : undefined);
  }

  /** Code without barriers, for the invocations that run. The others get zeros for its values, and never use them. */
  #copyStretch(nodes: readonly Node[], end: Jump | undefined): void {
    const { builder } = this;
    const defined = nodes.flatMap((node): Value[] =>
      node.kind === 'region' ? node.results : node.type.kind === 'scalar' ? [node] : [],
    );
    const zeros = () => defined.map(({ type }) => builder.operand(type, 0));
    const fill = (stretch: Region) => {
      this.#leaveStretch = () => builder.exit(stretch, zeros());
      this.copyNodes(nodes);
      if (builder.reachable && end) this.copyJump(end);
      return this.valuesOf(defined);
    };
    this.bind(defined, builder.if(this.#is(RUNNING), typesOf(defined), fill, zeros));
  }

  #trackRegion(region: Region): void {
    const { builder } = this;
    const code = 2 * this.#codes.size + 1;
    this.#codes.set(region, code);
    for (const value of [...region.parameters, ...region.results]) {
      this.#slots.set(value, new Memory('private', 'a value that waits', 4));
      this.#save(value, builder.operand(value.type, 0));
    }
    const [first, second] = region.bodies;
    if (region.form === 'block') this.#track(first);
    else if (region.form === 'if') {
      this.#change(builder.and(this.#is(RUNNING), builder.not(this.value(region.operands[0]))), code + 1);
      this.#track(first);
      this.#change(this.#is(code + 1), RUNNING);
      this.#track(second);
    } else {
      region.parameters.forEach((parameter, index) => this.#save(parameter, this.value(region.operands[index])));
      builder.loop([], [], (loop) => {
        builder.perform('poll', []);
        builder.exitIf(builder.not(this.#isAnyRunning()), loop);
        this.#restore(region.parameters);
        this.#track(first);
      });
    }
    this.#change(this.#is(code), RUNNING);
    this.#restore(region.results);
  }

  protected override copyJump(jump: Jump): void {
    const code = this.#codes.get(jump.target);
    if (!jump.target || code === undefined) return super.copyJump(jump);
    receiversOf(jump).forEach((receiver, index) => this.#save(receiver, this.value(jump.operands[index])));
    if (jump.form === 'exit') this.builder.write(this.#state, 0, constant(u32, code));
    this.#leaveStretch?.();
  }

  #isAnyRunning(): Value {
    const { builder } = this;
    const vote = new Memory('workgroup', 'whether any invocation runs', 4);
    builder.write(vote, 0, constant(u32, 0));
    this.#barrier();
    builder.if(this.#is(RUNNING), [], () => builder.write(vote, 0, constant(u32, 1)));
    this.#barrier();
    const result = builder.emit('readUniformly', u32, [vote, constant(u32, 0), TRUE]);
    this.#barrier();
    return builder.convert(result, bool);
  }

  #barrier(): void {
    this.builder.perform('barrier', [], 'workgroup');
  }

  #is(state: number): Value {
    return this.builder.compare('eq', this.builder.read(u32, this.#state, 0), state);
  }

  #change(condition: Value, state: number): void {
    this.builder.write(this.#state, 0, constant(u32, state), condition);
  }

  #save(receiver: Parameter, value: Value): void {
    saveScalar(this.builder, this.#slots.get(receiver) as Memory, value);
  }

  #restore(receivers: readonly Parameter[]): void {
    this.bind(
      receivers,
      receivers.map((receiver) => restoreScalar(this.builder, this.#slots.get(receiver) as Memory, receiver)),
    );
  }
}
