/**
 * The browser's animation frames. A browser holds them back while its GPU is behind. It cannot know when Heddle is, and
 * a loop whose frames take longer to draw than to record would fill the heap with waiting ones.
 */
import { wrapMethod } from '../../patch.ts';

/** The canvases for which frames are held back. */
export const lagging = new Set<object>();

const presentations = new Set<() => void>();
let frameTime: number | undefined;
let isHeld = false;

/** Has `present` called before any callback of the next frame. A shared or service worker has no frames. */
export function beforeNextFrame(present: () => void): void {
  if (typeof requestAnimationFrame !== 'function') return;
  if (presentations.size === 0) requestAnimationFrame(beginFrame);
  presentations.add(present);
}

/** All callbacks of a frame are given the same time, and they run or wait together. */
function beginFrame(time: number): void {
  if (time === frameTime) return;
  frameTime = time;
  const due = [...presentations];
  presentations.clear();
  for (const present of due) present();
  isHeld = lagging.size > 0;
}

export function paceFrames(): void {
  /** For the handle that the caller has, that of the request which took its place. */
  const postponed = new Map<unknown, unknown>();
  wrapMethod(globalThis, 'requestAnimationFrame', (request) => (callback) => {
    if (typeof callback !== 'function') return request.call(globalThis, callback);
    const attempt = (time: number): void => {
      beginFrame(time);
      if (isHeld) return void postponed.set(handle, request.call(globalThis, attempt));
      postponed.delete(handle);
      (callback as FrameRequestCallback)(time);
    };
    const handle = request.call(globalThis, attempt);
    return handle;
  });
  wrapMethod(globalThis, 'cancelAnimationFrame', (cancel) => (handle) => {
    cancel.call(globalThis, postponed.get(handle) ?? handle);
    postponed.delete(handle);
  });
}
