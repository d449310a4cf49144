/** Each compute entry point starts by zeroing its workgroup memory. The invocations share the work, and then wait. */
import { append } from '../../base/lists.ts';
import { Builder } from '../../ir/builder.ts';
import type { Layout } from '../../ir/layout.ts';
import type { EntryPoint, Module, StageVariable } from '../../ir/module.ts';
import type { Value } from '../../ir/nodes.ts';
import { Block } from '../../ir/nodes.ts';
import { u32 } from '../../ir/types.ts';
import type { Override, Variable } from '../../ir/values.ts';
import { constant, zero } from '../../ir/values.ts';
import { isIn } from './pointers.ts';
import { variablesReachedFrom } from './reach.ts';

/** A member of a struct, or every element of an array. */
type Step = { readonly member: number } | { readonly length: number | Override };

/** The places that one store in the code zeroes. */
interface Leaf {
  readonly variable: Variable;
  readonly steps: readonly Step[];
  readonly layout: Layout;
}

export function zeroWorkgroupMemory(module: Module): Module {
  const shared = module.variables.filter((variable) => isIn(variable, 'workgroup'));
  if (shared.length === 0) return module;
  const entryPoints = module.entryPoints.map((entryPoint) => {
    const reached = variablesReachedFrom(entryPoint.func);
    const used = shared.filter((variable) => reached.has(variable));
    return used.length > 0 ? withZeroing(entryPoint, used) : entryPoint;
  });
  return { ...module, entryPoints };
}

function withZeroing(entryPoint: EntryPoint, variables: readonly Variable[]): EntryPoint {
  const { func, inputs, workgroupSize } = entryPoint;
  const builtin = 'local_invocation_index';
  const input: StageVariable = inputs.find((each) => each.builtin === builtin) ?? {
    name: 'local_index',
    type: u32,
    builtin,
  };
  const builder = new Builder(new Block());
  builder.span = func.span;
  const index = builder.convert(builder.emit('input', input.type, [], input), u32);
  const size = product(
    builder,
    workgroupSize.map((length) => (length.kind === 'constant' ? length.value : length)),
  );
  for (const leaves of byCount(variables)) {
    const count = product(builder, lengthsOf(leaves[0].steps));
    share(builder, { index, size, count }, (at) => leaves.forEach((leaf) => clear(builder, leaf, at)));
  }
  builder.perform('barrier', [], 'workgroup');
  func.body.nodes = [...builder.current.nodes, ...func.body.nodes];
  return inputs.includes(input) ? entryPoint : { ...entryPoint, inputs: [...inputs, input] };
}

function isStoredWhole(layout: Layout): boolean {
  if (layout.kind === 'struct') return layout.members.every((member) => isStoredWhole(member.layout));
  return layout.kind === 'scalar' ? !layout.atomic : layout.type.kind !== 'array' && isStoredWhole(layout.element);
}

function leavesOf(variable: Variable, layout: Layout, steps: readonly Step[]): Leaf[] {
  if (layout.kind === 'scalar' || isStoredWhole(layout)) return [{ variable, steps, layout }];
  if (layout.kind === 'sequence')
    return leavesOf(variable, layout.element, [...steps, { length: layout.type.count ?? 0 }]);
  return layout.members.flatMap((part, member) => leavesOf(variable, part.layout, [...steps, { member }]));
}

const lengthsOf = (steps: readonly Step[]) => steps.flatMap((step) => ('length' in step ? [step.length] : []));

const fixedPart = (factors: readonly (number | Override)[]) =>
  factors.reduce((all: number, factor) => (typeof factor === 'number' ? all * factor : all), 1);

/** Leaves that have as many places share a loop. */
function byCount(variables: readonly Variable[]): Iterable<Leaf[]> {
  const groups = new Map<string, Leaf[]>();
  for (const variable of variables) {
    for (const leaf of variable.type.kind === 'pointer' ? leavesOf(variable, variable.type.layout, []) : []) {
      const lengths = lengthsOf(leaf.steps);
      const key = `${fixedPart(lengths)} ${lengths.find((length) => typeof length === 'object')?.id}`;
      append(groups, key, leaf);
    }
  }
  return groups.values();
}

function product(builder: Builder, factors: readonly (number | Override)[]): Value {
  const values = factors.flatMap((factor) => (typeof factor === 'number' ? [] : [builder.convert(factor, u32)]));
  if (values.length === 0 || fixedPart(factors) > 1) values.push(constant(u32, fixedPart(factors)));
  return values.reduce((a, b) => builder.mul(a, b));
}

/** Has the `size` invocations do `work` once for each number below `count`. */
function share(
  builder: Builder,
  { index, size, count }: Record<'index' | 'size' | 'count', Value>,
  work: (at: Value) => void,
): void {
  if (count === size) return work(index);
  if (count.kind === 'constant' && count.value <= (size.kind === 'constant' ? size.value : 1)) {
    builder.if(builder.compare('lt', index, count), [], () => work(index));
    return;
  }
  builder.count(index, count, size, (counter) => {
    if (counter.kind === 'parameter') counter.name = 'i';
    work(counter);
  });
}

function clear(builder: Builder, { variable, steps, layout }: Leaf, at: Value): void {
  const lengths = lengthsOf(steps);
  let [place, depth]: [Value, number] = [variable, 0];
  for (const step of steps)
    place = builder.access(place, 'member' in step ? step.member : indexAlong(builder, at, lengths, depth++));
  if (layout.kind === 'scalar' && layout.atomic) builder.perform('atomic', [place, zero(layout.type)], 'store');
  else builder.perform('store', [place, zero(layout.type)]);
}

/** Only the outermost length can be an override, and that one is not needed. */
function indexAlong(builder: Builder, at: Value, lengths: readonly (number | Override)[], depth: number): Value {
  const stride = fixedPart(lengths.slice(depth + 1));
  const whole = stride > 1 ? builder.div(at, stride) : at;
  return depth === 0 ? whole : builder.apply('rem', whole, fixedPart([lengths[depth]]));
}
