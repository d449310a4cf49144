/** The code of a job whose workgroups are strands: lists of calls into other code. Its one binding lists their heads. */
import { ARGUMENTS, BINDING } from '../backends/abi.ts';
import type { Entry } from './chunks.ts';
import { Code, linkedEntries } from './code.ts';
import { heap } from './heap.ts';

/** Word offsets in a call. `next`, like a head, is the index of a call's first word in the heap, or 0. */
export const CALL = { next: 0, code: 1, block: 2, x: 3, y: 4, count: 5, size: 6 } as const;

const FIELDS = { ...CALL, heads: (ARGUMENTS.bindings + BINDING.address) / 4, cancelled: ARGUMENTS.cancelled / 4 };

/** Workers run this function's text. */
export function linkStrands(
  fields: typeof FIELDS,
  memory: WebAssembly.Memory,
  _require: unknown,
  entries: ReadonlyMap<number, Entry>,
): Entry {
  let words = new Int32Array(memory.buffer);
  return (block, scratch, first, _y, _z, count) => {
    if (words.buffer !== memory.buffer) words = new Int32Array(memory.buffer);
    const heads = words[(block >>> 2) + fields.heads] >>> 2;
    const cancelled = (block >>> 2) + fields.cancelled;
    for (let strand = first; strand < first + count; strand++) {
      for (let call = words[heads + strand]; call !== 0; call = words[call + fields.next]) {
        if (words[cancelled] !== 0) return;
        const entry = entries.get(words[call + fields.code]) as Entry;
        const x = words[call + fields.x];
        entry(words[call + fields.block] >>> 0, scratch, x, words[call + fields.y], 0, words[call + fields.count]);
      }
    }
  };
}

let code: Code | undefined;

export function strandCode(): Code {
  return (code ??= new Code({
    scratchBytes: 0,
    constants: new Uint8Array(0),
    shipment: FIELDS,
    linker: 'strands',
    link: () => linkStrands(FIELDS, heap.memory, undefined, linkedEntries),
  }));
}
