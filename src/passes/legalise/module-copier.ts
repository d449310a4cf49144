/** What legalising passes are built on: copiers that keep all that makes code read as its author wrote it. */
import { Builder } from '../../ir/builder.ts';
import { Copier } from '../../ir/copier.ts';
import type { EntryPoint, Module } from '../../ir/module.ts';
import type { Block, Operation, Region, Value } from '../../ir/nodes.ts';
import { Func, isOp, Parameter } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import type { Literal, Override } from '../../ir/values.ts';
import { Variable } from '../../ir/values.ts';

/** Copies one function's code, with its names and the marks on its regions, as `modules` replaces what it uses. */
export class FunctionCopier extends Copier {
  protected readonly modules: ModuleCopier;

  constructor(builder: Builder, modules = new ModuleCopier()) {
    super(builder);
    this.modules = modules;
  }

  /** Fills `copy`, whose body is the builder's block. */
  copyFunction(old: Func, copy: Func): void {
    this.bind(old.parameters, copy.parameters);
    this.copyBlock(old.body);
  }

  override value(old: Value): Value {
    return this.values.get(old) ?? this.modules.value(old);
  }

  override copyNodes(nodes: Block['nodes']): void {
    const { builder } = this;
    for (const node of nodes) {
      if (!builder.reachable) return;
      builder.span = node.span;
      if (node.kind === 'operation') this.#stand(node, this.copyOperation(node));
      else this.copyRegion(node).forEach((result, index) => this.#stand(node.results[index], result));
    }
  }

  /** Whatever stands for a value takes its name, unless it has one. */
  #stand(old: Operation | Parameter | undefined, copy: Value): void {
    if (!old) return;
    this.values.set(old, copy);
    if (copy.kind === 'operation' || copy.kind === 'parameter') copy.name ??= old.name;
  }

  protected override copyOperation(operation: Operation): Value {
    const attribute = isOp(operation, 'call') ? this.modules.func(operation.attribute) : operation.attribute;
    const type = this.modules.type(operation.type);
    return this.builder.emit(operation.op, type, this.valuesOf(operation.operands), attribute);
  }

  protected override resultTypes(region: Region): Type[] {
    return region.results.map((result) => this.modules.type(result.type));
  }

  protected override copyBody(region: Region, body: Block, copy: Region): void {
    copy.precedesContinuing = region.precedesContinuing;
    super.copyBody(region, body, copy);
  }
}

/** Copies a module. A pass overrides a step or two. By itself it shares types, literals, overrides and variables. */
export class ModuleCopier {
  /** The copy of each old variable, override or literal. Any other stands for itself. */
  protected readonly values = new Map<Value, Value>();
  protected readonly functions = new Map<Func, Func>();

  copy(module: Module): Module {
    for (const variable of module.variables) this.values.set(variable, this.copyVariable(variable));
    const functions = module.functions.map((func) => this.copyFunction(func));
    return {
      ...module,
      functions,
      variables: this.variablesFor(module.variables),
      entryPoints: module.entryPoints.map((entryPoint) => this.copyEntryPoint(entryPoint)),
    };
  }

  /** For the types of instructions, results, parameters and variables. It should give one object for one struct. */
  type(old: Type): Type {
    return old;
  }

  /** For the values that no function defines. */
  value(old: Value): Value {
    return this.values.get(old) ?? old;
  }

  func(old: Func): Func {
    return this.functions.get(old) ?? old;
  }

  protected copyVariable(old: Variable): Variable {
    const type = this.type(old.type) as Variable['type'];
    const initializer = old.initializer && (this.value(old.initializer) as Literal | Override);
    if (type === old.type && initializer === old.initializer) return old;
    return Object.assign(deriveVariable(old, { type }), { initializer });
  }

  /** What a list of the module's, or of an entry point's, becomes. A pass that adds or splits variables says so here. */
  protected variablesFor(old: readonly Variable[]): Variable[] {
    return old.map((variable) => this.value(variable) as Variable);
  }

  /** Callees are copied before their callers. */
  protected copyFunction(old: Func): Func {
    const copy = this.copySignature(old);
    copy.span = old.span;
    this.functions.set(old, copy);
    this.copierFor(new Builder(copy.body), old).copyFunction(old, copy);
    return copy;
  }

  /** Gives a function with an empty body. */
  protected copySignature({ name, parameters, resultTypes }: Func): Func {
    return new Func(
      name,
      parameters.map(({ type, name, isResult }) => Object.assign(new Parameter(this.type(type), name), { isResult })),
      resultTypes.map((type) => this.type(type)),
    );
  }

  protected copierFor(builder: Builder, _old: Func): FunctionCopier {
    return new FunctionCopier(builder, this);
  }

  protected copyEntryPoint(old: EntryPoint): EntryPoint {
    return {
      ...old,
      func: this.func(old.func),
      workgroupSize: old.workgroupSize.map((size) => this.value(size) as typeof size),
      variables: this.variablesFor(old.variables),
    };
  }
}

/** For a pass that changes only the insides of functions. */
export function rewriteBodies(
  module: Module,
  makeCopier: (builder: Builder, modules: ModuleCopier, old: Func) => FunctionCopier,
): Module {
  return new BodyRewriter(makeCopier).copy(module);
}

class BodyRewriter extends ModuleCopier {
  readonly #makeCopier: Parameters<typeof rewriteBodies>[1];

  constructor(makeCopier: Parameters<typeof rewriteBodies>[1]) {
    super();
    this.#makeCopier = makeCopier;
  }

  protected override copierFor(builder: Builder, old: Func): FunctionCopier {
    return this.#makeCopier(builder, this, old);
  }
}

interface VariableChanges {
  readonly type?: Variable['type'];
  readonly name?: string;
  readonly writable?: boolean;
  /** Which part of the old one it is, such as `sampler`. */
  readonly part?: string;
}

/** A variable to stand for `old`, or for a part of it, which remembers where it came from. */
export function deriveVariable(old: Variable, changes: VariableChanges = {}): Variable {
  const { type = old.type, name = old.name, writable = old.writable, part = old.origin?.part } = changes;
  const { bindingPoint, blockName, alignment, coherence, initializer, span } = old;
  const origin = { variable: old.origin?.variable ?? old, part };
  const kept = { bindingPoint, blockName, alignment, coherence, initializer, span, origin };
  return Object.assign(new Variable(type, name, writable), kept);
}
