import { HeddleError } from '../../base/diagnostics.ts';
import type { Constant } from '../../ir/values.ts';
import type { Anchor, Loop, Point } from './anchors.ts';
import { findAnchors } from './anchors.ts';
import { concatenate } from './binary.ts';
import type { Instruction, ValueType } from './instructions.ts';
import { F32, I32, I8X16, OPCODE, signed, TYPE, unsigned, V128 } from './instructions.ts';
import { assignIndices, Local } from './locals.ts';

/** A number is an `i32` constant. */
export type Input = Local | Constant | number;

/** The engine adds the two without wrapping, and traps if the sum is outside the heap. */
export interface Address {
  readonly base: Input;
  readonly offset: number;
}

export function displaced({ base, offset }: Address, bytes: number): Address {
  return { base, offset: offset + bytes };
}

/** A target of branches: how many constructs are open around it. */
export type Label = number;

/** Limits that the JavaScript interface to WebAssembly sets for every engine. */
const MOST_LOCALS = 50_000;
const MOST_BODY_BYTES = 7_654_321;

/** Code in which each local's index is still a gap of three bytes. */
class Fragment {
  readonly bytes: number[] = [];
  readonly gaps: number[] = [];
  readonly locals: Local[] = [];

  finish(): Uint8Array {
    const { gaps, locals } = this;
    const bytes = new Uint8Array(this.bytes);
    for (let mention = 0; mention < gaps.length; mention++) {
      const { index } = locals[mention];
      const gap = gaps[mention];
      bytes[gap] = index | 0x80;
      if (index < 0x80) continue;
      bytes[gap + 1] = (index >> 7) | 0x80;
      bytes[gap + 2] = index >> 14;
    }
    return bytes;
  }
}

/**
 * A loop that never runs. V8 unrolls only innermost loops, and then does the loads of all the copies before their
 * arithmetic. Unrolling is the optimiser's decision, so every loop starts with this, which V8 later removes.
 */
const NEVER_INNERMOST = [OPCODE.i32Const, 0, OPCODE.if, TYPE.none, OPCODE.loop, TYPE.none, OPCODE.end, OPCODE.end];

const STORE: Record<number, Instruction> = { [TYPE.i32]: I32.store, [TYPE.f32]: F32.store, [TYPE.v128]: V128.store };

/** Writes one function's body as three-address code: each result goes into a new virtual local. */
export class Assembler {
  readonly parameters: readonly Local[];
  private readonly locals: Local[] = [];
  private readonly prologue = new Fragment();
  private readonly body = new Fragment();
  private fragment = this.body;
  private readonly openLoops: { start: Point; held: Set<Local> }[] = [];
  private readonly loops: Loop[] = [];
  private readonly vectorLoads: Point[] = [];
  private depth = 0;

  constructor(parameterTypes: readonly ValueType[]) {
    this.parameters = parameterTypes.map((type) => this.local(type));
    for (const parameter of this.parameters) parameter.pinned = true;
  }

  /** Unless it is pinned, it does not keep its value from one iteration of a loop that is now open to the next. */
  local(type: ValueType): Local {
    const local = new Local(type, this.locals.length);
    local.pinned = this.fragment === this.prologue;
    this.locals.push(local);
    return local;
  }

  /** Puts what `write` emits at the start of the function. */
  atEntry(write: () => Local): Local {
    const outer = this.fragment;
    this.fragment = this.prologue;
    const result = write();
    this.fragment = outer;
    return result;
  }

  raw(...bytes: number[]): void {
    this.fragment.bytes.push(...bytes);
  }

  push(input: Input): void {
    if (typeof input === 'number') return this.raw(OPCODE.i32Const, ...signed(input));
    if (input.kind === 'local') {
      input.isUsed = true;
      return this.mention(OPCODE.localGet, input);
    }
    const bits = input.bits as number;
    if (input.type.family !== 'float') return this.push(bits);
    this.raw(OPCODE.f32Const, bits & 0xff, (bits >> 8) & 0xff, (bits >> 16) & 0xff, bits >>> 24);
  }

  /** Takes the top of the stack into a new local. */
  pop(type: ValueType): Local {
    const local = this.local(type);
    this.mention(OPCODE.localSet, local);
    return local;
  }

  apply(instruction: Instruction, a: Input, b?: Input, c?: Input): Local {
    this.push(a);
    if (b !== undefined) this.push(b);
    if (c !== undefined) this.push(c);
    this.fragment.bytes.push(...instruction.bytes);
    return this.popComputed(instruction.result);
  }

  /** Extracts a lane, or replaces it. */
  lane(instruction: Instruction, vector: Input, lane: number, replacement?: Input): Local {
    this.push(vector);
    if (replacement !== undefined) this.push(replacement);
    this.raw(...instruction.bytes, lane);
    return this.popComputed(instruction.result);
  }

