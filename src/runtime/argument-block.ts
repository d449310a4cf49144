/** Fills in the block through which compiled code finds everything. */
import { ARGUMENTS, BINDING } from '../backends/abi.ts';
import type { Triple } from '../ir/module.ts';
import type { Code } from './code.ts';
import { heap } from './heap.ts';
import type { PlacedBindings } from './placement.ts';

export function argumentBytes({ addresses }: PlacedBindings): number {
  return ARGUMENTS.bindings + addresses.length * BINDING.size;
}

export function writeArguments(address: number, code: Code, bindings: PlacedBindings, workgroups: Triple): void {
  const { words } = heap;
  const { addresses, byteLengths, heapBase } = bindings;
  const block = address >>> 2;
  for (let axis = 0; axis < 3; axis++) words[block + ARGUMENTS.workgroupCounts / 4 + axis] = workgroups[axis];
  words[block + ARGUMENTS.cancelled / 4] = 0;
  writeAddress(words, block + ARGUMENTS.constants / 4, heapBase + code.constants);
  for (let slot = 0; slot < addresses.length; slot++) {
    const binding = block + (ARGUMENTS.bindings + slot * BINDING.size) / 4;
    writeAddress(words, binding + BINDING.address / 4, addresses[slot]);
    words[binding + BINDING.byteLength / 4] = byteLengths[slot];
  }
}

function writeAddress(words: Int32Array, index: number, address: number): void {
  words[index] = address >>> 0;
  words[index + 1] = Math.floor(address / 2 ** 32);
}
