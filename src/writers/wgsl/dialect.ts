import { floatDigits } from '../../ir/digits.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Func, Operation, Parameter, Value } from '../../ir/nodes.ts';
import { isOp } from '../../ir/nodes.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, scalarOf, u32, voidType } from '../../ir/types.ts';
import type { Constant, Literal, Override } from '../../ir/values.ts';
import { constant as constantOf, constantFromBits } from '../../ir/values.ts';
import { findBuiltin } from '../../readers/wgsl/builtins/table.ts';
import { isTexelFormat, isTextureName } from '../../readers/wgsl/check/texture-types.ts';
import { shapeNamed } from '../../readers/wgsl/check/type-names.ts';
import { identifierProblem } from '../../readers/wgsl/syntax/words.ts';
import type { Form } from '../text/dialect.ts';
import { Dialect } from '../text/dialect.ts';
import type { Expression, Operator } from '../text/expression.ts';
import { addressOf, atom, binary, call, dereference, signed } from '../text/expression.ts';
import { printResult } from '../text/function-printer.ts';
import { integerDigits } from '../text/literals.ts';
import { asForLoop, isExitTest } from '../text/loops.ts';
import type { Loop, Switch } from '../text/statements.ts';
import { braced, indent } from '../text/statements.ts';
import { amongWords } from '../text/words.ts';
import { printBuiltin } from './builtins.ts';
import { Types } from './types.ts';

const isPredeclared = amongWords(`bool f16 f32 i32 u32 array atomic ptr sampler sampler_comparison bitcast read write
read_write function private workgroup uniform storage`);

const isIdentifier = (hint: string) => /^(_(?!_)\p{XID_Continue}|\p{XID_Start})\p{XID_Continue}*$/u.test(hint);
const isKeyword = (name: string) => identifierProblem(name) !== undefined;

function isReserved(name: string): boolean {
  if (isKeyword(name) || isPredeclared(name) || isTextureName(name) || isTexelFormat(name)) return true;
  return shapeNamed(name) !== undefined || findBuiltin(name) !== undefined;
}

/** A const-expression is never an infinity or a NaN. */
export function isFinite(literal: Literal): boolean {
  return literal.kind === 'constant' ? Number.isFinite(literal.value) : (literal.parts ?? []).every(isFinite);
}

export class WgslDialect extends Dialect {
  /** What the output must `enable`. */
  readonly extensions = new Set<string>();
  readonly types = new Types(this, this.extensions);
  /** The first barrier, or else the first other instruction that needs uniform control flow. */
  collective: Operation | undefined;
  /** The module's variables and functions that the current function has named. */
  #mentioned = new Set<Value | Func>();
  readonly #mentions = new Map<Value | Func, ReadonlySet<Value | Func>>();
  readonly #definitionOf: (override: Override) => Func | undefined;

  constructor(definitionOf: (override: Override) => Func | undefined) {
    super({ isReserved, isKeyword, isIdentifier });
    this.#definitionOf = definitionOf;
  }

  type(type: Type): string {
    return this.types.name(type);
  }

  /** The default of a declared override, or the value of a derived one. */
  definition(override: Override): Expression | undefined {
    const func = this.#definitionOf(override);
    return func && printResult(this, func);
  }

  endFunction(func: Func): void {
    this.#mentions.set(func, this.#mentioned);
    this.#mentioned = new Set();
  }