  /** `bytes` index the 32 bytes of `a` and `b`. */
  shuffle(a: Input, b: Input, bytes: readonly number[]): Local {
    this.push(a);
    this.push(b);
    this.raw(...I8X16.shuffle.bytes, ...bytes);
    return this.popComputed(TYPE.v128);
  }

  /** A memory instruction that gives a value: a load, a load into a lane of `operands[0]`, or an atomic. */
  load(instruction: Instruction, address: Address, operands: readonly Input[] = [], lane?: number): Local {
    const fillsRegister = instruction.result === TYPE.v128 && lane === undefined;
    if (fillsRegister && this.fragment === this.body) this.vectorLoads.push(this.here());
    this.store(instruction, address, operands, lane);
    return this.pop(instruction.result);
  }

  store(instruction: Instruction, address: Address, operands: readonly Input[], lane?: number): void {
    this.push(address.base);
    for (const operand of operands) this.push(operand);
    // Only atomics must state their alignment, and engines make no use of it elsewhere.
    const alignment = instruction.bytes[0] !== 0xfe ? 0 : instruction.result === TYPE.i64 ? 3 : 2;
    this.raw(...instruction.bytes, alignment, ...unsigned(address.offset));
    if (lane !== undefined) this.raw(lane);
  }

  /** All sources are read before any target is written. */
  assign(targets: readonly Local[], sources: readonly Input[]): void {
    for (const source of sources) this.push(source);
    this.popInto(targets);
  }

  popInto(targets: readonly Local[]): void {
    for (let index = targets.length - 1; index >= 0; index--) this.mention(OPCODE.localSet, targets[index]);
  }

  block(write: (end: Label) => void): void {
    this.construct(OPCODE.block, write);
  }

  /** Repeats only where `write` branches to the start. */
  loop(write: (start: Label) => void): void {
    const [start, held] = [this.here(), new Set<Local>()];
    this.openLoops.push({ start, held });
    this.construct(OPCODE.loop, (label) => {
      this.raw(...NEVER_INNERMOST);
      write(label);
    });
    this.openLoops.pop();
    const end = this.locals.length;
    for (const local of held) local.expires = end;
    this.loops.push({ start, end, held });
  }

  if(condition: Input, writeThen: (end: Label) => void, writeElse?: (end: Label) => void): void {
    this.push(condition);
    this.construct(OPCODE.if, (end) => {
      writeThen(end);
      if (!writeElse) return;
      this.raw(OPCODE.else);
      writeElse(end);
    });
  }

  branch(target: Label, condition?: Input): void {
    if (condition !== undefined) this.push(condition);
    this.raw(condition === undefined ? OPCODE.br : OPCODE.brIf, ...unsigned(this.depth - 1 - target));
  }

  /** The function's entry in the code section, without its length. It may store anything at `spare`. */
  finish(spare: Address): Uint8Array {
    const types = assignIndices(this.locals);
    const declarations = unsigned(types.length - this.parameters.length);
    for (let index = this.parameters.length; index < types.length; index++) declarations.push(1, types[index]);
    const pieces = [declarations, this.prologue.finish()];
    const body = this.body.finish();
    let copied = 0;
    for (const anchor of findAnchors(this.locals, this.loops, this.vectorLoads)) {
      pieces.push(body.subarray(copied, (copied = anchor.position)), this.encodeAnchor(anchor, spare));
    }
    const bytes = concatenate([...pieces, body.subarray(copied), [OPCODE.end]]);
    if (types.length > MOST_LOCALS || bytes.length > MOST_BODY_BYTES) {
      throw new HeddleError('limit-exceeded', 'a function of this shader is too large for WebAssembly');
    }
    return bytes;
  }

  private encodeAnchor({ locals }: Anchor, spare: Address): Uint8Array {
    this.fragment = new Fragment();
    for (const local of locals) this.store(STORE[local.type], spare, [local]);
    return this.fragment.finish();
  }

  private here(): Point {
    return { position: this.body.bytes.length, time: this.locals.length };
  }

  private popComputed(type: ValueType): Local {
    const local = this.pop(type);
    local.isComputed = true;
    return local;
  }

  private construct(opcode: number, write: (label: Label) => void): void {
    this.raw(opcode, TYPE.none);
    write(this.depth++);
    this.depth--;
    this.raw(OPCODE.end);
  }

  private mention(opcode: number, local: Local): void {
    const { fragment, openLoops: loops } = this;
    fragment.gaps.push(fragment.bytes.push(opcode, 0x80, 0x80, 0) - 3);
    fragment.locals.push(local);
    local.expires = this.locals.length;
    let outermost = loops.length;
    while (outermost > 0 && loops[outermost - 1].start.time > local.born) outermost--;
    if (outermost < loops.length) loops[outermost].held.add(local);
  }
}
