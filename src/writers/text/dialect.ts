/**
 * What a language fills in. The defaults are what WGSL and the C-like languages share, and `CDialect` adds what only
 * the latter do. A pointer's expression is the place that it points to.
 */
import type { HeddleError } from '../../base/diagnostics.ts';
import { errorAt } from '../../base/diagnostics.ts';
import type { Span } from '../../base/source.ts';
import type { Layout } from '../../ir/layout.ts';
import { naturalLayout } from '../../ir/layout.ts';
import type { Block, Operation, Parameter, Value } from '../../ir/nodes.ts';
import { constantIn, isOp } from '../../ir/nodes.ts';
import type { OpName } from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import { bool, isInteger, partCount, sameType, scalarOf } from '../../ir/types.ts';
import type { Composite, Constant } from '../../ir/values.ts';
import { Effects } from './effects.ts';
import type { Expression, Operator } from './expression.ts';
import { atom, binary, call, member, not, subscript, swizzle, unary } from './expression.ts';
import type { ForLoop } from './loops.ts';
import type { NameRules } from './names.ts';
import { Names } from './names.ts';
import type { If, Loop, Statement, Switch } from './statements.ts';
import { braced, indent } from './statements.ts';
import { wrap } from './wrapping.ts';

/**
 * - `expression`: each operand is printed once.
 * - `repeats`: an operand may be printed twice, so none is more than a name or a place.
 * - `alone`: each operand is printed once, but it may `emit` lines first, so it is never part of a larger expression.
 * - `statements`: both `repeats` and `alone`.
 */
export type Form = 'expression' | 'repeats' | 'alone' | 'statements';

// prettier-ignore
const OPERATORS: Readonly<Partial<Record<OpName, Operator>>> = {
  add: '+', sub: '-', mul: '*', div: '/', rem: '%', and: '&', or: '|', xor: '^', shl: '<<', shr: '>>',
  eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=',
  matrixAdd: '+', matrixSub: '-', matrixScale: '*', matrixMul: '*',
};

// prettier-ignore
const OPPOSITES: Readonly<Partial<Record<Operator, Operator>>> = {
  '==': '!=', '!=': '==', '<': '>=', '<=': '>', '>': '<=', '>=': '<',
};

const isArithmetic = (operator: Operator) => '+-*/%'.includes(operator);

/** What an instruction without a value gives if it has nothing to print, or has emitted it all. */
export const NOTHING = atom('');

export abstract class Dialect {
  readonly names: Names;
  readonly effects = new Effects();
  /** The helpers and tables that the functions have asked for, each after those that it needs. */
  readonly helpers: string[] = [];
  /** Of what is being printed. */
  span: Span | undefined;
  /** Whether `v.xy` and `vec3(v.xy, z)` exist. If not, `construct` always gets scalars. */
  readonly hasSwizzles: boolean = true;
  readonly #helperNames = new Map<string | Composite, string>();
  #emitted: string[] = [];
  readonly #temporaries = new WeakSet<Expression>();

  constructor(rules: NameRules) {
    this.names = new Names(rules);
  }

  /** As a constructor or a cast spells it. */
  abstract type(type: Type): string;
  protected abstract scalar(constant: Constant): Expression;
  /** The instructions that `operation` does not know. */
  protected abstract builtin(operation: Operation, args: Expression[]): Expression;

  /** This and the next give a declaration without its semicolon. Without a value, a variable starts at zero. */
  abstract variable(name: string, layout: Layout, value: Expression | undefined): string;
  abstract constant(name: string, type: Type, value: Expression): string;
  /** A whole declaration at the module's scope, for a constant array. */
  protected abstract table(name: string, type: Type, value: Expression): string;
  protected abstract loop(loop: Loop): string[];
  protected abstract switch(statement: Switch): string[];

  unsupported(message: string, span = this.span): HeddleError {
    return errorAt('unsupported', message, span);
  }

  /** The name of a declaration that is made once for each `key`, when it is first needed. */
  helper(key: string | Composite, hint: string, declare: (name: string) => string): string {
    let name = this.#helperNames.get(key);
    if (name === undefined) {
      this.#helperNames.set(key, (name = this.names.global(hint)));
      this.helpers.push(declare(name));
    }
    return name;
  }

