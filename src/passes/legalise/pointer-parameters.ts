/**
 * Where a target cannot pass a pointer or a handle, the callee makes it for itself:
 *
 *     f(&buffer.items[i])   →   f(i), in a copy of f that starts with p = &buffer.items[i]
 *
 * A module's variable is named by the copy, and a function's is passed whole. There is one copy for each way of
 * making the arguments.
 */
import { errorAt } from '../../base/diagnostics.ts';
import { checkLimit } from '../../base/limits.ts';
import { Builder } from '../../ir/builder.ts';
import { runtimeArrayOf } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { Func, isOp, Parameter, typesOf } from '../../ir/nodes.ts';
import type { AddressSpace, Type } from '../../ir/types.ts';
import { sameTypes } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { countNodes, walkOperations } from '../../ir/walk.ts';
import { FunctionCopier, ModuleCopier } from './module-copier.ts';
import { isDerived, isOpaque, rootOf } from './pointers.ts';
import { variablesReached } from './reach.ts';

interface ParameterRules {
  /** Those into which a pointer can be passed. */
  readonly spaces: readonly AddressSpace[];
  /** No argument may alias another, or a variable that the callee names: as `inout` needs, and WGSL asks. */
  readonly copiesInAndOut?: boolean;
  /** A pointer to a part of a variable cannot be passed. One to a vector's component never can. */
  readonly wholeVariables?: boolean;
  /** Handles cannot be passed. */
  readonly handles?: boolean;
  /** No parameter can point to an array whose length the buffer decides. */
  readonly sizedArrays?: boolean;
}

export function specialiseParameters(module: Module, rules: ParameterRules): Module {
  const matters = ({ type }: Parameter) => type.kind === 'pointer' || (type.kind === 'handle' && rules.handles);
  if (!module.functions.some(({ parameters }) => parameters.some(matters))) return module;
  const copy = new Specialiser(module, rules).copy(module);
  if (rules.sizedArrays) copy.functions.forEach(refuseUnsizedArrays);
  return copy;
}

/** Only a library's function that nothing calls can still take one. */
function refuseUnsizedArrays({ name, parameters, span }: Func): void {
  if (!parameters.some(({ type }) => type.kind === 'pointer' && runtimeArrayOf(type.layout))) return;
  const problem = `'${name}' takes an array without a length, which this language can write only where it is called`;
  throw errorAt('unsupported', problem, span);
}

const pointeeOf = ({ type }: Value) => (type.kind === 'pointer' ? type.layout.type : undefined);

/** How a callee gets one of its old parameters. */
type Recipe =
  | { readonly kind: 'passed'; readonly position: number }
  | { readonly kind: 'named'; readonly value: Value }
  | { readonly kind: 'derived'; readonly like: Operation; readonly operands: readonly Recipe[] };

/** The arguments of one call, and what the callee is to make of them. */
class Call {
  readonly passed: Value[] = [];
  readonly parameters: Parameter[] = [];
  readonly recipes: Recipe[];

  constructor(callee: Func, operands: readonly Value[], canPass: (operand: Value) => boolean) {
    this.recipes = callee.parameters.map((parameter, at) =>
      canPass(operands[at]) ? this.#pass(operands[at], parameter) : this.#takeApart(operands[at], parameter),
    );
  }

  #pass(value: Value, like: Pick<Parameter, 'type' | 'name' | 'isResult'>): Recipe {
    const parameter = new Parameter(like.type, like.name);
    if (like.isResult) parameter.isResult = true;
    this.parameters.push(parameter);
    return { kind: 'passed', position: this.passed.push(value) - 1 };
  }

  #takeApart(value: Value, parameter: Parameter): Recipe {
    const { type } = value;
    if (value.kind === 'variable') return { kind: 'named', value };
    if (!isOpaque(type)) return this.#pass(value, { type, name: `${parameter.name ?? 'pointer'}_index` });
    if (!isDerived(value)) {
      const position = this.passed.indexOf(value);
      return position < 0 ? this.#pass(value, { type, name: parameter.name }) : { kind: 'passed', position };
    }
    const isMember = pointeeOf(value.operands[0])?.kind === 'struct';
    const operands = value.operands.map((operand, at): Recipe =>
      isMember && at === 1 ? { kind: 'named', value: operand } : this.#takeApart(operand, parameter),
    );
    return { kind: 'derived', like: value, operands };
  }

  /** Calls with the same key and the same types can share a callee. */
  get key(): string {
    const spell = (recipe: Recipe): string => {
      if (recipe.kind === 'named') return `#${recipe.value.id}`;
      if (recipe.kind === 'passed') return `${recipe.position}`;
      return `${recipe.like.op}(${recipe.operands.map(spell).join()})`;
    };
    return this.recipes.map(spell).join();
  }

  /** In the callee, gives what stands for each old parameter. */
  follow(builder: Builder, recipes: readonly Recipe[] = this.recipes): Value[] {
    return recipes.map((recipe) => {
      if (recipe.kind === 'named') return recipe.value;
      if (recipe.kind === 'passed') return this.parameters[recipe.position];
      return builder.emit(recipe.like.op, recipe.like.type, this.follow(builder, recipe.operands));
    });
  }
}

