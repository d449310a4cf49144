/** SPIR-V's atomics on a texel. Outside the view they give zero and change nothing. */
import { errorAt } from '../../base/diagnostics.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import type { AtomicOperation } from '../../ir/ops/memory.ts';
import { f32, u32, voidType } from '../../ir/types.ts';
import type { TextureAccess } from './call.ts';
import { locateTexel } from './texel-access.ts';

export const ATOMIC_PREFIX = 'textureAtomic';

export function updateTexel(builder: Builder, builtin: string, access: TextureAccess): Value[] {
  const { name, bits, bytes } = access.texture.state.format;
  if (bits.length !== 1 || bytes !== 4)
    throw errorAt('invalid-binding', `an atomic needs texels of one 32-bit channel, not ${name}`, builder.span);
  const operation = builtin
    .slice(ATOMIC_PREFIX.length)
    .replace(/^./, (first) => first.toLowerCase()) as AtomicOperation;
  const { expected = [], value = [] } = access.operands;
  const values = [...expected, ...value].map((each) => (each.type === f32 ? builder.bitcast(each, u32) : each));
  const { memory, offset, valid } = locateTexel(builder, access);
  const type = operation === 'store' ? voidType : (values.at(0)?.type ?? u32);
  return [builder.emit('update', type, [memory, offset, valid, ...values], operation)];
}
