/** Nothing can stop a call in a browser. */
import type * as host from '../watchdog.ts';
import { needsNode } from './needs-node.ts';

export const hasWatchdog: typeof host.hasWatchdog = false;

export const finishesWithin: typeof host.finishesWithin = needsNode('a watchdog', 'a browser cannot stop a call');