class Specialiser extends ModuleCopier {
  readonly #rules: ParameterRules;
  readonly #module: Module;
  #reached: ReadonlyMap<Func, ReadonlySet<Variable>> | undefined;
  readonly #copies: ReadonlyMap<Func, Map<string, Func[]>>;
  /** Bodies are copied from a work list, so that a long chain of calls does not recurse. */
  readonly #pending = new Set<() => void>();
  #extraInstructions = 0;

  constructor(module: Module, rules: ParameterRules) {
    super();
    this.#rules = rules;
    this.#module = module;
    this.#copies = new Map(module.functions.map((func) => [func, new Map<string, Func[]>()]));
  }

  override copy(module: Module): Module {
    const called = new Set<Func>();
    for (const { body } of module.functions)
      walkOperations(body, (operation) => isOp(operation, 'call') && called.add(operation.attribute));
    for (const func of module.functions)
      if (!called.has(func)) this.functions.set(func, this.#copyFor(func, new Call(func, func.parameters, () => true)));
    for (const copyBody of this.#pending) copyBody();
    return {
      ...module,
      functions: [...this.#copies.values()].flatMap((copies) => [...copies.values()].flat()),
      entryPoints: module.entryPoints.map((entryPoint) => this.copyEntryPoint(entryPoint)),
    };
  }

  call(builder: Builder, callee: Func, operands: Value[], type: Type): Value {
    const call = new Call(callee, operands, (operand) => this.#canPass(operand, callee, operands));
    return builder.emit('call', type, call.passed, this.#copyFor(callee, call));
  }

  /** The caller's own parameters alias nothing, since its callers have been through this. */
  #canPass(operand: Value, callee: Func, operands: readonly Value[]): boolean {
    const { spaces, copiesInAndOut, wholeVariables, handles } = this.#rules;
    if (operand.type.kind !== 'pointer') return operand.type.kind !== 'handle' || !handles;
    if (!spaces.includes(operand.type.space)) return false;
    if (isDerived(operand) && (wholeVariables || pointeeOf(operand.operands[0])?.kind === 'vector')) return false;
    if (!copiesInAndOut) return true;
    const root = rootOf(operand);
    if (root.kind === 'variable' && (this.#reached ??= variablesReached(this.#module)).get(callee)?.has(root))
      return false;
    return operands.filter((other) => rootOf(other) === root).length === 1;
  }

  #copyFor(old: Func, call: Call): Func {
    const [copies, { key }, types] = [this.#copies.get(old) as Map<string, Func[]>, call, typesOf(call.parameters)];
    const alike = copies.get(key) ?? [];
    const known = alike.find(({ parameters }) => sameTypes(typesOf(parameters), types));
    if (known) return known;
    if (copies.size > 0) this.#extraInstructions += countNodes(old.body) + old.parameters.length;
    checkLimit('number of instructions in copies of functions', this.#extraInstructions, old.span);
    const copy = new Func(old.name, call.parameters, old.resultTypes);
    copy.span = old.span;
    copies.set(key, [...alike, copy]);
    this.#pending.add(() => {
      const copier = new CallRewriter(new Builder(copy.body), this);
      copier.builder.span = old.span;
      copier.bind(old.parameters, call.follow(copier.builder));
      copier.copyBlock(old.body);
    });
    return copy;
  }
}

class CallRewriter extends FunctionCopier {
  declare protected readonly modules: Specialiser;

  protected override copyOperation(operation: Operation): Value {
    if (!isOp(operation, 'call')) return super.copyOperation(operation);
    return this.modules.call(this.builder, operation.attribute, this.valuesOf(operation.operands), operation.type);
  }
}
