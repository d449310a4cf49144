import { HeddleError } from '../../base/diagnostics.ts';

/** Stands for a function that no browser can have. */
export function needsNode(subject: string, reason: string): () => never {
  return () => {
    throw new HeddleError('unsupported', `${subject} needs Node, because ${reason}`);
  };
}
