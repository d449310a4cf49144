/** Turns the records that a dispatch printed into text. */
import { decodeFloat, readBits } from '../ir/bits.ts';
import type { OperationOf } from '../ir/nodes.ts';
import type { Conversion } from '../ir/print-format.ts';
import { parseFormat, printsFloat } from '../ir/print-format.ts';
import type { Printing } from '../ir/printing.ts';
import { PRINT_CAPACITY_WORDS, RECORD_HEADER_WORDS, wordsToPrint } from '../ir/printing.ts';
import type { ScalarType } from '../ir/types.ts';
import { scalarOf } from '../ir/types.ts';
import { formatFloat, formatInteger, formatText } from './printf.ts';

export interface Printed {
  /** By global id, with x changing fastest, and for each invocation in the order of its calls. */
  readonly text: string;
  /** Whether more was printed than is kept. */
  readonly isCut: boolean;
}

/** A short record may stand for long text. */
const MOST_TEXT_BYTES = 2 ** 26;

export const newPrintBuffer = () => new Uint8Array(4 * (1 + PRINT_CAPACITY_WORDS));

class Call {
  readonly words: number;
  readonly #call: OperationOf<'print'>;
  readonly #pieces: (string | Conversion)[];

  constructor(call: OperationOf<'print'>) {
    this.#call = call;
    this.words = call.operands.reduce((sum, { type }) => sum + wordsToPrint(type), RECORD_HEADER_WORDS);
    this.#pieces = parseFormat(call.attribute.format, (problem) => {
      throw new Error(problem);
    });
  }

  /** The text of the record that starts at that word. */
  format(view: DataView, start: number): string {
    let [operand, word] = [0, start + RECORD_HEADER_WORDS];
    const texts = this.#pieces.map((piece) => {
      if (typeof piece === 'string') return piece;
      const type = scalarOf(this.#call.operands[operand++].type);
      const components = Array.from({ length: piece.count }, () => {
        const bits = readBits(view, 4 * word, type);
        word += wordsToPrint(type);
        return printsFloat(piece)
          ? formatFloat(piece, decodeFloat(type, bits))
          : this.#whole(piece, BigInt(bits), type);
      });
      return components.join(',');
    });
    return texts.join('');
  }

  #whole(conversion: Conversion, value: bigint, type: ScalarType): string {
    const { specifier, precision, bits } = conversion;
    if (specifier === 'c') return formatText(conversion, String.fromCharCode(Number(value & 0xffn)));
    if (specifier === 's')
      return formatText(conversion, this.#call.attribute.strings[Number(value)].slice(0, precision));
    return formatInteger(conversion, value, Math.min(bits, type.bits));
  }
}

/** `bytes` came from {@link newPrintBuffer}. */
export function readPrinted(printing: Printing, bytes: Uint8Array): Printed {
  const [words, view] = [new Uint32Array(bytes.buffer), new DataView(bytes.buffer)];
  const calls = printing.calls.map((call) => new Call(call));
  const callAt = (start: number) => calls[words[start] - 1];
  const starts: number[] = [];
  for (let start = 1; words[start] > 0; start += callAt(start).words) starts.push(start);
  // The sort is stable, and an invocation claims its records in order.
  starts.sort((a, b) => words[a + 3] - words[b + 3] || words[a + 2] - words[b + 2] || words[a + 1] - words[b + 1]);
  let text = '';
  for (const start of starts) if (text.length <= MOST_TEXT_BYTES) text += callAt(start).format(view, start);
  const encoded = new Uint8Array(Math.min(text.length, MOST_TEXT_BYTES)).map((_, at) => text.charCodeAt(at));
  const isCut = words[0] > PRINT_CAPACITY_WORDS || text.length > MOST_TEXT_BYTES;
  return { text: new TextDecoder().decode(encoded), isCut };
}
