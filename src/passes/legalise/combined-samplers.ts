/**
 * Splits each texture that brings its own sampler in two. The sampler takes the next free binding of the group.
 *
 * SPIR-V does not say which textures and samplers are for depth comparisons, and the targets must, so that is found
 * from their uses.
 */
import { Comparisons, samples } from '../../analysis/comparisons.ts';
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { Func, isOp, Parameter } from '../../ir/nodes.ts';
import type { HandleType, Type } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { FreeBindings } from './free-bindings.ts';
import { deriveVariable, FunctionCopier, ModuleCopier } from './module-copier.ts';
import { functionsReaching } from './reach.ts';

const isCombined = ({ type }: { readonly type: Type }) =>
  type.kind === 'handle' && type.handle.kind === 'texture' && type.handle.combined === true;

export function splitCombinedSamplers(module: Module): Module {
  const isNeeded =
    module.variables.some(isCombined) ||
    module.functions.some(({ parameters }) => parameters.some(isCombined)) ||
    functionsReaching(module, isCombined).size > 0;
  return isNeeded ? new Splitter(module).copy(module) : module;
}

class Splitter extends ModuleCopier {
  /** The sampler that each old combined texture brings. */
  readonly samplers = new Map<Value, Value>();
  readonly #comparisons: Comparisons;
  readonly #freeBindings: FreeBindings;

  constructor(module: Module) {
    super();
    this.#comparisons = new Comparisons(module.functions);
    const mixed = this.#comparisons.findMixedUse();
    if (mixed) throw errorAt('unsupported', 'a sampler cannot be used both with and without comparison', mixed.span);
    this.#freeBindings = new FreeBindings(module.variables);
  }

  /** The type of an old handle, without its sampler. */
  #ownType(old: Value, type: HandleType): HandleType {
    const used = this.#comparisons.typeAsUsed(old, type);
    return used.handle.kind === 'texture' ? { ...used, handle: { ...used.handle, combined: false } } : used;
  }

  #samplerType(old: Value, type: HandleType): HandleType {
    return { ...type, handle: { kind: 'sampler', comparison: this.#comparisons.has(old) } };
  }

  protected override copyVariable(old: Variable): Variable {
    const { type, name, bindingPoint } = old;
    if (type.kind !== 'handle') return old;
    if (isCombined(old)) {
      const sampler = deriveVariable(old, {
        type: this.#samplerType(old, type),
        name: `${name}_sampler`,
        part: 'sampler',
      });
      sampler.bindingPoint = this.#freeBindings.take(bindingPoint);
      this.samplers.set(old, sampler);
    }
    return deriveVariable(old, { type: this.#ownType(old, type) });
  }

  protected override variablesFor(old: readonly Variable[]): Variable[] {
    return old.flatMap((variable) => [this.value(variable), this.samplers.get(variable) ?? []].flat() as Variable[]);
  }

  protected override copySignature(old: Func): Func {
    const plain = super.copySignature(old).parameters;
    const parameters = old.parameters.flatMap((parameter, at) => {
      const { type, name } = parameter;
      const copy = type.kind === 'handle' ? new Parameter(this.#ownType(parameter, type), name) : plain[at];
      this.values.set(parameter, copy);
      if (type.kind !== 'handle' || !isCombined(parameter)) return [copy];
      const sampler = new Parameter(this.#samplerType(parameter, type), `${name ?? 'texture'}_sampler`);
      this.samplers.set(parameter, sampler);
      return [copy, sampler];
    });
    return new Func(old.name, parameters, old.resultTypes);
  }

  protected override copierFor(builder: Builder): FunctionCopier {
    return new UseSplitter(builder, this);
  }
}

class UseSplitter extends FunctionCopier {
  declare protected readonly modules: Splitter;

  /** The splitter knows what stands for each parameter. */
  override copyFunction(old: Func): void {
    this.copyBlock(old.body);
  }

  protected override copyOperation(operation: Operation): Value {
    const { builder } = this;
    if (isOp(operation, 'call')) {
      const operands = operation.operands.flatMap((operand) => this.#partsOf(operand));
      return builder.emit('call', operation.type, operands, this.modules.func(operation.attribute));
    }
    if (isOp(operation, 'texture') && isCombined(operation.operands[0]) && samples(operation)) {
      const [[texture, ...rest], { builtin, roles }] = [operation.operands, operation.attribute];
      const operands = [...this.#partsOf(texture), ...this.valuesOf(rest)];
      return builder.emit('texture', operation.type, operands, { builtin, roles: ['t', 's', ...roles.slice(1)] });
    }
    if (operation.type.kind !== 'handle' || operation.type.handle.kind === 'storage-texture')
      return super.copyOperation(operation);
    const [own, sampler] = this.#derive(operation, operation.type);
    if (isCombined(operation)) this.modules.samplers.set(operation, sampler);
    return own;
  }

  #partsOf(old: Value): Value[] {
    const sampler = this.modules.samplers.get(old);
    return sampler ? [this.value(old), sampler] : [this.value(old)];
  }

  #derive({ op, operands }: Operation, type: HandleType): Value[] {
    if (op === 'combineHandles') return this.valuesOf(operands);
    const parts = this.#partsOf(operands[0]);
    if (op !== 'pickHandle') return parts;
    return parts.map((all) =>
      this.builder.emit(op, { ...type, handle: (all.type as HandleType).handle }, [all, this.value(operands[1])]),
    );
  }
}
