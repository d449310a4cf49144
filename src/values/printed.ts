/** Turns the records that a dispatch printed into text, and a failed assertion into an error. */
import type { HeddleError } from '../base/diagnostics.ts';
import { errorAt } from '../base/diagnostics.ts';
import { decodeFloat, readBits } from '../ir/bits.ts';
import { partLayout } from '../ir/layout.ts';
import type { Triple } from '../ir/module.ts';
import type { Conversion, Message } from '../ir/print-format.ts';
import { parseFormat, printsFloat, toByteText } from '../ir/print-format.ts';
import type { Invoker, NumberedSite } from '../ir/printing.ts';
import type { ScalarType } from '../ir/types.ts';
import { scalarOf } from '../ir/types.ts';
import { formatFloat, formatInteger, formatText } from './printf.ts';
import type { PrintedRecord, Records } from './records.ts';
import { inOrderOfIds } from './records.ts';

export interface Printed {
  /** By global id, with x changing fastest, and for each invocation in the order of its calls. */
  readonly text: string;
  /** Whether more was printed than is kept. */
  readonly isCut: boolean;
}

/** A short record may stand for long text. */
const MOST_TEXT_BYTES = 2 ** 26;

class Format {
  readonly #message: Message;
  readonly #pieces: (string | Conversion)[];

  constructor(message: Message) {
    this.#message = message;
    this.#pieces = parseFormat(message.format, (problem) => {
      throw new Error(problem);
    });
  }

  apply(view: DataView, { site, start }: PrintedRecord): string {
    let operand = 0;
    const texts = this.#pieces.map((piece) => {
      if (typeof piece === 'string') return piece;
      const { layout, offset } = partLayout(site.layout, operand++);
      const type = scalarOf(layout.type);
      const components = Array.from({ length: piece.count }, (_, index) => {
        const bits = readBits(view, start + offset + (index * type.bits) / 8, type);
        return printsFloat(piece)
          ? formatFloat(piece, decodeFloat(type, bits))
          : this.#whole(piece, BigInt(bits), type);
      });
      return components.join(this.#message.separator ?? ',');
    });
    return texts.join('');
  }

  #whole(conversion: Conversion, value: bigint, type: ScalarType): string {
    const { specifier, precision, bits } = conversion;
    if (specifier === 'c') return formatText(conversion, String.fromCharCode(Number(value & 0xffn)));
    if (specifier === 's') return formatText(conversion, this.#message.strings[Number(value)].slice(0, precision));
    return formatInteger(conversion, value, Math.min(bits, type.bits));
  }
}

export function readPrinted(all: Records): Printed {
  const { records, isCut } = all.log('print');
  const formats = new Map<NumberedSite, Format>();
  const textOf = (record: PrintedRecord): string => {
    const { site } = record;
    if (!site.message) return toByteText(`${all.spell(record)}\n`);
    const format = formats.get(site) ?? new Format(site.message);
    formats.set(site, format);
    return format.apply(all.view, record);
  };
  let text = '';
  // The sort is stable, and an invocation claims its records in order.
  for (const record of records.sort(inOrderOfIds)) if (text.length <= MOST_TEXT_BYTES) text += textOf(record);
  const encoded = new Uint8Array(Math.min(text.length, MOST_TEXT_BYTES)).map((_, at) => text.charCodeAt(at));
  return { text: new TextDecoder().decode(encoded), isCut: isCut || text.length > MOST_TEXT_BYTES };
}

const WHERE: Record<Invoker, (id: Triple) => string> = {
  compute: (id) => ` in invocation (${id.join(', ')})`,
  vertex: ([vertex, instance]) => ` at vertex ${vertex} of instance ${instance}`,
  fragment: ([x, y]) => ` at pixel (${x}, ${y})`,
  element: ([index]) => ` at element ${index}`,
  call: () => '',
};

export function readFailure(all: Records): HeddleError | undefined {
  const record = all.firstFailure();
  if (!record) return undefined;
  const detail = all.spell(record);
  const message = `assertion failed${WHERE[all.printing.invoker](record.id)}${detail && `: ${detail}`}`;
  return errorAt('assertion-failed', message, record.site.span);
}
