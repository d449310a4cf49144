/** WebIDL's conversions of extents, origins, aspects and dimensions. */
import type { Triple } from '../../ir/module.ts';
import { isObject, required, toDictionary, toEnum, toSequence, toSize32 } from '../webidl.ts';

const EXTENT_MEMBERS = ['width', 'height', 'depthOrArrayLayers'];
const ORIGIN_MEMBERS = ['x', 'y', 'z'];

/** The coordinates that were given, as a sequence or by name. */
function toCoordinates(value: unknown, name: string, members: readonly string[]): (number | undefined)[] {
  if (!isObject(value) || !(Symbol.iterator in value)) {
    const given = toDictionary(value, name);
    return members.map((member) => (given[member] === undefined ? undefined : toSize32(given[member], member)));
  }
  const coordinates = toSequence(value, name, (item) => toSize32(item, `an element of ${name}`));
  if (coordinates.length > members.length) throw new TypeError(`${name} has more than ${members.length} elements`);
  return coordinates;
}

export function toExtent(value: unknown, name: string): Triple {
  const [width, height = 1, depth = 1] = toCoordinates(required(value, name), name, EXTENT_MEMBERS);
  if (width === undefined) throw new TypeError(`${name} must have a width`);
  return [width, height, depth];
}

export function toOrigin(value: unknown, name: string, dimensions = 3): Triple {
  const [x = 0, y = 0, z = 0] = toCoordinates(value, name, ORIGIN_MEMBERS.slice(0, dimensions));
  return [x, y, z];
}

export function toAspect(value: unknown = 'all'): GPUTextureAspect {
  return toEnum(value, 'aspect', ['all', 'stencil-only', 'depth-only']);
}

export function toViewDimension(value: unknown, name: string): GPUTextureViewDimension {
  return toEnum(value, name, ['1d', '2d', '2d-array', 'cube', 'cube-array', '3d']);
}

export function describeExtent(size: Triple): string {
  return size.join('×');
}
