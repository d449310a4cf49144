/** Which calls lowering replaces by the callee's body. */
import { errorAt } from '../../base/diagnostics.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Block, Func } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';

/** A kernel that is at most this large with everything inlined has no real calls. */
const WHOLE_KERNEL_BUDGET = 30_000;
/** In a larger kernel, a function up to this size is still inlined. */
const FUNCTION_BUDGET = 100;
/** Passes recurse on the nesting of regions, and an inlined call is one more region. */
const DEPTH_BUDGET = 150;
const MOST_INSTRUCTIONS = 1_000_000;
const MOST_DEPTH = 400;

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

interface Measure {
  size: number;
  depth: number;
  needsInlining: boolean;
}

/** The functions that stay real calls. */
export function chooseRealCalls(module: Module, { func: entry, signature }: EntryPoint): Set<Func> {
  const whole = measureAll(module, entry, () => true);
  if (whole.size <= WHOLE_KERNEL_BUDGET && whole.depth <= DEPTH_BUDGET) return new Set();

  const real = new Set<Func>();
  // An OpenCL entry point only calls the kernel proper.
  const kernel = signature && entry.body.nodes.find((node) => isOp(node, 'call'))?.attribute;
  const { size, depth } = measureAll(module, entry, (func, measure) => {
    const isSmall = measure.size <= FUNCTION_BUDGET && measure.depth <= DEPTH_BUDGET;
    const inline = measure.needsInlining || isSmall || func === kernel;
    if (!inline) real.add(func);
    return inline;
  });
  if (size <= MOST_INSTRUCTIONS && depth <= MOST_DEPTH) return real;
  const excess = size > MOST_INSTRUCTIONS ? `${MOST_INSTRUCTIONS} instructions` : `${MOST_DEPTH} levels of nesting`;
  const message = `with the functions that reach a barrier inlined, '${entry.name}' passes the limit of ${excess}`;
  throw errorAt('limit-exceeded', message, entry.span);
}

/** In instructions, with every call inlined. */
export function inlinedSize(module: Module, entry: Func): number {
  return measureAll(module, entry, () => true).size;
}

function measureAll(module: Module, entry: Func, inlines: (func: Func, measure: Measure) => boolean): Measure {
  const inlined = new Map<Func, Measure>();
  const measureOf = (func: Func) => {
    const measure = { size: 0, depth: 0, needsInlining: false };
    addBlock(measure, func.body, 1, inlined);
    return measure;
  };
  for (const func of module.functions) {
    if (func === entry) break;
    const measure = measureOf(func);
    if (inlines(func, measure)) inlined.set(func, measure);
  }
  return measureOf(entry);
}

function addBlock(measure: Measure, block: Block, depth: number, inlined: ReadonlyMap<Func, Measure>): void {
  measure.size += block.nodes.length;
  measure.depth = Math.max(measure.depth, depth);
  for (const node of block.nodes) {
    if (node.kind === 'region') for (const body of node.bodies) addBlock(measure, body, depth + 1, inlined);
    else if (NEEDS_INLINING.includes(node.op)) measure.needsInlining = true;
    const callee = isOp(node, 'call') ? inlined.get(node.attribute) : undefined;
    if (!callee) continue;
    measure.size += callee.size;
    measure.depth = Math.max(measure.depth, depth + callee.depth);
    measure.needsInlining ||= callee.needsInlining;
  }
}
