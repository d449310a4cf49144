import type { AliasClass } from '../analysis/aliasing.ts';
import { aliasClassOf, changedBy, isSteadyRead, splitConstant } from '../analysis/aliasing.ts';
import { GREATEST_SIGNED, isPoint, isWord, rangeOfOperation } from '../analysis/ranges.ts';
import { readBits } from '../ir/bits.ts';
import type { Fill } from '../ir/builder.ts';
import { Builder } from '../ir/builder.ts';
import type { Block, Node, Operation, Region, Value } from '../ir/nodes.ts';
import { constantIn, isOp, Jump } from '../ir/nodes.ts';
import type { Attribute, OpName } from '../ir/ops/index.ts';
import { OPS } from '../ir/ops/index.ts';
import type { Type } from '../ir/types.ts';
import { bool, scalarOf, u32 } from '../ir/types.ts';
import type { Constant, Memory } from '../ir/values.ts';
import { constantFromBits, FALSE, TRUE } from '../ir/values.ts';
import { RULES } from './algebra.ts';
import type { Expression } from './knowledge.ts';
import { Knowledge } from './knowledge.ts';

/** Up to this many instructions, running both arms of an `if` and selecting is cheaper than branching. */
const MOST_SPECULATED = 8;
const COSTLY_OPS: readonly OpName[] = ['div', 'rem', 'sqrt'];

/**
 * A builder that emits as little as it can. It folds constants, applies the algebraic rules, reuses values that are
 * at hand, forwards stores to loads, learns from the conditions that it has passed, and flattens regions.
 */
export class SimplifyingBuilder extends Builder {
  readonly #knowledge = new Knowledge();
  readonly rangeOf = this.#knowledge.rangeOf;
  /** When each memory last may have changed. A read is reused only if none has happened since. */
  readonly #changes = new Map<AliasClass | 'everything', number>();
  #clock = 0;
  /** When the innermost loop was entered. */
  #loop = 0;

  override emit(op: OpName, type: Type, operands: Value[], attribute?: Attribute): Value {
    const definition = OPS[op];
    for (let index = 0; index < operands.length; index++) {
      if (operands[index].type === bool && op !== 'set') operands[index] = this.#knowledge.decide(operands[index]);
    }
    if (definition.effect !== 'none') return this.#emitEffect(op, type, operands, attribute);
    if (definition.commutative && constantIn(operands[0])) [operands[0], operands[1]] = [operands[1], operands[0]];
    return (
      this.#fold(op, type, operands) ??
      RULES[op]?.(this, type, operands[0], operands[1], operands[2]) ??
      this.#emitOnce({ op, type, operands, attribute, version: 0 })
    );
  }

