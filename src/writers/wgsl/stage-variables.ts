/** Gives SPIR-V's inputs and outputs WGSL's forms: a scalar or a vector at each location, and built-ins of its types. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { EntryPoint, Module, StageVariable } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { f32, i32, partCount, partType, scalarOf, u32, vector } from '../../ir/types.ts';
import { zero } from '../../ir/values.ts';
import { FunctionCopier, ModuleCopier } from '../../passes/legalise/module-copier.ts';

const POSITION: StageVariable = { name: 'position', type: vector(f32, 4), builtin: 'position' };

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

class Fitter extends ModuleCopier {
  readonly parts = new Map<StageVariable, StageVariable[]>();

  constructor(module: Module) {
    super();
    for (const { inputs, outputs, span } of module.entryPoints) {
      for (const variable of [...inputs, ...outputs]) {
        if (variable.component) throw errorAt('unsupported', 'WGSL cannot share a location by components', span);
        this.parts.set(variable, partsOf(variable));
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
    this.#output(this.value(operation.operands[0]), parts);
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
