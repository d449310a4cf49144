/**
 * When the event loop is owed a turn. In a browser every promise of the API settles in a task of its own. Here they
 * settle sooner, so a loop that awaits only them would otherwise starve timers, input and finalisers for ever.
 */
import { afterTurn } from '../host/clock.ts';

const MILLISECONDS_BETWEEN_TURNS = 8;

/** Stands for the caller's own work around a wait, which is not timed. */
const MILLISECONDS_FOR_WAIT = 0.005;

/** Of all devices together, since they share the thread. */
let millisecondsSinceTurn = 0;

/** Counts time on the calling thread, and says whether a turn is now due. */
export function spend(milliseconds = MILLISECONDS_FOR_WAIT): boolean {
  millisecondsSinceTurn += milliseconds;
  return millisecondsSinceTurn > MILLISECONDS_BETWEEN_TURNS;
}

export function demandTurn(): void {
  millisecondsSinceTurn = Infinity;
}

export function takeTurn(): Promise<void> {
  return new Promise((resolve) => {
    afterTurn(() => {
      millisecondsSinceTurn = 0;
      resolve();
    });
  });
}
