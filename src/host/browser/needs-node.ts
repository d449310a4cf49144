import { HeddleError } from '../../base/diagnostics.ts';

/** Stands for a function that reaches an outside program or the disk. */
export function needsNode(subject: string, reason: string): () => never {
  return () => {
    throw new HeddleError('unsupported', `${subject} needs Node, because ${reason}`);
  };
}
