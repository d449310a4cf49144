/** Which calls lowering replaces by the callee's body. */
import { checkLimit } from '../../base/limits.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Block, Func } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import { walk, walkOperations } from '../../ir/walk.ts';

/** A kernel that is at most this large with everything inlined has no real calls. */
const WHOLE_KERNEL_BUDGET = 30_000;
/** In a larger kernel, a function up to this size is still inlined. */
const FUNCTION_BUDGET = 100;
/** Passes recurse on the nesting of regions, and an inlined call is one more region. */
const DEPTH_BUDGET = 150;
/** Each real call takes a frame of the stack, so above this many a function with one caller is inlined up to a size. */
const SHORT_CHAIN = 32;
const CHAIN_BUDGET = 2000;

/** These work only in the entry function. */
const NEEDS_INLINING: readonly OpName[] = [
  'barrier',
  'workgroupUniformLoad',
  'input',
  'interpolate',
  'discard',
  'subgroup',
  'subgroupScan',
];

export interface CallPlan {
  /** The functions that stay real calls. */
  readonly real: ReadonlySet<Func>;
  /** Those that are inlined with no region round them, so that a long chain of them does not nest. */
  readonly spliced: ReadonlySet<Func>;
}

interface Measure {
  size: number;
  depth: number;
  /** Of real calls within each other. */
  callDepth: number;
  needsInlining: boolean;
}

export function planCalls(module: Module, { func: entry, signature }: EntryPoint): CallPlan {
  const plan = { real: new Set<Func>(), spliced: new Set<Func>() };
  const whole = new Measures(plan).ofEntry(module, entry);
  if (whole.size <= WHOLE_KERNEL_BUDGET && whole.depth <= DEPTH_BUDGET) return plan;

  // An OpenCL entry point only calls the kernel proper.
  const kernel = signature && entry.body.nodes.find((node) => isOp(node, 'call'))?.attribute;
  const callCounts = countCalls(module);
  const { size, depth, callDepth } = new Measures(plan).ofEntry(module, entry, (func, measure) => {
    const budget = measure.callDepth > SHORT_CHAIN && callCounts.get(func) === 1 ? CHAIN_BUDGET : FUNCTION_BUDGET;
    const isSmall = measure.size <= budget && measure.depth <= DEPTH_BUDGET;
    if (!measure.needsInlining && !isSmall && func !== kernel) plan.real.add(func);
    else if (returnsOnlyAtEnd(func)) plan.spliced.add(func);
  });
  const subject = `'${entry.name}', with the functions that reach a barrier inlined,`;
  checkLimit('number of instructions after inlining', size, entry.span, subject);
  checkLimit('depth of nesting after inlining', depth, entry.span, subject);
  checkLimit('depth of calls that are not inlined', callDepth, entry.span);
  return plan;
}

/** In instructions, with every call inlined. */
export function inlinedSize(module: Module, entry: Func): number {
  return new Measures({ real: new Set(), spliced: new Set() }).ofEntry(module, entry).size;
}

function countCalls({ functions }: Module): Map<Func, number> {
  const counts = new Map<Func, number>();
  for (const { body } of functions) {
    walkOperations(body, (node) => {
      if (isOp(node, 'call')) counts.set(node.attribute, (counts.get(node.attribute) ?? 0) + 1);
    });
  }
  return counts;
}

function returnsOnlyAtEnd({ body }: Func): boolean {
  let returns = 0;
  walk(body, (node) => {
    if (node.kind === 'jump' && node.form === 'return') returns++;
  });
  return returns === 1 && body.end.form === 'return';
}

class Measures {
  readonly #plan: CallPlan;
  readonly #callees = new Map<Func, Measure>();

  constructor(plan: CallPlan) {
    this.#plan = plan;
  }

  /** `decide` may put each function in the plan, before its callers are measured. */
  ofEntry(module: Module, entry: Func, decide?: (func: Func, measure: Measure) => void): Measure {
    for (const func of module.functions) {
      if (func === entry) break;
      const measure = this.#of(func);
      this.#callees.set(func, measure);
      decide?.(func, measure);
    }
    return this.#of(entry);
  }

  #of(func: Func): Measure {
    const measure = { size: 0, depth: 0, callDepth: 0, needsInlining: false };
    this.#addBlock(measure, func.body, 1);
    return measure;
  }

  #addBlock(measure: Measure, block: Block, depth: number): void {
    measure.size += block.nodes.length;
    measure.depth = Math.max(measure.depth, depth);
    for (const node of block.nodes) {
      if (node.kind === 'region') for (const body of node.bodies) this.#addBlock(measure, body, depth + 1);
      else if (NEEDS_INLINING.includes(node.op)) measure.needsInlining = true;
      else if (isOp(node, 'call')) this.#addCall(measure, node.attribute, depth);
    }
  }

  #addCall(measure: Measure, func: Func, depth: number): void {
    const callee = this.#callees.get(func);
    if (!callee) return;
    const isReal = this.#plan.real.has(func);
    measure.callDepth = Math.max(measure.callDepth, callee.callDepth + Number(isReal));
    if (isReal) return;
    measure.size += callee.size;
    measure.depth = Math.max(measure.depth, depth + callee.depth - Number(this.#plan.spliced.has(func)));
    measure.needsInlining ||= callee.needsInlining;
  }
}
