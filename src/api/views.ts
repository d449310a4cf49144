/** The bytes of a caller's arrays, which may have been freed or detached. */
import { HeddleError } from '../base/diagnostics.ts';
import { kindOf } from '../compiler/wording.ts';
import { heap } from '../runtime/index.ts';
import { allocationOf } from './alloc.ts';
import type { Use } from './ordering.ts';

export interface HeldView extends Pick<Use, 'store'> {
  readonly bytes: Uint8Array;
}

/** The view's bytes and what holds them, if they are still there. */
export function holdView(name: string, view: ArrayBufferView): HeldView {
  const store = heap.owns(view.buffer) ? allocationOf(view) : view.buffer;
  if (!store)
    throw new HeddleError(
      'invalid-binding',
      `the array for '${name}' has been freed, or reaches outside its allocation`,
    );
  const bytes = attached(name, () => new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  return { bytes, store };
}

/** A buffer stands for all its bytes. */
export function asView(name: string, value: unknown): ArrayBufferView | undefined {
  if (ArrayBuffer.isView(value)) return value;
  if (typeof value !== 'object' || !kindOf(value).endsWith('ArrayBuffer')) return undefined;
  return attached(name, () => new Uint8Array(value as ArrayBufferLike));
}

/** Making a view is the one portable test of whether a buffer is detached. */
function attached<T>(name: string, makeView: () => T): T {
  try {
    return makeView();
  } catch (cause) {
    throw new HeddleError('invalid-binding', `the array for '${name}' is detached`, { cause });
  }
}
