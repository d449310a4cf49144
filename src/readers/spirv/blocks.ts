/** A function's instructions as basic blocks. */
import { wrap } from '../../ir/bits.ts';
import type { ScalarType } from '../../ir/types.ts';
import { isInteger, scalarOf } from '../../ir/types.ts';
import type { Instruction } from './binary.ts';
import type { FunctionSource } from './call-graph.ts';
import type { BasicBlock, Phi, Terminator } from './control/index.ts';
import type { Globals } from './definitions.ts';

export interface SpirvBlock extends BasicBlock {
  readonly phiInstructions: readonly Instruction[];
  readonly instructions: readonly Instruction[];
  readonly last: Instruction;
  /** The type that a switch's literals were read in. */
  readonly selectorType: ScalarType | undefined;
}

const TERMINATORS = [
  'Branch',
  'BranchConditional',
  'Switch',
  'Return',
  'ReturnValue',
  'Unreachable',
  'Kill',
  'TerminateInvocation',
];

class BlockReader {
  readonly #globals: Globals;
  readonly #source: FunctionSource;
  /** The instructions that have a result, by its id. */
  #results: Map<number, Instruction> | undefined;

  constructor(globals: Globals, source: FunctionSource) {
    this.#globals = globals;
    this.#source = source;
  }

  read(): SpirvBlock[] {
    const { body: all, header } = this.#source;
    // In a kernel a merge only carries a pragma. llvm-spirv puts it anywhere, and need not name where ways meet.
    const body = this.#globals.isKernel ? all.filter(({ name }) => !name.endsWith('Merge')) : all;
    if (body.length === 1) header.refuse('a function without a body');
    const blocks: SpirvBlock[] = [];
    let start = 0;
    body.forEach((instruction, index) => {
      const isBoundary = instruction.name === 'Label' || instruction.name === 'FunctionEnd';
      if (isBoundary !== (index === start))
        instruction.fail(isBoundary ? 'the block before this has no end' : 'a block must start with a label');
      if (!TERMINATORS.includes(instruction.name)) return;
      blocks.push(this.#block(body[start], body.slice(start + 1, index), instruction));
      start = index + 1;
    });
    return blocks;
  }

  #block(label: Instruction, within: Instruction[], last: Instruction): SpirvBlock {
    const hint = within.at(-1)?.name.endsWith('Merge') ? within.pop() : undefined;
    const phiInstructions = within.filter(({ name }) => name === 'Phi');
    return {
      label: label.word(0),
      phis: phiInstructions.map((phi) => this.#phi(phi)),
      phiInstructions,
      instructions: within.filter(({ name }) => name !== 'Phi'),
      last,
      selectorType: last.name === 'Switch' ? this.#selectorType(last) : undefined,
      terminator: this.#terminator(last),
      merge: hint?.word(0),
      continuing: hint?.name === 'LoopMerge' ? hint.word(1) : undefined,
      span: last.span,
    };
  }

  #phi(instruction: Instruction): Phi {
    const incoming = new Map<number, number>();
    for (let at = 2; at < instruction.length; at += 2) incoming.set(instruction.word(at + 1), instruction.word(at));
    return { id: instruction.word(1), type: this.#globals.types.valueAt(instruction, 0), incoming };
  }

  #terminator(last: Instruction): Terminator {
    switch (last.name) {
      case 'Branch':
        return { kind: 'branch', target: last.word(0) };
      case 'BranchConditional':
        return { kind: 'conditional', condition: last.word(0), ifTrue: last.word(1), ifFalse: last.word(2) };
      case 'Switch':
        return this.#switch(last);
      default:
        return { kind: 'return', value: last.name === 'ReturnValue' ? last.word(0) : undefined };
    }
  }

  #switch(last: Instruction): Terminator {
    const type = this.#selectorType(last);
    const width = type.bits === 64 ? 2 : 1;
    const cases = [];
    for (let at = 2; at < last.length; at += width + 1)
      cases.push({ value: wrap(type, last.number(at, type.bits)), target: last.word(at + width) });
    return { kind: 'switch', selector: last.word(0), cases, otherwise: last.word(1) };
  }

  /** The width of a switch's literals is its selector's, which is needed before any instruction is read. */
  #selectorType(last: Instruction): ScalarType {
    const { types, scope } = this.#globals;
    const { parameters, body } = this.#source;
    this.#results ??= new Map(
      [...parameters, ...body]
        .filter((each) => each.length > 1 && types.has(each.word(0)))
        .map((each) => [each.word(1), each]),
    );
    const local = this.#results.get(last.word(0));
    const type = local ? types.valueAt(local, 0) : scope.data(last, last.word(0)).type;
    return isInteger(type) ? scalarOf(type) : last.fail('a selector must be an integer');
  }
}

/**
 * Unoptimised C gives each `break` a block of its own that only branches on. Going straight to the end of such blocks
 * leaves a loop with one place to exit to, and so with one mask of the lanes that have left.
 */
function bypassEmptyBlocks(blocks: readonly SpirvBlock[]): SpirvBlock[] {
  const ends = new Map<number, number>();
  const later = new Map<number, SpirvBlock>();
  const endOf = (label: number) => ends.get(label) ?? label;
  for (const block of blocks.toReversed()) {
    const { label, instructions, phis, terminator } = block;
    const next = terminator.kind === 'branch' ? later.get(terminator.target) : undefined;
    if (next && instructions.length + phis.length + next.phis.length === 0) ends.set(label, endOf(next.label));
    later.set(label, block);
  }
  return blocks.map((block) => {
    const { terminator } = block;
    if (terminator.kind !== 'conditional') return block;
    return {
      ...block,
      terminator: { ...terminator, ifTrue: endOf(terminator.ifTrue), ifFalse: endOf(terminator.ifFalse) },
    };
  });
}

export function readBlocks(globals: Globals, source: FunctionSource): SpirvBlock[] {
  const blocks = new BlockReader(globals, source).read();
  return globals.isKernel ? bypassEmptyBlocks(blocks) : blocks;
}
