/** Drops the built-in outputs that glslang lists for every vertex shader, where the shader never writes them. */
import type { Module, StageVariable } from '../../ir/module.ts';
import type { Block, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import { walkOperations } from '../../ir/walk.ts';
import { rootOf } from './pointers.ts';

const isAlwaysListed = ({ builtin }: StageVariable) =>
  builtin === 'point_size' || builtin === 'clip_distances' || builtin === 'cull_distances';

/** Where a target's points are one pixel wide, a point size that is only ever 1 says nothing either. */
export function dropIdleOutputs(module: Module, hasUnitPoints = false): Module {
  if (!module.entryPoints.some(({ outputs }) => outputs.some(isAlwaysListed))) return module;
  const idle = idleOutputs(module, hasUnitPoints);
  const sweep = (block: Block) => {
    block.nodes = block.nodes.filter((node) => !isOp(node, 'output') || !idle.has(node.attribute));
    for (const node of block.nodes) if (node.kind === 'region') node.bodies.forEach(sweep);
  };
  const entryPoints = module.entryPoints.map((entryPoint) => {
    sweep(entryPoint.func.body);
    return { ...entryPoint, outputs: entryPoint.outputs.filter((output) => !idle.has(output)) };
  });
  return { ...module, entryPoints };
}

/** The member of a variable that a place lies in, or the variable if it is no struct. */
function memberKey(place: Value): string {
  if (!isOp(place, 'access')) return `${place.id}`;
  const [base, index] = place.operands;
  if (base.kind !== 'variable') return memberKey(base);
  const isMember = base.type.kind === 'pointer' && base.type.layout.kind === 'struct' && index.kind === 'constant';
  return isMember ? `${base.id}.${index.value}` : `${base.id}`;
}

function idleOutputs({ functions }: Module, hasUnitPoints: boolean): Set<StageVariable> {
  const written = new Map<string, 'one' | 'any'>();
  const sources = new Map<StageVariable, Value>();
  const computed = new Set<StageVariable>();
  for (const { body } of functions) {
    walkOperations(body, (operation) => {
      const [first, second] = operation.operands;
      if (isOp(operation, 'output')) {
        const place = isOp(first, 'load') ? first.operands[0] : undefined;
        const earlier = sources.get(operation.attribute) ?? place;
        if (place && earlier && memberKey(earlier) === memberKey(place)) sources.set(operation.attribute, place);
        else computed.add(operation.attribute);
      }
      const places = operation.op === 'store' ? [first] : operation.op === 'call' ? operation.operands : [];
      const isOne = operation.op === 'store' && second.kind === 'constant' && second.value === 1;
      for (const key of places.map(memberKey)) written.set(key, isOne && written.get(key) !== 'any' ? 'one' : 'any');
    });
  }
  const isIdle = ([output, place]: [StageVariable, Value]) => {
    const root = rootOf(place);
    const how = written.get(memberKey(root)) ?? written.get(memberKey(place));
    const startsAsZero = root.kind === 'variable' && !root.initializer && !root.bindingPoint;
    if (!isAlwaysListed(output) || computed.has(output) || !startsAsZero) return false;
    return how === undefined || (how === 'one' && output.builtin === 'point_size' && hasUnitPoints);
  };
  return new Set([...sources].filter(isIdle).map(([output]) => output));
}
