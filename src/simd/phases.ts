/**
 * Cuts a kernel at its barriers. Each piece becomes a phase: a function that every invocation of the workgroup runs
 * before any runs the next. What is left is the schedule: uniform code that calls the phases.
 */
import { receiversOf, valuesDefinedBy } from '../analysis/definitions.ts';
import type { Shape } from '../analysis/lane-shape.ts';
import { UNIFORM } from '../analysis/lane-shape.ts';
import type { Fill } from '../ir/builder.ts';
import { Builder } from '../ir/builder.ts';
import type { Block, Node, Region, Value } from '../ir/nodes.ts';
import { Func, isOp, Parameter, typesOf } from '../ir/nodes.ts';
import { OPS } from '../ir/ops/index.ts';
import { u32 } from '../ir/types.ts';
import type { Memory } from '../ir/values.ts';
import { someNode } from '../ir/walk.ts';
import { removeDeadCode } from '../passes/dead-code.ts';
import { SimplifyingBuilder } from '../passes/simplifying-builder.ts';
import { PlainReadCopier, restoreScalar, saveScalar } from './across-barriers.ts';
import type { Stretch } from './phase-plan.ts';
import { PhasePlan } from './phase-plan.ts';
import type { WorkgroupControl } from './workgroup-control.ts';
import { makeWorkgroupControl } from './workgroup-control.ts';

/** Its first parameter is the invocation's position. The others are uniform, and have these shapes. */
export interface Phase {
  readonly func: Func;
  readonly uniforms: readonly Shape[];
  /** The same work with its loops not unrolled, for code that seldom runs. */
  readonly compact?: Func | undefined;
}

export interface Schedule {
  /** Has the parameters of the kernel but the position, which it passes to a phase as 0. */
  readonly func: Func;
  readonly phases: ReadonlyMap<Func, Phase>;
}

export function splitIntoPhases(kernel: Func): Schedule {
  const func = new Func(kernel.name, kernel.parameters.slice(1), []);
  const builder = new Builder(func.body);
  if (!someNode(kernel.body, (node) => isOp(node, 'barrier'))) {
    const isShared = (node: Node) => isOp(node, 'declare') && (node.operands[0] as Memory).space === 'workgroup';
    func.body.nodes = kernel.body.nodes.filter(isShared);
    kernel.body.nodes = kernel.body.nodes.filter((node) => !isShared(node));
    builder.call(kernel, [builder.operand(u32, 0), ...func.parameters]);
    builder.return();
    return { func, phases: new Map([[kernel, { func: kernel, uniforms: func.parameters.map(() => UNIFORM) }]]) };
  }
  const control = makeWorkgroupControl(kernel);
  const scheduler = new Scheduler(builder, kernel, control);
  scheduler.copyBlock(kernel.body);
  return { func, phases: scheduler.phases };
}

class Scheduler extends PlainReadCopier {
  readonly phases = new Map<Func, Phase>();
  readonly #kernel: Func;
  readonly #control: WorkgroupControl;
  readonly #plan: PhasePlan;

  constructor(builder: Builder, kernel: Func, control: WorkgroupControl) {
    super(builder);
    this.#kernel = kernel;
    this.#control = control;
    this.#plan = new PhasePlan(kernel, control);
  }

  override copyBlock(block: Block): void {
    for (const stretch of this.#plan.stretches.get(block) ?? []) {
      const { scheduled, next } = stretch;
      for (const operation of scheduled) this.values.set(operation, this.copyOperation(operation));
      this.#callPhase(stretch);
      if (next.kind === 'region') this.bind(this.#uniformOf(next.results), this.copyRegion(next));
      if (next.kind === 'jump') this.jump(next, this.#handedUniformly(receiversOf(next), next.operands));
      if (!this.builder.reachable) return;
    }
  }

  protected override copyRegion(region: Region): Value[] {
    const types = typesOf(this.#uniformOf(region.results));
    const [first, second] = region.bodies.map((body): Fill => (copy) => {
      this.targets.set(region, copy);
      this.bind(this.#uniformOf(region.parameters), copy.parameters);
      this.copyBlock(body);
    });
    if (region.form === 'block') return this.builder.block(types, first);
    if (region.form === 'if') return this.builder.if(this.value(region.operands[0]), types, first, second);
    return this.builder.loop(this.#handedUniformly(region.parameters, region.operands), types, first);
  }

  #uniformOf(values: readonly Value[]): Value[] {
    return values.filter((value) => this.#plan.isUniform(value));
  }

  #handedUniformly(receivers: readonly Value[], values: readonly Value[]): Value[] {
    return this.valuesOf(values.filter((_, index) => this.#plan.isUniform(receivers[index])));
  }

  #callPhase(stretch: Stretch): void {
    const { builder } = this;
    const func = new Func(`${this.#kernel.name}.${stretch.index}`, [this.#kernel.parameters[0]], []);
    const writer = new PhaseWriter(func, this.#plan);
    const kept = writer.write(stretch);
    removeDeadCode(func);
    if (someNode(func.body, (node) => node.kind === 'region' || OPS[node.op].effect === 'write')) {
      const captured = [...writer.captured.keys()];
      this.phases.set(func, { func, uniforms: captured.map(this.#control.shapes.of) });
      builder.call(func, [builder.operand(u32, 0), ...this.valuesOf(captured)]);
    }
    for (const value of this.#uniformOf(kept)) {
      this.values.set(value, restoreScalar(builder, this.#plan.slots.get(value) as Memory, value));
    }
  }
}

/** Copies one stretch, and fetches whatever it uses from before it. */
class PhaseWriter extends PlainReadCopier {
  readonly captured = new Map<Value, Parameter>();
  readonly #func: Func;
  readonly #plan: PhasePlan;

  constructor(func: Func, plan: PhasePlan) {
    super(new SimplifyingBuilder(func.body));
    this.#func = func;
    this.#plan = plan;
    this.values.set(func.parameters[0], func.parameters[0]);
  }

  /** Gives the stretch's own values that it keeps for later. */
  write({ nodes, handed }: Stretch): Value[] {
    const { builder } = this;
    const { slots } = this.#plan;
    const kept = nodes.flatMap(valuesDefinedBy).filter((value) => slots.has(value));
    this.copyNodes(nodes);
    if (!builder.reachable) return kept;
    // All are fetched before any is saved, because a slot may be both a source and a destination.
    const saved = [...kept.map((value) => ({ receiver: value, value })), ...handed];
    const values = this.valuesOf(saved.map(({ value }) => value));
    saved.forEach(({ receiver }, index) => saveScalar(builder, slots.get(receiver) as Memory, values[index]));
    builder.return();
    return kept;
  }

  override value(old: Value): Value {
    const own = this.values.get(old);
    if (own || (old.kind !== 'operation' && old.kind !== 'parameter')) return own ?? old;
    if (this.#plan.isUniform(old)) return this.#capture(old);
    if (old.kind === 'operation' && this.#plan.recomputed.has(old)) return this.copyOperation(old);
    return restoreScalar(this.builder, this.#plan.slots.get(old) as Memory, old);
  }

  #capture(value: Value): Parameter {
    let parameter = this.captured.get(value);
    if (!parameter) {
      this.captured.set(value, (parameter = new Parameter(value.type)));
      this.#func.parameters.push(parameter);
    }
    return parameter;
  }
}
