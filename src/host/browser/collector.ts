import type * as host from '../collector.ts';

/** A page cannot ask for one. */
export const collectGarbage: typeof host.collectGarbage = () => undefined;
