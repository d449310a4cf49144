/**
 * Replaces each op that a target lacks with a call to a small function, which is made once for each type.
 *
 * The function uses the nearest thing that the target does have: the op on scalars, the op on `f32`, a formula in
 * other ops, and only then the expansion that the CPU runs. What it lacks in its turn is supplied in the same way.
 */
import type { Builder } from '../../ir/builder.ts';
import type { Module } from '../../ir/module.ts';
import type { Operation, Value } from '../../ir/nodes.ts';
import { Func, Parameter, typesOf } from '../../ir/nodes.ts';
import { BUILTINS } from '../../ir/ops/builtins.ts';
import type { OpName } from '../../ir/ops/index.ts';
import { OPS } from '../../ir/ops/index.ts';
import { f16, f32, isFloat, scalarOf, typeName } from '../../ir/types.ts';
import type { Formula, Supplier, Use } from './builtins/builder.ts';
import { FormulaBuilder } from './builtins/builder.ts';
import { avoidsEdges, withFittedField } from './builtins/edges.ts';
import { FORMULAS } from './builtins/formulas.ts';
import { byComponents, expansionOf, inSingles, vectorExpansionOf, withoutHalves } from './builtins/scalars.ts';
import { respelt, subgroupFormula, subgroupName } from './builtins/subgroups.ts';
import type { ModuleCopier } from './module-copier.ts';
import { FunctionCopier, rewriteBodies } from './module-copier.ts';
import { functionsReaching } from './reach.ts';
import { typeSuffix } from './type-suffix.ts';

export type { Use } from './builtins/builder.ts';

interface TargetBuiltins {
  /** Does the target have the op, with the IR's meaning, for these types? A primitive with no formula stays anyway. */
  has(use: Use): boolean;
  /** Those of `extractBits`, `insertBits`, `clamp` and `smoothstep` that it has, but leaves undefined at the edges. */
  readonly loose?: readonly OpName[];
}

/** Their formulas are no longer than a call. */
const IN_PLACE: readonly OpName[] = ['neg', 'abs', 'clamp', 'saturate', 'mulAdd', 'distance'];

/** What they give depends on the size of the float. */
const NEVER_WIDENED: readonly OpName[] = ['convertClamped', 'repack'];

/** Primitives whose result in `f32` rounds to the right `f16`. */
const ROUNDED: readonly OpName[] = ['sqrt', 'floor', 'ceil'];

const isOfSubgroup = (op: OpName) => op === 'subgroup' || op === 'subgroupScan';
const isArithmetic = (op: OpName) => OPS[op].builtin === true || OPS[op].componentWise === true || op in FORMULAS;

export function supplyBuiltins(module: Module, target: TargetBuiltins): Module {
  const supplier = new BuiltinSupplier(target);
  const isLacking = (operation: Operation) => supplier.lacks(useOf(operation), operation.operands);
  if (functionsReaching(module, isLacking).size === 0) return module;
  const copy = rewriteBodies(module, (builder, modules) => new BuiltinReplacer(builder, modules, supplier));
  return { ...copy, functions: [...supplier.helpers.values(), ...copy.functions] };
}

function useOf({ op, type, operands, attribute }: Operation): Use {
  return { op, type, operandTypes: typesOf(operands), attribute };
}

class BuiltinReplacer extends FunctionCopier {
  readonly #supplier: Supplier;

  constructor(builder: Builder, modules: ModuleCopier, supplier: Supplier) {
    super(builder, modules);
    this.#supplier = supplier;
  }

  protected override copyOperation(operation: Operation): Value {
    const operands = this.valuesOf(operation.operands);
    return this.#supplier.replace(this.builder, useOf(operation), operands) ?? super.copyOperation(operation);
  }
}

class BuiltinSupplier implements Supplier {
  /** Each comes after those that it calls. */
  readonly helpers = new Map<string, Func>();
  readonly #target: TargetBuiltins;

  constructor(target: TargetBuiltins) {
    this.#target = target;
  }

  has(use: Use): boolean {
    return this.#target.has(use);
  }

