/** CUDA's vectors are bare structs. What is done to one is a helper that does it to each component. */
import type { Layout } from '../../ir/layout.ts';
import type { Value } from '../../ir/nodes.ts';
import { isOp, Operation, Parameter } from '../../ir/nodes.ts';
import { OPS } from '../../ir/ops/index.ts';
import type { Type, VectorType } from '../../ir/types.ts';
import { bool, scalarOf } from '../../ir/types.ts';
import type { Composite } from '../../ir/values.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { atom, binary, call, subscript, swizzle, unary } from '../text/expression.ts';
import { functionFor } from './builtins.ts';
import { isAlwaysPacked } from './layouts.ts';
import { componentAt } from './prelude.ts';
import { ScalarDialect } from './scalar-dialect.ts';

export class CudaDialect extends ScalarDialect {
  override readonly hasSwizzles = false;
  /** Each helper that makes a splat, by its declaration. An operator takes the scalar instead, so it may go unused. */
  readonly splats = new Map<string, string>();

  protected override isPacked(layout: Layout): boolean {
    return super.isPacked(layout) && !isAlwaysPacked(layout.type as VectorType);
  }

  protected packed({ element, count }: VectorType): string {
    return this.array(this.type(element), count);
  }

  protected unpack(type: VectorType, place: Expression): Expression {
    const name = this.#builder(`to_${this.type(type)}`, type, [this.packed(type)], (at, [a]) =>
      subscript(a, atom(`${at}`)),
    );
    return call(name, [place]);
  }

  protected pack(type: VectorType, value: Expression): Expression {
    const body = (a: Expression) => [`return {${this.#each(type, (at) => swizzle(a, [at]))}};`];
    return call(this.overload('to_array', this.packed(type), [this.type(type)], body), [value]);
  }

  #each({ count }: VectorType, component: (at: number) => Expression): string {
    return Array.from({ length: count }, (_, at) => component(at).text).join(', ');
  }

  /** Declares a helper that gives a vector. */
  #builder(
    hint: string,
    type: VectorType,
    parameters: string[],
    component: (at: number, args: Expression[]) => Expression,
  ): string {
    return this.overload(hint, this.type(type), parameters, (...args) => [
      `return {${this.#each(type, (at) => component(at, args))}};`,
    ]);
  }

  override composite(value: Composite): Expression {
    const { type } = value;
    if (type.kind !== 'vector') return super.composite(value);
    const parts = Array.from({ length: type.count }, (_, at) => this.leaf(value.part(at)));
    return {
      ...this.construct(type, parts),
      scalar: parts.every(({ text }) => text === parts[0].text) ? parts[0] : undefined,
    };
  }

  protected override splat(type: VectorType, scalar: Expression): Expression {
    const [vector, element] = [this.type(type), this.type(type.element)];
    const name = this.helper(`splat ${vector}`, `splat_${vector}`, (name) => {
      const declaration = `${this.qualifier}${vector} ${name}(${element} a) {\n  return {${this.#each(type, () => atom('a'))}};\n}`;
      this.splats.set(declaration, name);
      return declaration;
    });
    return call(name, [scalar]);
  }

  protected override part(whole: Expression, type: Type, index: Value, at: Expression): Expression {
    if (type.kind === 'struct' && whole.address && index.kind === 'constant')
      return atom(`${whole.address.text}->${this.names.member(type, index.value)}`);
    if (type.kind !== 'vector' || (index.kind === 'constant' && index.value >= 0 && index.value < type.count))
      return super.part(whole, type, index, at);
    const hint = `component${type.count}`;
    return call(
      this.helper(hint, hint, (name) => componentAt(name, type.count)),
      [whole, at],
    );
  }

  override updateOperator(store: Operation, value: Operation): Operator | undefined {
    if (value.type.kind !== 'vector') return super.updateOperator(store, value);
    return /^(add|sub|mul|div)$/.test(value.op) ? super.updateOperator(store, value) : undefined;
  }

  override update(store: Operation, operation: Operation, place: Expression, value: Expression): string {
    const { type } = operation;
    if (type.kind === 'vector') {
      const parameters = [`${this.type(type)}&`, this.type(value.scalar ? type.element : type)];
      this.overload(`operator${this.operator(operation)}=`, 'void', parameters, (a, b) => [
        `a = ${this.operation(operation, [a, value.scalar ? { ...b, scalar: b } : b]).text};`,
      ]);
    }
    return super.update(store, operation, place, value);
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    const isEach = isOp(operation, 'subgroup') ? operation.attribute === 'subgroupShuffle' : OPS[op].componentWise;
    const isChoice = op === 'select' && operands[0].type === bool;
    return type.kind === 'vector' && isEach && !isChoice
      ? this.#onEach(operation, type, args)
      : super.operation(operation, args);
  }

  #onEach(operation: Operation, type: VectorType, given: Expression[]): Expression {
    const { op, operands, attribute, span } = operation;
    const prefix = op === 'neg' ? '-' : op === 'not' ? (type.element === bool ? '!' : '~') : undefined;
    const infix = this.operator(operation);
    const scalarAt = infix ? given.findLastIndex(({ scalar }) => scalar) : -1;
    const args = given.map((arg, at) => (at === scalarAt && arg.scalar) || arg);
    const types = operands.map(({ type }, at) => (at === scalarAt ? scalarOf(type) : type));
    const onScalars = new Operation(
      op,
      type.element,
      types.map((each) => new Parameter(scalarOf(each))),
      attribute,
      span,
    );
    const hint = (infix ?? prefix) ? `operator${infix ?? prefix}` : this.#helperName(operation, type);
    const name = this.#builder(
      hint,
      type,
      types.map((each) => this.type(each)),
      (at, values) =>
        this.operation(
          onScalars,
          values.map((value, index) => (types[index].kind === 'vector' ? swizzle(value, [at]) : value)),
        ),
    );
    return infix ? binary(args[0], infix, args[1]) : prefix ? unary(prefix, args[0]) : call(name, args);
  }

  /** Named after the type too, so that it hides no function on scalars. */
  #helperName({ op }: Operation, type: VectorType): string {
    const stem = functionFor(op, type.element)?.replace(/^_+|f$/g, '');
    return `${op === 'convert' ? 'to' : op === 'bitcast' ? 'as' : op === 'subgroup' ? 'shuffle' : (stem ?? op)}_${this.type(type)}`;
  }
}
