import type { Range } from '../analysis/ranges.ts';
import { fullRange, isNatural, isWord, point } from '../analysis/ranges.ts';
import type { Comparison } from '../ir/builder.ts';
import { isComparison, MIRRORED, NEGATED } from '../ir/comparisons.ts';
import type { Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { Attribute, OpName } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { bool } from '../ir/types.ts';
import { FALSE, TRUE } from '../ir/values.ts';

/** An instruction's identity. Reads also carry the version of their memory. */
export interface Expression {
  readonly op: OpName;
  readonly type: Type;
  readonly operands: readonly Value[];
  readonly attribute: Attribute;
  readonly version: number;
}

interface Numbered {
  readonly expression: Expression;
  readonly value: Value;
  readonly next: Numbered | undefined;
}

/** A condition may be a long chain of `and`s; this many links of it are learnt from. */
const DEEPEST_LESSON = 8;

/** What holds at the point being built: the values at hand, the conditions passed, and the ranges of integers. */
export class Knowledge {
  readonly #numbered = new Map<number, Numbered | undefined>();
  readonly #truths = new Map<Value, Value | undefined>();
  readonly #ranges = new Map<Value, Range | undefined>();
  readonly #undo: { map: Map<unknown, unknown>; key: unknown; old: unknown }[] = [];

  /** A point that `forgetSince` can go back to. */
  get mark(): number {
    return this.#undo.length;
  }

  forgetSince(mark: number): void {
    for (const { map, key, old } of this.#undo.splice(mark).reverse()) map.set(key, old);
  }

  find(expression: Expression): Value | undefined {
    for (let entry = this.#numbered.get(hash(expression)); entry; entry = entry.next) {
      if (same(entry.expression, expression)) return entry.value;
    }
    return undefined;
  }

  remember(expression: Expression, value: Value): void {
    const key = hash(expression);
    this.#set(this.#numbered, key, { expression, value, next: this.#numbered.get(key) });
  }

  /** The constant that a condition is known to be, or else the condition. */
  decide(condition: Value): Value {
    return this.#truths.get(condition) ?? condition;
  }

  readonly rangeOf = (value: Value): Range => {
    if (value.kind === 'constant') return point(value.value);
    return this.#ranges.get(value) ?? fullRange(value.type);
  };

  /** For a new value, whose range holds for as long as it can be seen. */
  defineRange(value: Value, range: Range | undefined): void {
    if (range) this.#ranges.set(value, range);
  }

  learn(condition: Value, truth: boolean, depth = 0): void {
    if (condition.kind === 'constant') return;
    this.#set(this.#truths, condition, truth ? TRUE : FALSE);
    if (condition.kind !== 'operation' || depth === DEEPEST_LESSON) return;
    const { op, operands } = condition;
    if (op === 'not') this.learn(operands[0], !truth, depth + 1);
    else if (op === (truth ? 'and' : 'or')) for (const operand of operands) this.learn(operand, truth, depth + 1);
    else if (isComparison(op) && isWord(operands[0].type)) {
      const holding = truth ? op : NEGATED[op];
      this.#learnComparison(holding, operands[0], operands[1]);
      this.#learnComparison(MIRRORED[holding], operands[1], operands[0]);
    }
  }

  #learnComparison(op: Comparison, a: Value, b: Value): void {
    if (a.kind === 'constant') return;
    const expression = { op, type: bool, operands: [a, b], attribute: undefined, version: 0 };
    this.remember(expression, TRUE);
    this.remember({ ...expression, op: NEGATED[op] }, FALSE);
    if (op === 'ne') return;
    const other = this.rangeOf(b);
    const gap = op === 'lt' || op === 'gt' ? 1 : 0;
    const least = op === 'lt' || op === 'le' ? -Infinity : other.least + gap;
    const greatest = op === 'gt' || op === 'ge' ? Infinity : other.greatest - gap;
    const narrowed = this.#narrow(a, least, greatest);
    if (isOp(a, 'bitcast') && isWord(a.operands[0].type) && isNatural(narrowed)) {
      this.#narrow(a.operands[0], narrowed.least, narrowed.greatest);
    }
  }

  #narrow(value: Value, least: number, greatest: number): Range {
    const old = this.rangeOf(value);
    const range = { least: Math.max(old.least, least), greatest: Math.min(old.greatest, greatest) };
    // An empty range means that this code never runs, and nothing is gained by reasoning about it.
    if (range.least > range.greatest) return old;
    this.#set(this.#ranges, value, range);
    return range;
  }

  #set<Key, Entry>(map: Map<Key, Entry>, key: Key, entry: Entry): void {
    this.#undo.push({ map, key, old: map.get(key) });
    map.set(key, entry);
  }
}

function hash({ op, operands, version }: Expression): number {
  let result = op.length * 128 + op.charCodeAt(0) + version * 4096;
  for (let index = 0; index < operands.length; index++) result = Math.imul(result, 40503) + operands[index].id;
  return result & 0x3fffffff;
}

function same(a: Expression, b: Expression): boolean {
  if (a.op !== b.op || a.type !== b.type || a.version !== b.version) return false;
  if (a.operands.length !== b.operands.length || a.operands.some((operand, i) => operand !== b.operands[i]))
    return false;
  return a.attribute === b.attribute || JSON.stringify(a.attribute) === JSON.stringify(b.attribute);
}