  /** What the text of a function that has ended names, itself or in what it calls. */
  mentionedBy(func: Func): ReadonlySet<Value | Func> {
    const found = new Set(this.#mentions.get(func));
    for (const named of found) for (const further of this.#mentions.get(named) ?? []) found.add(further);
    return found;
  }

  override leaf(value: Value): Expression {
    if (value.kind === 'variable') this.#mentioned.add(value);
    if (value.kind === 'composite' && !isFinite(value)) return this.composite(value);
    return (value.kind === 'override' && !value.declaration && this.definition(value)) || super.leaf(value);
  }

  protected scalar(constant: Constant): Expression {
    const { type, value } = constant;
    const spelt = this.type(type);
    if (type === bool) return atom(`${value !== 0}`);
    if (type.family !== 'float') return signed(integerDigits(constant) + (type === u32 ? 'u' : ''));
    if (Number.isFinite(value)) return signed(floatDigits(constant) + (type === f32 ? '' : 'h'));
    const helper = this.helper(
      'float',
      'float_from_bits',
      (name) => `fn ${name}(bits: u32) -> f32 {\n  return bitcast<f32>(bits);\n}`,
    );
    const float = call(helper, [
      this.scalar(constantFromBits(u32, (type === f32 ? constant : constantOf(f32, value)).bits)),
    ]);
    return type === f32 ? float : call(spelt, [float]);
  }

  protected zero(type: Type): Expression {
    return call(this.type(type), []);
  }

  variable(name: string, { type }: Layout, value: Expression | undefined): string {
    return value ? `var ${name} = ${value.text}` : `var ${name}: ${this.type(type)}`;
  }

  constant(name: string, _type: Type, value: Expression): string {
    return `let ${name} = ${value.text}`;
  }

  protected table(name: string, _type: Type, value: Expression): string {
    return `const ${name} = ${value.text};`;
  }

  override parameter({ type }: Parameter, name: string): Expression {
    return type.kind === 'pointer' ? dereference(atom(name)) : atom(name);
  }

  protected override argument({ type }: Value, expression: Expression): Expression {
    return type.kind === 'pointer' ? addressOf(expression) : expression;
  }

  override ignore({ op }: Operation, value: Expression): string {
    return op === 'call' || op === 'atomic' ? value.text : `_ = ${value.text}`;
  }

  override formOf(operation: Operation): Form {
    return isOp(operation, 'atomic') && operation.attribute === 'compareExchange'
      ? 'statements'
      : super.formOf(operation);
  }

  protected override operator(operation: Operation): Operator | undefined {
    return operation.op === 'floatRem' ? '%' : super.operator(operation);
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const { op, type } = operation;
    if (isOp(operation, 'call')) this.#mentioned.add(operation.attribute);
    if (op === 'neg' && scalarOf(type) === u32) return binary(atom('0u'), '-', args[0]);
    return super.operation(operation, args);
  }

  protected builtin(operation: Operation, args: Expression[]): Expression {
    const { op, type } = operation;
    if (type !== voidType && type.kind !== 'handle') this.type(type);
    if (op.startsWith('subgroup')) this.extensions.add('subgroups');
    const isSampling = isOp(operation, 'texture') && findBuiltin(operation.attribute.builtin)?.kind === 'derivative';
    if (op === 'barrier' && this.collective?.op !== 'barrier') this.collective = operation;
    if (isSampling || op === 'derivative' || op.startsWith('subgroup')) this.collective ??= operation;
    return printBuiltin(this, operation, args);
  }

  protected override condition({ text }: Expression): string {
    return text;
  }

  protected switch({ selector, cases }: Switch): string[] {
    const clauses = cases.flatMap(({ labels, isDefault, body }) => {
      const head =
        labels.length === 0 ? 'default' : `case ${[...labels, ...(isDefault ? ['default'] : [])].join(', ')}`;
      return isDefault || labels.length > 0 ? braced(`${head}:`, this.lines(body)) : [];
    });
    return braced(`switch ${selector.text}`, clauses);
  }

  protected loop(loop: Loop): string[] {
    const counted = asForLoop(loop, 1);
    if (counted) return this.forLoop(loop, counted, 'loop');
    const { start, head, body, continuing } = loop;
    const last = continuing.at(-1);
    const ending = isExitTest(last) ? [`break if ${last.condition.text};`] : [];
    const rest = [...this.lines(continuing.slice(0, continuing.length - ending.length)), ...ending];
    const lines = braced('loop', [...this.lines([...head, ...body]), ...braced('continuing', rest)]);
    return start ? ['{', ...indent([`${start.text};`, ...lines]), '}'] : lines;
  }
}
