/** SPIR-V to the high-level IR. The module need not be valid: every fault is an error that gives its word. */
import type { Diagnostic } from '../../base/diagnostics.ts';
import { withinStack } from '../../base/limits.ts';
import type { Module } from '../../ir/module.ts';
import type { Instruction } from './binary.ts';
import { decode } from './binary.ts';
import { checkCapabilities, checkMemoryModel } from './capabilities.ts';
import type { SourceFinder } from './lines.ts';
import { applyLines } from './lines.ts';
import { readModule } from './module.ts';

export interface SpirvOptions {
  /** What errors call the module. */
  readonly name?: string | undefined;
  /** The text of a file that `OpLine` names. Without it, the text that the module carries is used. */
  readonly sources?: SourceFinder | undefined;
  /** For a kernel: it was built with `-cl-fast-relaxed-math`. */
  readonly relaxedMath?: boolean | undefined;
}

const declares = (instruction: Instruction, capability: string) =>
  instruction.name === 'Capability' && instruction.enumerant('Capability', 0) === capability;

function checkCompleteness(instructions: readonly Instruction[]): void {
  const last = instructions[instructions.length - 1];
  if (!instructions.some((each) => each.name === 'EntryPoint' || declares(each, 'Linkage')))
    last.fail('the module has no entry point');
}

export function readSpirv(
  bytes: Uint8Array,
  { name = 'shader', sources, relaxedMath = false }: SpirvOptions = {},
): { module: Module; warnings: Diagnostic[] } {
  const instructions = decode(bytes, name);
  const isKernel = instructions.some((instruction) => declares(instruction, 'Kernel'));
  checkCapabilities(instructions, isKernel);
  checkMemoryModel(instructions, isKernel);
  checkCompleteness(instructions);
  return {
    module: withinStack(() => readModule(applyLines(instructions, sources), { isKernel, relaxedMath })),
    warnings: [],
  };
}
