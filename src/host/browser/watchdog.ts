import type * as host from '../watchdog.ts';

/** Nothing can stop a call in a browser, so the only safe place to stop this one is before it starts. */
export const finishesWithin: typeof host.finishesWithin = () => false;