  formOf(operation: Operation): Form {
    return operation.op === 'shuffle' && (operation.operands.length > 1 || !this.hasSwizzles)
      ? 'repeats'
      : 'expression';
  }

  /** Whether this code may follow `&&` or `||`. If not, it goes in an `if`. */
  canBeRightSide(_arm: Block): boolean {
    return true;
  }

  /** Puts whole lines before the current instruction, whose form must be `alone` or `statements`. */
  emit(...lines: string[]): void {
    this.#emitted.push(...lines);
  }

  /** A name for emitted lines to declare. If the instruction gives it as its value, it is not copied. */
  temporary(hint: string): Expression {
    const temporary = atom(this.names.local(hint));
    this.#temporaries.add(temporary);
    return temporary;
  }

  isEmitted(expression: Expression): boolean {
    return this.#temporaries.has(expression);
  }

  takeEmitted(): string[] {
    return this.#emitted.splice(0);
  }

  /** A literal, an override or a module's variable. */
  leaf(value: Value): Expression {
    if (value.kind === 'constant') return this.scalar(value);
    if (value.kind !== 'composite') return atom(this.names.of(value));
    if (value.type.kind !== 'array' || !value.parts) return this.composite(value);
    return atom(this.helper(value, 'table', (name) => wrap(this.table(name, value.type, this.composite(value)))));
  }

  /** Spelt out in full. */
  composite(value: Composite): Expression {
    const { type, parts } = value;
    if (type.kind === 'vector' && (parts ?? []).every((part) => part === value.part(0)))
      return this.#splat(type, this.leaf(value.part(0)));
    if (!parts) return this.zero(type);
    return this.construct(
      type,
      parts.map((part) => (part.kind === 'composite' ? this.composite(part) : this.scalar(part))),
    );
  }

  /** Of a matrix, an array or a struct. */
  protected abstract zero(type: Type): Expression;

  construct(type: Type, parts: readonly Expression[]): Expression {
    return call(this.type(type), parts);
  }

  protected splat(type: Type, scalar: Expression): Expression {
    return this.construct(type, [scalar]);
  }

