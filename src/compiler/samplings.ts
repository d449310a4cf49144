/** Which textures an entry point samples with which samplers. WebGPU's layouts depend on it. */
import { Comparisons } from '../analysis/comparisons.ts';
import type { Func, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { Variable } from '../ir/values.ts';
import { walkOperations } from '../ir/walk.ts';
import type { Pipeline } from './shader.ts';

export interface Sampling {
  readonly texture: Variable;
  readonly sampler: Variable;
}

/** The samplers of each texture. Within a function, either may be a parameter. */
type Pairs = Map<Value, Set<Value>>;

export function samplingsOf({ module, entryPoint, bindings }: Pipeline): Sampling[] {
  const handles = bindings.filter(({ type }) => type.kind === 'handle');
  if (handles.length === 0) return [];
  const byFunction = new Map<Func, Pairs>();
  for (const func of module.functions) byFunction.set(func, pairsOf(func, byFunction));
  const pairs = byFunction.get(entryPoint.func);
  return handles.flatMap((texture) =>
    handles.filter((sampler) => pairs?.get(texture)?.has(sampler)).map((sampler) => ({ texture, sampler })),
  );
}

/** The bindings' types as WGSL would declare them. In SPIR-V only their uses say which take part in comparisons. */
export function typesAsUsed({ entryPoint, bindings }: Pipeline): Variable['type'][] {
  const comparisons = new Comparisons([entryPoint.func]);
  return bindings.map((variable) =>
    variable.type.kind === 'handle' ? comparisons.typeAsUsed(variable, variable.type) : variable.type,
  );
}

function pairsOf(func: Func, callees: ReadonlyMap<Func, Pairs>): Pairs {
  const pairs: Pairs = new Map();
  const add = (texture: Value, sampler: Value) =>
    pairs.set(texture, (pairs.get(texture) ?? new Set<Value>()).add(sampler));
  walkOperations(func.body, (operation) => {
    const { operands } = operation;
    if (isOp(operation, 'texture')) {
      const { roles } = operation.attribute;
      if (roles.includes('s')) add(operands[roles.indexOf('t')], operands[roles.indexOf('s')]);
    } else if (isOp(operation, 'call')) {
      const callee = operation.attribute;
      const inCaller = (value: Value) =>
        value.kind === 'parameter' ? operands[callee.parameters.indexOf(value)] : value;
      for (const [texture, samplers] of callees.get(callee) ?? [])
        for (const sampler of samplers) add(inCaller(texture), inCaller(sampler));
    }
  });
  return pairs;
}
