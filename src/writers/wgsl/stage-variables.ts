/**
 * Gives SPIR-V's inputs and outputs the forms that WGSL has: a scalar or a vector at each location, built-in values of
 * WGSL's types, and none of those that glslang lists whether or not the shader writes them.
 */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { EntryPoint, Module, StageVariable } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { f32, i32, partCount, partType, scalarOf, u32, vector } from '../../ir/types.ts';
import { zero } from '../../ir/values.ts';
import { walkOperations } from '../../ir/walk.ts';
import { FunctionCopier, ModuleCopier } from '../../passes/legalise/module-copier.ts';
import { rootOf } from '../../passes/legalise/pointer-parameters.ts';

const POSITION: StageVariable = { name: 'position', type: vector(f32, 4), builtin: 'position' };
const ALWAYS_LISTED = ['point_size', 'clip_distances', 'cull_distances'];

export function fitStageVariables(module: Module): Module {
  return new Fitter(module).copy(module);
}

const isPlain = ({ kind }: Type) => kind === 'scalar' || kind === 'vector';

function leavesOf(name: string, type: Type): { name: string; type: Type }[] {
  if (isPlain(type)) return [{ name, type }];
  const partName = (index: number) => `${name}_${type.kind === 'struct' ? type.members[index].name : index}`;
  return Array.from({ length: partCount(type) }, (_, index) => leavesOf(partName(index), partType(type, index))).flat();
}

function partsOf(variable: StageVariable): StageVariable[] {
  const { name, type, builtin, location } = variable;
  if (builtin === 'sample_mask' || (builtin && type === i32))
    return [type === u32 ? variable : { ...variable, type: u32 }];
  if (location === undefined || isPlain(type)) return [variable];
  return leavesOf(name, type).map((leaf, index) => ({ ...variable, ...leaf, location: location + index }));
}

/** The member of a variable that a place lies in, or the variable if it is no struct. */
function memberKey(place: Value): string {
  if (!isOp(place, 'access')) return `${place.id}`;
  const [base, index] = place.operands;
  if (base.kind !== 'variable') return memberKey(base);
  const isMember = base.type.kind === 'pointer' && base.type.layout.kind === 'struct' && index.kind === 'constant';
  return isMember ? `${base.id}.${index.value}` : `${base.id}`;
}

/** WGSL's points are one pixel wide, so a point size that is only ever 1 says nothing either. */
function idleOutputs({ functions }: Module): Set<StageVariable> {
  const written = new Map<string, 'one' | 'any'>();
  const sources = new Map<StageVariable, Value>();
  for (const { body } of functions) {
    walkOperations(body, (operation) => {
      const [first, second] = operation.operands;
      if (isOp(operation, 'output') && isOp(first, 'load')) sources.set(operation.attribute, first.operands[0]);
      const places = operation.op === 'store' ? [first] : operation.op === 'call' ? operation.operands : [];
      const isOne = operation.op === 'store' && second.kind === 'constant' && second.value === 1;
      for (const key of places.map(memberKey)) written.set(key, isOne && written.get(key) !== 'any' ? 'one' : 'any');
    });
  }
  const isIdle = ([{ builtin = '' }, place]: [StageVariable, Value]) => {
    const root = rootOf(place);
    const how = written.get(memberKey(place)) ?? written.get(memberKey(root));
    if (!ALWAYS_LISTED.includes(builtin) || root.kind !== 'variable' || root.initializer) return false;
    return how === undefined || (how === 'one' && builtin === 'point_size');
  };
  return new Set([...sources].filter(isIdle).map(([output]) => output));
}

class Fitter extends ModuleCopier {
  readonly parts = new Map<StageVariable, StageVariable[]>();

  constructor(module: Module) {
    super();
    const idle = idleOutputs(module);
    for (const { inputs, outputs, span } of module.entryPoints) {
      for (const variable of [...inputs, ...outputs]) {
        if (variable.component) throw errorAt('unsupported', 'WGSL cannot share a location by components', span);
        this.parts.set(variable, idle.has(variable) ? [] : partsOf(variable));
      }
    }
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new UseFitter(builder, this);
  }

  protected override copyEntryPoint(old: EntryPoint): EntryPoint {
    const [inputs, outputs] = [old.inputs, old.outputs].map((list) =>
      list.flatMap((each) => this.parts.get(each) ?? []),
    );
    if (old.stage === 'vertex' && !outputs.some(({ builtin }) => builtin === 'position')) outputs.push(POSITION);
    return { ...super.copyEntryPoint(old), inputs, outputs };
  }
}

class UseFitter extends FunctionCopier {
  declare protected readonly modules: Fitter;

  protected override copyOperation(operation: Operation): Value {
    if (!isOp(operation, 'input') && !isOp(operation, 'output')) return super.copyOperation(operation);
    const parts = [...(this.modules.parts.get(operation.attribute) ?? [operation.attribute])];
    if (operation.op === 'input') return this.#input(operation.type, parts);
    if (parts.length > 0) this.#output(this.value(operation.operands[0]), parts);
    return zero(u32);
  }

  /** This and the next use up `parts` from the front. */
  #input(type: Type, parts: StageVariable[]): Value {
    const { builder } = this;
    if (!isPlain(type) && isPlain(parts[0].type)) {
      const values = Array.from({ length: partCount(type) }, (_, index) => this.#input(partType(type, index), parts));
      return builder.emit('construct', type, values);
    }
    const [part] = parts.splice(0, 1);
    const value = builder.emit('input', part.type, [], part);
    return isPlain(type) ? builder.bitcast(value, scalarOf(type)) : value;
  }

  #output(value: Value, parts: StageVariable[]): void {
    const { builder } = this;
    if (!isPlain(value.type) && isPlain(parts[0].type)) {
      for (let index = 0; index < partCount(value.type) && parts.length > 0; index++)
        this.#output(builder.extract(value, index), parts);
      return;
    }
    const [part] = parts.splice(0, 1);
    builder.perform('output', [isPlain(value.type) ? builder.bitcast(value, scalarOf(part.type)) : value], part);
  }
}
