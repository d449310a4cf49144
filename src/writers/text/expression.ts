/**
 * Expressions as text. Parentheses follow WGSL's rules, which are the strictest: what they allow means the same in C,
 * and no compiler warns of it.
 */

export type Operator =
  '*' | '/' | '%' | '+' | '-' | '<<' | '>>' | '<' | '<=' | '>' | '>=' | '==' | '!=' | '&' | '|' | '^' | '&&' | '||';

export interface Expression {
  readonly text: string;
  /** How loosely it binds. */
  readonly rank: number;
  readonly operator?: Operator;
  /** For a vector with one value in every component: that value. */
  readonly scalar?: Expression | undefined;
  /** Its logical negation, where that needs no `!`. */
  readonly opposite?: Expression | undefined;
  /** For a place that is written `*p`: `p`. */
  readonly address?: Expression | undefined;
}

const [ATOM, UNARY, PRODUCT, SUM, BITS, COMPARISON, LOGIC, CHOICE] = [0, 1, 2, 3, 4, 5, 6, 7];

// prettier-ignore
const RANKS: Readonly<Record<Operator, number>> = {
  '*': PRODUCT, '/': PRODUCT, '%': PRODUCT, '+': SUM, '-': SUM,
  '<<': BITS, '>>': BITS, '&': BITS, '|': BITS, '^': BITS,
  '<': COMPARISON, '<=': COMPARISON, '>': COMPARISON, '>=': COMPARISON, '==': COMPARISON, '!=': COMPARISON,
  '&&': LOGIC, '||': LOGIC,
};

/** A name, a literal, or anything else that never needs parentheses. */
export function atom(text: string): Expression {
  return { text, rank: ATOM };
}

/** A literal, which may have a minus sign. */
export function signed(text: string): Expression {
  return { text, rank: text.startsWith('-') ? UNARY : ATOM };
}

function within(rank: number, { text, rank: own }: Expression): string {
  return own > rank ? `(${text})` : text;
}

/** WGSL would take `a < b, c > d` for the arguments of a template. */
export function list(items: readonly (Expression | string)[]): string {
  const texts = items.map((item) => (typeof item === 'string' ? item : item.text));
  const lastCloser = texts.findLastIndex((text) => text.includes(' >'));
  const opens = (item: Expression | string) => typeof item !== 'string' && item.rank > SUM && item.text.includes(' < ');
  return texts.map((text, index) => (index < lastCloser && opens(items[index]) ? `(${text})` : text)).join(', ');
}

export function call(callee: string, args: readonly (Expression | string)[]): Expression {
  return atom(`${callee}(${list(args)})`);
}

/** Also a swizzle, and the callee of a method: `call(member(texture, 'Load').text, args)`. */
export function member(whole: Expression, name: string): Expression {
  return atom(`${within(ATOM, whole)}.${name}`);
}

export function subscript(whole: Expression, index: Expression): Expression {
  return atom(`${within(ATOM, whole)}[${index.text}]`);
}

export function swizzle(whole: Expression, components: readonly number[]): Expression {
  return member(whole, components.map((component) => 'xyzw'[component]).join(''));
}

/** A prefix operator, or a cast such as `(float)`. */
export function unary(operator: string, operand: Expression): Expression {
  const wouldJoin = operand.text.startsWith(operator);
  return { text: operator + within(wouldJoin ? ATOM : UNARY, operand), rank: UNARY };
}

/** Of a scalar. */
export function not(operand: Expression): Expression {
  return operand.opposite ?? { ...unary('!', operand), opposite: operand };
}

export function dereference(address: Expression): Expression {
  return { ...unary('*', address), address };
}

export function addressOf(place: Expression): Expression {
  return place.address ?? unary('&', place);
}

export function binary(left: Expression, operator: Operator, right: Expression): Expression {
  const rank = RANKS[operator];
  const loosest = rank === BITS ? UNARY : rank === COMPARISON ? SUM : rank - 1;
  const chains = rank <= SUM ? left.rank === rank : left.operator === operator && /^[&|^]/.test(operator);
  return {
    text: `${chains ? left.text : within(loosest, left)} ${operator} ${within(loosest, right)}`,
    rank,
    operator,
  };
}

/** C's `?:`. */
export function choice(condition: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  return { text: `${within(LOGIC, condition)} ? ${within(LOGIC, ifTrue)} : ${within(LOGIC, ifFalse)}`, rank: CHOICE };
}
