/** What GLSL, HLSL, MSL and CUDA share beyond `Dialect`: C's declarations, literals and control flow. */
import { floatDigits } from '../../ir/digits.ts';
import type { Layout } from '../../ir/layout.ts';
import type { Func, Operation } from '../../ir/nodes.ts';
import type { ScalarType, Type } from '../../ir/types.ts';
import { bool, partCount, unsignedOfSize, voidType } from '../../ir/types.ts';
import type { Constant } from '../../ir/values.ts';
import { Composite, constantFromBits, zero } from '../../ir/values.ts';
import { Dialect } from './dialect.ts';
import type { Expression, Operator } from './expression.ts';
import { atom, binary, choice, signed } from './expression.ts';
import { integerDigits, isLeastInteger } from './literals.ts';
import { asDoLoop, asForLoop, beforeBreaks } from './loops.ts';
import type { Loop, Switch } from './statements.ts';
import { braced } from './statements.ts';

export abstract class CDialect extends Dialect {
  /** The literal of a type with these digits, which may have a minus sign: `1.5f`, `2u`, `half(1.0)`. */
  protected abstract number(type: ScalarType, digits: string): string;
  /** The float with the bits of this unsigned integer. Infinities and NaNs are written so. */
  protected abstract fromBits(type: ScalarType, bits: Expression): Expression;

  /** `float name[2][3]`. A language whose arrays are templates gives `${this.type(type)} ${name}`. */
  declarator(name: string, type: Type): string {
    const lengths = type.kind === 'handle' ? (type.lengths ?? []) : [];
    if (type.kind !== 'array') return `${this.type(type)} ${name}${lengths.map((length) => `[${length}]`).join('')}`;
    const length = typeof type.count === 'object' ? this.leaf(type.count).text : (type.count ?? '');
    return this.declarator(`${name}[${length}]`, type.element);
  }

  /** For a language that copies a pointer's target in and out. */
  copyingHeader({ parameters, resultTypes }: Func, name: string, names: readonly string[]): string {
    const declarators = parameters.map(({ type, isResult }, index) =>
      type.kind === 'pointer'
        ? `${isResult ? 'out' : 'inout'} ${this.declarator(names[index], type.layout.type)}`
        : this.declarator(names[index], type),
    );
    return `${this.type(resultTypes.at(0) ?? voidType)} ${name}(${declarators.join(', ')})`;
  }

  /** `workgroupUniformLoad`, whose form must be `statements`. */
  protected loadBetween(barrier: string, { name = 'loaded', type }: Operation, value: Expression): Expression {
    const loaded = this.temporary(name);
    this.emit(`${barrier};`, `${this.constant(loaded.text, type, value)};`, `${barrier};`);
    return loaded;
  }

  protected scalar(constant: Constant): Expression {
    const { type, bits, value } = constant;
    if (type === bool) return atom(`${value !== 0}`);
    if (type.family === 'float') {
      if (Number.isFinite(value)) return signed(this.number(type, floatDigits(constant)));
      return this.fromBits(type, this.scalar(constantFromBits(unsignedOfSize(type), bits)));
    }
    if (type.bits < 32 || !isLeastInteger(constant)) return signed(this.number(type, integerDigits(constant)));
    return binary(signed(this.number(type, `${BigInt(bits) + 1n}`)), '-', atom(this.number(type, '1')));
  }

  protected zero(type: Type): Expression {
    const whole = new Composite(type);
    return this.construct(
      type,
      Array.from({ length: partCount(type) }, (_, index) => this.leaf(whole.part(index))),
    );
  }

  variable(name: string, { type }: Layout, value: Expression | undefined): string {
    return `${this.declarator(name, type)} = ${(value ?? this.leaf(zero(type))).text}`;
  }

  constant(name: string, type: Type, value: Expression): string {
    return `${this.declarator(name, type)} = ${value.text}`;
  }

  override result(name: string, type: Type): string {
    return this.declarator(name, type);
  }

  protected table(name: string, type: Type, value: Expression): string {
    return `const ${this.declarator(name, type)} = ${value.text};`;
  }

  protected override operator(operation: Operation): Operator | undefined {
    const operator = super.operator(operation);
    return operation.type === bool && (operator === '&' || operator === '|')
      ? (`${operator}${operator}` as Operator)
      : operator;
  }

  override operation(operation: Operation, args: Expression[]): Expression {
    const isChoice = operation.op === 'select' && operation.operands[0].type === bool;
    return isChoice ? choice(args[0], args[1], args[2]) : super.operation(operation, args);
  }

  protected switch({ selector, cases }: Switch): string[] {
    const clauses = cases.flatMap(({ labels, isDefault, body, isOpen }) => {
      const heads = [...labels.map((label) => `case ${label}:`), ...(isDefault ? ['default:'] : [])];
      return [
        ...heads.slice(0, -1),
        ...braced(heads[heads.length - 1], [...this.lines(body), ...(isOpen ? ['break;'] : [])]),
      ];
    });
    return braced(`switch (${selector.text})`, clauses);
  }

  protected loop(loop: Loop): string[] {
    const counted = asForLoop(loop, Infinity);
    const tested = counted?.condition || loop.start ? undefined : asDoLoop(loop);
    if (tested) return braced('do', this.lines(tested.body), ` while (${tested.condition.text});`);
    return this.forLoop(loop, counted ?? this.#withOnceLoop(loop), 'while (true)');
  }

  /** Where the continuing part is too much for a `for`, the body is a loop that runs once, and `continue` ends it. */
  #withOnceLoop({ head, body, continuing }: Loop) {
    const flag = this.names.unique('done');
    const once = this.lines(beforeBreaks(body, { kind: 'lines', lines: [`${flag} = true;`] }));
    const lines = [
      `bool ${flag} = false;`,
      ...braced('do', once, ' while (false);'),
      ...braced(`if (${flag})`, ['break;']),
    ];
    return { condition: undefined, steps: [], body: [...head, { kind: 'lines', lines } as const, ...continuing] };
  }
}
