/** Holds code to `NonWritable` and `NonReadable`, which stand on an image's variable and not in its type. */
import type { Value } from '../../../ir/nodes.ts';
import { isOp } from '../../../ir/nodes.ts';
import type { ImageUse } from '../definitions.ts';
import type { Emitter } from './emitter.ts';

/** The use of a parameter is remembered, and checked where the function is called. */
export function checkImageUse(emitter: Emitter, image: Value, use: ImageUse): void {
  let root = image;
  while (isOp(root, 'viewHandle') || isOp(root, 'pickHandle')) root = root.operands[0];
  if (root.kind !== 'variable') {
    const { imageUses } = emitter.globals;
    imageUses.set(root, (imageUses.get(root) ?? new Set<ImageUse>()).add(use));
    return;
  }
  const handle = root.type.kind === 'handle' ? root.type.handle : undefined;
  if (handle?.kind === 'storage-texture' && handle.access !== 'read_write' && handle.access !== use)
    emitter.fail(`'${root.name}' is ${handle.access}-only`);
}