  #fold(op: OpName, type: Type, operands: readonly Value[]): Value | undefined {
    const { evaluate } = OPS[op];
    if (!evaluate || !operands.every(constantIn)) return undefined;
    const [a, b = a, c = a] = operands.map(constantIn) as Constant[];
    const scalar = scalarOf(type);
    const result = constantFromBits(scalar, evaluate(a.type, scalar)(a.bits, b.bits, c.bits));
    return type.kind === 'vector' ? this.splat(result, type.count) : result;
  }

  #emitOnce(expression: Expression): Value {
    const known = this.#knowledge.find(expression);
    if (known) return known.type === bool ? this.#knowledge.decide(known) : known;
    const { op, type, operands, attribute } = expression;
    const operation = super.emit(op, type, [...operands], attribute) as Operation;
    const range = isWord(type) ? rangeOfOperation(operation, this.rangeOf) : undefined;
    if (range && isPoint(range)) {
      this.current.nodes.pop();
      return this.operand(type, range.least);
    }
    this.#knowledge.defineRange(operation, range);
    this.#knowledge.remember(expression, operation);
    return operation;
  }

  #emitEffect(op: OpName, type: Type, operands: Value[], attribute: Attribute): Value {
    const [memory, offset, valid] = operands as (Value | undefined)[];
    if (op === 'assume' && operands[0] === TRUE) return TRUE;
    // Unrolling repeats a poll, and one for each iteration is enough.
    if (op === 'poll') return this.#emitOnce({ op, type, operands, attribute, version: this.#loop });
    if (memory?.kind === 'memory' && offset && valid) {
      const never = constantIn(valid) === FALSE;
      if (never && type.kind === 'void') return FALSE;
      if (never && type.kind !== 'array') return this.operand(type, 0);
      if (op === 'read') {
        const expression = { op, type, operands, attribute, version: this.#versionOf(memory) };
        return this.#readTable(expression, memory) ?? this.#noteIndex(this.#emitOnce(expression), offset);
      }
    }
    const operation = super.emit(op, type, operands, attribute) as Operation;
    const changed = changedBy(operation);
    if (changed) this.#changes.set(changed, ++this.#clock);
    if (op === 'assume') this.#knowledge.learn(operands[0], true);
    if (op === 'write' && memory?.kind === 'memory') this.#forward(operation, memory);
    return operation;
  }

  /** Machines scale an index for nothing, but without wrapping around. */
  #noteIndex(read: Value, offset: Value): Value {
    const { base } = splitConstant(offset);
    if (
      !isOp(read, 'read') ||
      read.operands[1] !== offset ||
      read !== this.current.nodes.at(-1) ||
      !base ||
      !isOp(base, 'shl') ||
      base.type !== u32
    )
      return read;
    const [index, shift] = base.operands;
    read.isIndexed ||= shift.kind === 'constant' && this.rangeOf(index).greatest * 2 ** shift.value <= GREATEST_SIGNED;
    return read;
  }

  #versionOf(memory: Memory): number {
    if (!memory.writable) return 0;
    return Math.max(this.#changes.get(aliasClassOf(memory)) ?? 0, this.#changes.get('everything') ?? 0);
  }

  #readTable({ type, operands: [, offset, valid], attribute }: Expression, { data }: Memory): Value | undefined {
    if (!data || valid !== TRUE || offset.kind !== 'constant' || type.kind !== 'scalar' || attribute) return undefined;
    if (offset.value + type.bits / 8 > data.length) return undefined;
    return constantFromBits(type, readBits(new DataView(data.buffer, data.byteOffset), offset.value, type));
  }

  #forward({ operands: [, offset, valid, value], attribute }: Operation, memory: Memory): void {
    // A narrow write loses bits, and in a scatter two lanes may write one place.
    if (valid !== TRUE || attribute || offset.type.kind !== 'scalar') return;
    const version = this.#versionOf(memory);
    this.#knowledge.remember(
      { op: 'read', type: value.type, operands: [memory, offset, valid], attribute, version },
      value,
    );
  }

  override block(resultTypes: readonly Type[], fill: Fill): Value[] {
    const { mark } = this.#knowledge;
    let block: Region | undefined;
    const results = super.block(resultTypes, (region) => fill((block = region)));
    // If the block was flattened, its values are still at hand.
    if (this.current.nodes.at(-1) === block) this.#knowledge.forgetSince(mark);
    return results;
  }

  override if(
    condition: Value,
    resultTypes: readonly Type[],
    fillThen: Fill,
    fillElse: Fill = () => undefined,
  ): Value[] {
    const decided = this.#knowledge.decide(condition);
    if (decided.kind === 'constant') return this.block(resultTypes, decided.value ? fillThen : fillElse);
    return super.if(condition, resultTypes, fillThen, fillElse);
  }

  protected override fill(region: Region, fill: Fill): void {
    const { mark } = this.#knowledge;
    if (region.form === 'if') this.#knowledge.learn(region.operands[0], region.bodies.length === 1);
    // The next iteration sees what the rest of this one writes.
    const outerLoop = this.#loop;
    if (region.form === 'loop') this.#changes.set('everything', (this.#loop = ++this.#clock));
    super.fill(region, fill);
    this.#loop = outerLoop;
    if (region.form !== 'block') this.#knowledge.forgetSince(mark);
  }

  protected override close(region: Region): Value[] {
    const [first, second] = region.bodies;
    if (region.form === 'block' && leavesOnlyAtEnd(region, first)) return this.#flatten(region, first);
    if (region.form === 'if') {
      if (region.exits.length === 2 && isCheap(region)) return this.#selectBetweenArms(region);
      if (leavesOnlyAtEnd(region, second)) return this.#flattenElse(region);
      if (leavesOnlyAtEnd(region, first)) {
        region.operands = [this.not(region.operands[0])];
        region.bodies.reverse();
        return this.#flattenElse(region);
      }
    }
    return super.close(region).map((result, index) => commonResult(region, index) ?? result);
  }

  /** Moves a body into the current block. */
  #flatten(region: Region, body: Block): Value[] {
    for (const node of body.nodes) this.current.nodes.push(node);
    if (body.end.target === region) return body.end.operands;
    this.current.end = body.end;
    return region.results;
  }

  /** `if (c) { jump } else { rest }` becomes `if (c) { jump }; rest`, the one form that an exit test has. */
  #flattenElse(region: Region): Value[] {
    const rest = { ...region.bodies[1] };
    const results = region.results;
    region.results = [];
    region.exits = [new Jump('exit', region, [])];
    Object.assign(region.bodies[1], { nodes: [], end: region.exits[0] });
    super.close(region);
    this.#knowledge.learn(region.operands[0], false);
    const values = this.#flatten(region, rest);
    return this.reachable ? values : results;
  }

  #selectBetweenArms(region: Region): Value[] {
    const [ifTrue, ifFalse] = region.bodies.map((body) => this.#flatten(region, body));
    return ifTrue.map((value, index) => this.select(region.operands[0], value, ifFalse[index]));
  }
}

/** Is the end of this body the only way, if there is any, to the end of the region? */
function leavesOnlyAtEnd(region: Region, body: Block): boolean {
  return region.exits.every((exit) => exit === body.end);
}

function isCheap(region: Region): boolean {
  const [first, second] = region.bodies;
  if (first.end.target !== region || second.end.target !== region) return false;
  if (first.nodes.length + second.nodes.length + region.results.length / 2 > MOST_SPECULATED) return false;
  return first.nodes.every(canAlwaysRun) && second.nodes.every(canAlwaysRun);
}

function canAlwaysRun(node: Node): boolean {
  if (node.kind === 'region') return false;
  if (isOp(node, 'read')) return isSteadyRead(node);
  return OPS[node.op].effect === 'none' && !COSTLY_OPS.includes(node.op);
}

/** The value that every exit gives for a result, if it is one and the same from before the region. */
function commonResult(region: Region, index: number): Value | undefined {
  const value = region.exits[0]?.operands[index] as Value | undefined;
  if (!value || region.exits.some((exit) => exit.operands[index] !== value)) return undefined;
  const isInstruction = value.kind === 'operation' || value.kind === 'parameter';
  return !isInstruction || value.id < region.id ? value : undefined;
}
