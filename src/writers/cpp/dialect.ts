/** What MSL and CUDA share as dialects of C++. A pointer is a reference, and an array is `array<T, N>`. */
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import type { Func, Operation, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import type { HandleType, MatrixType, PointerType, ScalarType, StructType, Type, VectorType } from '../../ir/types.ts';
import { isInteger, scalarOf, u32, unsignedOfSize, withScalar } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { isPacked } from '../../passes/legalise/layout-rules.ts';
import { isIn, layoutAt } from '../../passes/legalise/pointers.ts';
import { CDialect } from '../text/c-dialect.ts';
import type { Form } from '../text/dialect.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { atom, binary, call, list, subscript, unary } from '../text/expression.ts';
import { printFunction } from '../text/function-printer.ts';
import { braced } from '../text/statements.ts';
import { signature } from './arguments.ts';
import { safeSteps } from './counters.ts';

/** The ops that C++ leaves undefined when a signed result does not fit. */
const WRAPPING: Readonly<Partial<Record<OpName, Operator>>> = { add: '+', sub: '-', mul: '*', neg: '-', shl: '<<' };

export function isRuntimeArray({ type }: Layout): boolean {
  return type.kind === 'array' && type.count === undefined;
}

export abstract class CppDialect extends CDialect {
  /** What the current entry point calls the variables that it declares. */
  protected readonly declared = new Map<Value, Expression>();
  /** What comes before the result type of a function that is no entry point. */
  protected abstract readonly qualifier: string;
  readonly #structLayouts = new Map<Type, Layout>();
  readonly #writable = new Set<Type>();
  readonly #safeSteps: ReadonlySet<Operation>;
  readonly #keys = new Set<string | StructType>();
  readonly #overloads = new Map<string, string>();

  constructor(module: Module, isReserved: (name: string) => boolean) {
    super({ isReserved });
    this.#safeSteps = new Set(module.functions.flatMap(safeSteps));
    for (const variable of module.variables) {
      if (variable.coherence === 'volatile')
        throw this.unsupported('volatile memory cannot be written as C++', variable.span);
      if (variable.writable) this.#writable.add(variable.type);
    }
    for (const space of ['workgroup', 'uniform', 'storage'] as const)
      for (const variable of module.variables) if (isIn(variable, space)) this.#noteStructs(layoutAt(variable));
    for (const { func, name } of module.entryPoints) this.names.of(func, name);
    for (const func of module.functions) this.names.of(func);
  }

  protected abstract numeric(type: ScalarType | VectorType | MatrixType): string;
  protected abstract handle(type: HandleType): string;
  /** A vector with no more than its scalars' alignment. */
  protected abstract packed(type: VectorType): string;
  protected abstract unpack(type: VectorType, place: Expression): Expression;
  protected abstract pack(type: VectorType, value: Expression): Expression;
  /** The type of a parameter that is a pointer. */
  protected abstract reference(type: PointerType): string;
  protected abstract atomic(operation: AtomicOperation, pointer: Value, args: readonly Expression[]): Expression;
  protected abstract workgroupBarrier(): string;

  #noteStructs(layout: Layout): void {
    if (layout.kind === 'sequence') this.#noteStructs(layout.element);
    if (layout.kind !== 'struct') return;
    this.#structLayouts.set(layout.type, layout);
    for (const member of layout.members) this.#noteStructs(member.layout);
  }

  type(type: Type): string {
    switch (type.kind) {
      case 'void':
      case 'memory':
        return 'void';
      case 'array':
        return this.stored(naturalLayout(type));
      case 'struct':
        this.declareOnce(type, () => this.#struct(type));
        return this.names.of(type);
      case 'pointer':
        return this.reference(type);
      case 'handle':
        return this.handle(type);
      default:
        return this.numeric(type);
    }
  }

  /** The type of memory with this layout. For an array whose length is not fixed, that of an element. */
  protected stored(layout: Layout): string {
    if (layout.kind !== 'sequence' || layout.type.kind === 'matrix') return this.type(layout.type);
    const { type, element } = layout;
    if (type.kind === 'vector') return this.isPacked(layout) ? this.packed(type) : this.type(type);
    return typeof type.count === 'number' ? this.array(this.stored(element), type.count) : this.stored(element);
  }

  protected isPacked(layout: Layout): boolean {
    return isPacked(layout);
  }

  protected array(element: string, count: number): string {
    return `array<${element}, ${count}>`;
  }

  #struct(type: StructType): string {
    const layout = this.#structLayouts.get(type) ?? naturalLayout(type);
    const members = (layout.kind === 'struct' ? layout.members : []).map(
      ({ layout }, index) =>
        `${this.stored(layout)} ${this.names.member(type, index)}${isRuntimeArray(layout) ? '[1]' : ''};`,
    );
    return braced(`struct ${this.names.of(type)}`, members, ';').join('\n');
  }

  protected isReadOnly(type: PointerType): boolean {
    return type.space === 'uniform' || (type.space === 'storage' && !this.#writable.has(type));
  }

  declareOnce(key: string | StructType, declare: () => string): void {
    if (this.#keys.has(key)) return;
    this.#keys.add(key);
    this.helpers.push(declare());
  }

  /** Declares one overload of a helper or an operator, whose parameters are `a`, `b` and `c`, and gives its name. */
  overload(
    hint: string,
    result: string,
    parameters: readonly string[],
    body: (...args: Expression[]) => string[],
  ): string {
    const name = this.#overloads.get(hint) ?? (hint.startsWith('operator') ? hint : this.names.global(hint));
    this.#overloads.set(hint, name);
    const args = parameters.map((_, index) => atom('abc'[index]));
    const header = `${this.qualifier}${result} ${name}(${list(parameters.map((type, index) => `${type} ${args[index].text}`))})`;
    this.declareOnce(header, () => braced(header, body(...args)).join('\n'));
    return name;
  }

  cast(type: Type, value: Expression): Expression {
    const name = this.type(type);
    return name.includes(' ') ? unary(`(${name})`, value) : call(name, [value]);
  }

  override declarator(name: string, type: Type): string {
    return `${this.type(type)} ${name}`;
  }

  override variable(name: string, layout: Layout, value: Expression | undefined): string {
    return value || layout.kind === 'scalar'
      ? super.variable(name, layout, value)
      : `${this.stored(layout)} ${name} = {}`;
  }

  override constant(name: string, type: Type, value: Expression): string {
    return `const ${super.constant(name, type, value)}`;
  }

  protected override zero(type: Type): Expression {
    return atom(`${this.type(type)}{}`);
  }

  override construct(type: Type, parts: readonly Expression[]): Expression {
    return atom(`${this.type(type)}{${list(parts)}}`);
  }

  override leaf(value: Value): Expression {
    return this.declared.get(value) ?? super.leaf(value);
  }

  override ignore({ op }: Operation, value: Expression): string {
    return op === 'call' || op === 'atomic' ? value.text : unary('(void)', value).text;
  }

  override formOf(operation: Operation): Form {
    return operation.op === 'workgroupUniformLoad' ? 'statements' : super.formOf(operation);
  }

  /** Narrow integers count as signed, since C++ computes with them as `int`. */
  #wraps(operation: Operation): boolean {
    if (!WRAPPING[operation.op] || this.#safeSteps.has(operation)) return false;
    const scalar = scalarOf(operation.type);
    return isInteger(scalar) && (scalar.family === 'signed' || scalar.bits < 32);
  }

  override updateOperator(store: Operation, value: Operation): Operator | undefined {
    const isPlain = !this.#wraps(value) && value.op !== 'matrixMul' && !this.isPacked(layoutAt(store.operands[0]));
    return isPlain ? super.updateOperator(store, value) : undefined;
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    if (isOp(operation, 'atomic')) return this.atomic(operation.attribute, operands[0], args);
    if (op === 'workgroupUniformLoad') return this.#loadUniformly(operation, args[0]);
    if (operands[0]?.type.kind === 'pointer' && this.isPacked(operands[0].type.layout))
      return this.#onPacked(operation, args);
    if (this.#wraps(operation)) return this.#wrapping(operation, args);
    const result = super.operation(operation, args);
    const isPromoted = isInteger(type) && scalarOf(type).bits < 32 && (op === 'not' || this.operator(operation));
    return isPromoted ? this.cast(type, result) : result;
  }

  #onPacked(operation: Operation, [place, value]: Expression[]): Expression {
    const type = layoutAt(operation.operands[0]).type as VectorType;
    if (operation.op === 'load') return this.unpack(type, place);
    return operation.op === 'store' ? atom(`${place.text} = ${this.pack(type, value).text}`) : subscript(place, value);
  }

  #wrapping({ op, type, operands }: Operation, args: Expression[]): Expression {
    const scalar = scalarOf(type);
    const unsigned = withScalar(type, scalar.bits < 32 ? u32 : unsignedOfSize(scalar));
    const operator = WRAPPING[op] as Operator;
    const parameters = operands.map((operand) => this.type(operand.type));
    const name = this.overload(`wrapping_${op}`, this.type(type), parameters, (...values) => {
      const [a, b] = values.map((value) => this.cast(unsigned, value));
      return [`return ${this.cast(type, op === 'neg' ? unary(operator, a) : binary(a, operator, b)).text};`];
    });
    return call(name, args);
  }

  #loadUniformly(operation: Operation, place: Expression): Expression {
    const [pointer] = operation.operands;
    const layout = layoutAt(pointer);
    const value = layout.kind === 'scalar' && layout.atomic ? this.atomic('load', pointer, [place]) : place;
    return this.loadBetween(this.workgroupBarrier(), operation, value);
  }

  /** Gives a variable a name within the current entry point. */
  declare(variable: Variable): string {
    const name = this.names.local(variable.name);
    this.declared.set(variable, atom(name));
    return name;
  }

  /** A private variable, at the top of an entry point. */
  privateVariable(variable: Variable): string {
    const value = variable.initializer && this.leaf(variable.initializer);
    return `${this.variable(this.declare(variable), layoutAt(variable), value)};`;
  }

  /** One that is no entry point. */
  plainFunction(func: Func): string {
    return printFunction(this, func, (names) => {
      const opening = `${this.qualifier}${func.resultTypes.length > 0 ? this.type(func.resultTypes[0]) : 'void'} ${this.names.of(func)}`;
      return {
        header: signature(
          opening,
          func.parameters.map(({ type }, index) => this.declarator(names[index], type)),
        ),
      };
    });
  }
}
