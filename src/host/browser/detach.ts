import type * as host from '../detach.ts';

export const detach: typeof host.detach = (buffer) => {
  if (buffer.transfer) buffer.transfer(0);
  else structuredClone(undefined, { transfer: [buffer] });
};
