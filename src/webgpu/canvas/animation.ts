/**
 * `requestAnimationFrame` without a display. three.js asks for frames for as long as its renderer lives, so a chain of
 * frames keeps the process alive only while it submits work.
 */
import { repeatEvery } from '../../host/clock.ts';
import type { Timeline } from '../timeline.ts';

const FRAME_MILLISECONDS = 16;
const MOST_IDLE_FRAMES = 6;

const callbacks = new Map<number, FrameRequestCallback>();
const presentations = new Set<() => void>();
/** Submissions, counted only in a program that has asked for a frame. */
let unfinished = 0;
let lastHandle = 0;
let idleFrames = 0;
let inFrame = false;
let stopTimer: (() => void) | undefined;

export function requestAnimationFrame(callback: FrameRequestCallback): number {
  if (typeof callback !== 'function') throw new TypeError('callback must be a function');
  callbacks.set(++lastHandle, callback);
  if (inFrame) return lastHandle;
  keepAnimating();
  if (!stopTimer) restartTimer();
  return lastHandle;
}

export function cancelAnimationFrame(handle: number): void {
  callbacks.delete(handle);
}

export function noteSubmission(timeline: Timeline): void {
  if (lastHandle === 0) return;
  unfinished++;
  timeline.afterWork(() => void unfinished--);
  keepAnimating();
}

function keepAnimating(): void {
  const wasIdle = idleFrames >= MOST_IDLE_FRAMES;
  idleFrames = 0;
  if (wasIdle) restartTimer();
}

/** Within a frame's callback, has `present` called before the next frame. Elsewhere it does nothing. */
export function presentWithFrame(present: () => void): void {
  if (inFrame) presentations.add(present);
}

function restartTimer(): void {
  stopTimer?.();
  const keepAlive = idleFrames < MOST_IDLE_FRAMES;
  stopTimer = callbacks.size > 0 ? repeatEvery(FRAME_MILLISECONDS, runFrame, { keepAlive }) : undefined;
}

function runFrame(): void {
  // Otherwise a loop whose frames take longer to draw than to record would fill the heap with waiting ones.
  if (unfinished > 0) return;
  for (const present of presentations) present();
  presentations.clear();
  const time = performance.now();
  const last = lastHandle;
  idleFrames++;
  inFrame = true;
  try {
    for (const [handle, callback] of callbacks) {
      if (handle > last) break;
      callbacks.delete(handle);
      callback(time);
    }
  } finally {
    inFrame = false;
    if (!stopTimer || callbacks.size === 0 || idleFrames === MOST_IDLE_FRAMES) restartTimer();
  }
}
