import { dataError } from './errors.ts';

/** UTF-16 shows in its byte order mark, or in the zero half of a first character that is ASCII. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second > 0) ? 'utf-16be' : 'utf-8';
}

/** UTF-8 or UTF-16, without its byte order mark. `legacy` is the encoding of text that is neither. */
export function decodeText(bytes: Uint8Array, origin: string, legacy?: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw dataError(`${origin} is too large`, { cause });
    if (legacy && encoding === 'utf-8') return new TextDecoder(legacy).decode(bytes);
    throw dataError(`${origin} is not UTF-8 or UTF-16 text; save it as UTF-8`, { cause });
  }
}