  #splat(type: Type, scalar: Expression): Expression {
    return { ...this.splat(type, scalar), scalar };
  }

  /** How a function's body refers to a parameter. */
  parameter(_parameter: Parameter, name: string): Expression {
    return atom(name);
  }

  /** How a call passes a value. */
  protected argument(_value: Value, expression: Expression): Expression {
    return expression;
  }

  /** For `access` and `extract`. `whole` is the pointer or the composite, and `type` what it holds. */
  protected part(whole: Expression, type: Type, index: Value, at: Expression): Expression {
    if (index.kind !== 'constant') return subscript(whole, at);
    if (type.kind === 'struct') return member(whole, this.names.member(type, index.value));
    if (type.kind === 'vector' && index.value >= 0 && index.value < type.count) return swizzle(whole, [index.value]);
    return subscript(whole, index.value >= 0 && index.value < 2 ** 31 ? atom(`${index.value}`) : at);
  }

  /** The infix operator that is this instruction, if one is. */
  protected operator({ op, type }: Operation): Operator | undefined {
    return op === 'xor' && scalarOf(type) === bool ? '!=' : OPERATORS[op];
  }

  /** The operator with which a store of this instruction's value can be a compound assignment, if it can. */
  updateOperator(_store: Operation, value: Operation): Operator | undefined {
    const operator = this.formOf(value) === 'expression' ? this.operator(value) : undefined;
    const suits = operator && !OPPOSITES[operator] && scalarOf(value.type) !== bool;
    return suits && sameType(value.type, value.operands[0].type) ? operator : undefined;
  }

  update(store: Operation, operation: Operation, place: Expression, value: Expression): string {
    const operator = this.updateOperator(store, operation) as Operator;
    const isUnit = isInteger(operation.type) && constantIn(operation.operands[1])?.value === 1;
    if (isUnit && !place.address && (operator === '+' || operator === '-')) return place.text + operator + operator;
    return `${place.text} ${operator}= ${((isArithmetic(operator) && value.scalar) || value).text}`;
  }

  /** The value of an instruction, or the statement that it is, without the semicolon. */
  operation(operation: Operation, args: Expression[]): Expression {
    const { op, type, operands } = operation;
    const [first, second] = args;
    const operator = this.operator(operation);
    if (operator) return this.#infix(operation, operator, first, second);
    if (isOp(operation, 'shuffle')) return this.#shuffle(operation, operation.attribute, args);
    if (isOp(operation, 'call'))
      return call(
        this.names.of(operation.attribute),
        args.map((arg, index) => this.argument(operands[index], arg)),
      );
    switch (op) {
      case 'load':
        return first;
      case 'store':
        return atom(`${first.text} = ${second.text}`);
      case 'access':
      case 'extract': {
        const whole = operands[0].type;
        return this.part(first, whole.kind === 'pointer' ? whole.layout.type : whole, operands[1], second);
      }
      case 'construct':
        return this.construct(type, args);
      case 'splat':
        return this.#splat(type, first);
      case 'neg':
        return unary('-', first);
      case 'not':
        return type === bool ? not(first) : unary(scalarOf(type) === bool ? '!' : '~', first);
      default:
        return this.builtin(operation, args);
    }
  }

  #infix({ type, operands }: Operation, operator: Operator, left: Expression, right: Expression): Expression {
    if (isArithmetic(operator) && type.kind === 'vector' && operands.every((operand) => operand.type === type))
      return right.scalar ? binary(left, operator, right.scalar) : binary(left.scalar ?? left, operator, right);
    const result = binary(left, operator, right);
    // With a NaN, `a < b` and `a >= b` are both false.
    const isTotal = type === bool && (isInteger(operands[0].type) || operator === '==' || operator === '!=');
    const opposite = isTotal ? OPPOSITES[operator] : undefined;
    return opposite ? { ...result, opposite: { ...binary(left, opposite, right), opposite: result } } : result;
  }

  #shuffle({ type, operands }: Operation, components: readonly number[], args: Expression[]): Expression {
    const count = partCount(operands[0].type);
    if (this.hasSwizzles && components.every((at) => at < count)) return swizzle(args[0], components);
    return this.construct(
      type,
      components.map((at) => swizzle(args[Math.floor(at / count)], [at % count])),
    );
  }

  /** A variable that is assigned before it is read. */
  result(name: string, type: Type): string {
    return this.variable(name, naturalLayout(type), undefined);
  }

  /** A statement that drops an instruction's value. */
  ignore(_operation: Operation, value: Expression): string {
    return value.text;
  }

  /** `isLast` if the function's body ends with it. */
  return(value: Expression | undefined, isLast: boolean): string[] {
    return value ? [`return ${value.text};`] : isLast ? [] : ['return;'];
  }

  lines(statements: readonly Statement[]): string[] {
    return statements.flatMap((statement) => {
      switch (statement.kind) {
        case 'simple':
          return `${statement.text};`;
        case 'lines':
          return statement.lines;
        case 'if':
          return this.#if(statement);
        case 'switch':
          return this.switch(statement);
        case 'loop':
          return this.loop(statement);
        default:
          return `${statement.kind};`;
      }
    });
  }

  /** As it follows `if`, `while` or `switch`. */
  protected condition({ text }: Expression): string {
    return `(${text})`;
  }

  #if({ condition, then, otherwise }: If): string[] {
    const opening = `if ${this.condition(condition)}`;
    if (otherwise.length === 0) return braced(opening, this.lines(then));
    const isChain = otherwise.length === 1 && otherwise[0].kind === 'if';
    const [first, ...rest] = isChain ? this.lines(otherwise) : ['{', ...indent(this.lines(otherwise)), '}'];
    return [`${opening} {`, ...indent(this.lines(then)), `} else ${first}`, ...rest];
  }

  /** A `for`, or a `while` if it has no steps. `endless` opens one that has no condition either. */
  protected forLoop(loop: Loop, { condition, steps, body }: ForLoop, endless: string): string[] {
    if (steps.length === 0 && !loop.start)
      return braced(condition ? `while ${this.condition(condition)}` : endless, this.lines(body));
    const parts = [loop.start?.text ?? '', condition?.text ?? '', steps.map(({ text }) => text).join(', ')];
    return braced(`for (${parts.join('; ').replace(/ (?=;|$)/g, '')})`, this.lines(body));
  }
}
