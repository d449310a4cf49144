/** What every target needs to know of a texture. */
import type { OperationOf, Value } from '../ir/nodes.ts';
import { isOp } from '../ir/nodes.ts';
import type { AtomicOperation } from '../ir/ops/memory.ts';
import type { Handle, HandleType } from '../ir/types.ts';
import type { Image } from '../readers/spirv/image-types.ts';
import { axesOf } from '../readers/spirv/image-types.ts';

export type { Image } from '../readers/spirv/image-types.ts';
export { channelOf } from '../readers/spirv/image-types.ts';

/** An external texture is one plane of RGBA. */
const EXTERNAL: Image = { kind: 'texture', dimension: '2d', sampleType: 'f32', multisampled: false };

export function imageOf(handle: Handle): Image {
  if (handle.kind === 'sampler') throw new Error('a sampler is no image');
  return handle.kind === 'external-texture' ? EXTERNAL : handle;
}

/** Text has no views: each is printed as what it views, whose type decides what the language allows. */
export function declaredImage(texture: Value): Image {
  const isDerived = isOp(texture, 'viewHandle') || isOp(texture, 'pickHandle');
  return isDerived ? declaredImage(texture.operands[0]) : imageOf((texture.type as HandleType).handle);
}

export const isLayered = ({ dimension }: Image) => dimension.endsWith('array');

export const isDepth = (image: Image) => image.kind === 'texture' && image.sampleType === 'depth';

/** Of its size, in which a cube has two. */
export const sizeAxesOf = (image: Image) => (image.dimension.startsWith('cube') ? 2 : axesOf(image));

export function hasLevels({ kind, multisampled, dimension }: Image): boolean {
  return kind === 'texture' && !multisampled && dimension !== 'buffer' && dimension !== 'rect';
}

export function operandOf({ attribute, operands }: OperationOf<'texture'>, role: string): Value | undefined {
  return operands[attribute.roles.indexOf(role)];
}

/** For `textureAtomicAdd` and its like. */
export function atomicOf(builtin: string): AtomicOperation {
  return builtin.replace(/^textureAtomic(.)/, (_, first: string) => first.toLowerCase()) as AtomicOperation;
}
