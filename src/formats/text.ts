import { HeddleError } from '../base/diagnostics.ts';

/** UTF-8, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array, origin: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new HeddleError('invalid-data', `${origin} is not UTF-8 text; save it as UTF-8`, { cause });
  }
}
