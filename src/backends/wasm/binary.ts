/** The sections of a WebAssembly module. */
import type { ValueType } from './instructions.ts';
import { unsigned } from './instructions.ts';

type Bytes = ArrayLike<number>;

export interface EncodedFunction {
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
  readonly body: Uint8Array;
}

const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, export: 7, code: 10 };
const KIND = { function: 0, memory: 2 };
const FUNCTION_TYPE = 0x60;
const SHARED_WITH_MAXIMUM = 3;
const MOST_PAGES = 65536;

export function concatenate(pieces: readonly Bytes[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let end = 0;
  for (const piece of pieces) {
    whole.set(piece, end);
    end += piece.length;
  }
  return whole;
}

const sized = (bytes: Bytes) => concatenate([unsigned(bytes.length), bytes]);
const name = (text: string) => [text.length, ...Array.from(text, (character) => character.charCodeAt(0))];

function section(id: number, entries: readonly Bytes[]): Bytes {
  return concatenate([[id], sized(concatenate([unsigned(entries.length), ...entries]))]);
}

/** The last function is exported. */
export function encodeModule(
  functions: readonly EncodedFunction[],
  { exportName, importsHeap }: { exportName: string; importsHeap: boolean },
): Uint8Array<ArrayBuffer> {
  const heap = [...name('heddle'), ...name('memory'), KIND.memory, SHARED_WITH_MAXIMUM, 0, ...unsigned(MOST_PAGES)];
  const types = functions.map((func) => concatenate([[FUNCTION_TYPE], sized(func.parameters), sized(func.results)]));
  const typeIndices = functions.map((_, index) => unsigned(index));
  const bodies = functions.map((func) => sized(func.body));
  return concatenate([
    HEADER,
    section(SECTION.type, types),
    section(SECTION.import, importsHeap ? [heap] : []),
    section(SECTION.function, typeIndices),
    section(SECTION.export, [[...name(exportName), KIND.function, ...unsigned(functions.length - 1)]]),
    section(SECTION.code, bodies),
  ]);
}
