import type { Processor } from '../../host/llvm/index.ts';
import type { Value } from '../../ir/nodes.ts';
import { lengthOf } from '../../ir/ops/definition.ts';
import type { Type } from '../../ir/types.ts';
import { bool, f32, scalarOf } from '../../ir/types.ts';
import type { Constant, Literal, Memory } from '../../ir/values.ts';
import type { Placement } from '../abi.ts';
import { ARGUMENTS, BINDING } from '../abi.ts';
import { bindingField, isInScratch, supportedScalar, tabulate, VECTOR_BYTES } from '../machine.ts';
import type { Shape } from './terms.ts';
import { filled, literal, POINTER, Term, WORD } from './terms.ts';
import { Writer } from './writer.ts';

/** What decides how accesses and masks are written. The code is right on any CPU whatever these say. */
export type CodeStyle = Pick<Processor, 'lanes' | 'maskRegisters' | 'maskedLoads' | 'fastGathers'>;

/**
 * Spare bytes at each end of the scratch. Lanes that are off store into the first, and a masked store may load, blend
 * and store a whole vector that overlaps the edge of a memory.
 */
export const SCRATCH_MARGIN = VECTOR_BYTES;

/** The first two parameters of every function. */
export const ARGUMENT_BLOCK = new Term(POINTER, '%arguments');
export const SCRATCH = new Term(POINTER, '%scratch');

/** The LLVM values that stand for one function's. */
export class Frame {
  readonly code: Writer;
  readonly style: CodeStyle;
  /** The whole result of each `double` that gives one word of it. */
  readonly doubles = new Map<Value, Term>();
  private readonly placement: Placement;
  private readonly values = new Map<Value, readonly Term[]>();
  private readonly argumentFields = new Map<number, Term>();

  constructor(style: CodeStyle, placement: Placement, declarations: Set<string>) {
    this.code = new Writer(declarations);
    this.style = style;
    this.placement = placement;
  }

  /**
   * Without mask registers, a mask is held as words of all zeros or all ones. LLVM would pack a vector of `i1` into
   * bytes wherever it passes from one block to another, and unpack it again.
   */
  shapeOf(type: Type): Shape {
    const scalar = supportedScalar(type);
    const lanes = lengthOf(type);
    if (scalar === bool && (lanes === 1 || this.style.maskRegisters)) return { element: 'i1', lanes };
    return { element: scalar === f32 ? 'float' : 'i32', lanes };
  }

  /** A struct or an array has a term for each member. */
  define(value: Value, terms: readonly Term[]): void {
    this.values.set(value, terms);
  }

  members(value: Value): readonly Term[] {
    let terms = this.values.get(value);
    if (terms) return terms;
    if (value.kind !== 'constant' && value.kind !== 'composite')
      throw new Error(`a ${value.kind} is used where it is not defined`);
    this.values.set(value, (terms = [this.literal(value)]));
    return terms;
  }

  term(value: Value): Term {
    return this.members(value)[0];
  }

  /** A `bool` or a mask as `i1`. */
  condition(value: Value): Term {
    return this.signs(this.term(value));
  }

  signs(mask: Term): Term {
    return mask.element === 'i1' ? mask : this.code.compare('icmp slt', mask, 0);
  }

  /** Zero in the lanes where the mask, if there is one, is off. */
  cleared(lanes: Term, mask: Value | undefined): Term {
    if (!mask) return lanes;
    const { code } = this;
    const held = this.term(mask);
    // For a `select` against zero, LLVM would first spread each sign over its lane again.
    if (held.element !== 'i32' || (lanes.element !== 'i32' && lanes.element !== 'float'))
      return code.select(this.signs(held), lanes, 0);
    return code.cast('bitcast', code.binary('and', code.cast('bitcast', lanes, 'i32'), held), lanes.element);
  }

  /** The reverse of {@link condition}. */
  held(condition: Term): Term {
    return condition.lanes === 1 || this.style.maskRegisters ? condition : this.code.cast('sext', condition, 'i32');
  }

  /** A field of the argument block that does not change during the call. */
  argument(offset: number, shape: Shape): Term {
    const { code } = this;
    let field = this.argumentFields.get(offset);
    if (!field)
      this.argumentFields.set(
        offset,
        (field = code.atEntry(() => code.load(shape, code.displace(ARGUMENT_BLOCK, offset)))),
      );
    return field;
  }

  startOf(memory: Memory): Term {
    if (memory.slot >= 0) return this.argument(bindingField(memory, BINDING.address), POINTER);
    const area = isInScratch(memory) ? SCRATCH : this.argument(ARGUMENTS.constants, POINTER);
    return this.code.displace(area, this.offsetOf(memory));
  }

  /** From the start of the scratch or of the constants. */
  offsetOf(memory: Memory): number {
    return (this.placement.offsets.get(memory) ?? 0) + (isInScratch(memory) ? SCRATCH_MARGIN : 0);
  }

  byteLength(memory: Memory): Term {
    return memory.slot < 0 ? filled(WORD, memory.size) : this.argument(bindingField(memory, BINDING.byteLength), WORD);
  }

  private literal(value: Literal): Term {
    const { element, lanes } = this.shapeOf(value.type);
    const sign = scalarOf(value.type) === bool ? -1 : 1;
    const bitsOf = (lane: number) => ((value.kind === 'constant' ? value : value.part(lane)) as Constant).bits;
    return literal(
      element,
      tabulate(lanes, (lane) => (sign * Number(bitsOf(lane))) | 0),
    );
  }
}