  lacks(use: Use, operands: Value[]): boolean {
    const { op } = use;
    if (!isArithmetic(op) && !isOfSubgroup(op)) return false;
    return !this.has(use) || (!!this.#target.loose?.includes(op) && !avoidsEdges(op, operands));
  }

  replace(builder: Builder, use: Use, operands: Value[]): Value | undefined {
    if (!this.lacks(use, operands)) return undefined;
    const { op, type } = use;
    const isPresent = this.has(use);
    const other = isOfSubgroup(op) ? respelt(this, use) : undefined;
    if (other) return builder.emit(other.op, type, operands, other.attribute);
    const near = isPresent ? undefined : this.#sameOpElsewhere(use);
    const formula = near ?? this.#formula(use, isPresent);
    if (!formula) return undefined;
    if (!near && IN_PLACE.includes(op)) return formula(this.#builderAt(builder, builder.current), operands, type);
    return builder.emit('call', type, operands, this.#helper(builder, use, formula));
  }

  /** The target's own op, on each component or in `f32`. */
  #sameOpElsewhere(use: Use): Formula | undefined {
    const { op, type, operandTypes } = use;
    const hasScalar = () => this.has({ op, type: scalarOf(type), operandTypes: operandTypes.map(scalarOf) });
    if (OPS[op].componentWise && type.kind === 'vector' && hasScalar()) return byComponents(op);
    const hasSingle = () => this.has({ op, type: withoutHalves(type), operandTypes: operandTypes.map(withoutHalves) });
    return mayWiden(use) && hasSingle() ? inSingles(op) : undefined;
  }

  #formula(use: Use, isPresent: boolean): Formula | undefined {
    const { op, type, operandTypes } = use;
    if (isOfSubgroup(op)) return subgroupFormula(this, use);
    if (isPresent && (op === 'extractBits' || op === 'insertBits')) return withFittedField(op);
    const formula = FORMULAS[op];
    if (formula || !OPS[op].builtin) return formula;
    if (!OPS[op].componentWise) return expansionOf(op);
    if (mayWiden(use) && !IN_PLACE.includes(op)) return inSingles(op);
    // Expansions tell a float's size by its being a certain scalar, and take anything else for `f32`.
    const isPlain = [type, ...operandTypes].map(scalarOf).every((scalar) => scalar === f32 || !isFloat(scalar));
    if (IN_PLACE.includes(op) || (isPlain && op in BUILTINS)) return vectorExpansionOf(op);
    return type.kind === 'vector' ? byComponents(op) : expansionOf(op);
  }

  #helper(caller: Builder, use: Use, formula: Formula): Func {
    const { op, type, operandTypes } = use;
    const name = isOfSubgroup(op) ? subgroupName(use) : op;
    const key = `${name} ${[type, ...operandTypes].map(typeName).join()}`;
    const known = this.helpers.get(key);
    if (known) return known;
    const parameters = operandTypes.map((each, index) => new Parameter(each, parameterName(use, index)));
    const func = new Func(helperName(name, use), parameters, [type]);
    func.span = caller.span;
    const builder = this.#builderAt(caller, func.body);
    builder.return([formula(builder, parameters, type)]);
    this.helpers.set(key, func);
    return func;
  }

  #builderAt({ span }: Builder, block: Func['body']): FormulaBuilder {
    return Object.assign(new FormulaBuilder(block, this), { span });
  }
}

function mayWiden({ op, type, operandTypes }: Use): boolean {
  if (NEVER_WIDENED.includes(op) || !(op in BUILTINS || op in FORMULAS || ROUNDED.includes(op))) return false;
  const types = [type, ...operandTypes];
  return types.every(({ kind }) => kind !== 'matrix') && types.some((each) => scalarOf(each) === f16);
}

/** Such as `dot_vec3i`. It says only as much of the types as tells the op's functions apart. */
function helperName(name: string, { op, type, operandTypes }: Use): string {
  if (/pack\d|Packed/.test(name)) return name;
  const showsResult = op === 'repack' || op.startsWith('convert');
  const shown = op === 'select' ? [type] : operandTypes.slice(0, op === 'matrixMul' ? 2 : 1);
  return [name, ...shown.map(typeSuffix), ...(showsResult ? ['to', typeSuffix(type)] : [])].join('_');
}

const PARAMETER_NAMES: Partial<Record<OpName, string>> = {
  extractBits: 'x offset count',
  insertBits: 'x field offset count',
  smoothstep: 'low high x',
  step: 'edge x',
  mix: 'a b weight',
  ldexp: 'x exponent',
  select: 'condition a b',
  reflect: 'incident normal',
  refract: 'incident normal ratio',
  faceForward: 'x incident reference',
  subgroup: 'x selector',
};

function parameterName({ op, operandTypes }: Use, index: number): string {
  return PARAMETER_NAMES[op]?.split(' ')[index] ?? (operandTypes.length === 1 ? 'x' : 'abc'[index]);
}
