/** How a dispatch's bindings become buffers that WebGPU accepts. */
import { HeddleError } from '../../base/diagnostics.ts';
import type { DeviceBuffer } from '../../compiler/gpu-shader.ts';
import { roundUp, runtimeArrayOf } from '../../ir/layout.ts';
import type { PointerType } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { isUniform, overlap, startOf } from '../bindings.ts';
import type { Binding } from '../request.ts';

/** No type is aligned to more. */
const ALIGNMENT = 16;

interface BufferLimits {
  readonly uniformBuffers: number;
  readonly uniformBytes: number;
  readonly storageBuffers: number;
}

export function extentOf({ parts }: DeviceBuffer): number {
  return Math.max(...parts.map(({ offset, byteLength }) => offset + byteLength));
}

/** Each binding has a buffer of its own, unless it overlaps a written one or the device's limits forbid that. */
export function planBuffers(
  variables: readonly Variable[],
  bindings: readonly Binding[],
  limits: BufferLimits,
): DeviceBuffer[] {
  const uniforms: DeviceBuffer[] = [];
  const storage: DeviceBuffer[] = [];
  for (const slots of findOverlaps(variables, bindings)) {
    const buffer = slots.length > 1 ? layOver(slots, variables, bindings) : alone(slots[0], variables, bindings);
    if (buffer.isShared || !isUniform(variables[slots[0]])) storage.push(buffer);
    else if (uniforms.length < limits.uniformBuffers && extentOf(buffer) <= limits.uniformBytes) uniforms.push(buffer);
    else storage.push({ ...buffer, isShared: true });
  }
  while (storage.length > Math.max(1, limits.storageBuffers)) {
    const [first, second] = storage.sort((a, b) => extentOf(a) - extentOf(b)).splice(0, 2);
    const start = roundUp(extentOf(first), ALIGNMENT);
    const moved = second.parts.map((part) => ({ ...part, offset: start + part.offset }));
    storage.push({ parts: [...first.parts, ...moved], isShared: true });
  }
  return [...uniforms, ...storage];
}

/** The slots, in groups that must be one memory. */
function findOverlaps(variables: readonly Variable[], bindings: readonly Binding[]): number[][] {
  const conflict = (a: number, b: number) =>
    (variables[a].writable || variables[b].writable) && overlap(bindings[a], bindings[b]);
  let groups: number[][] = [];
  for (const slot of bindings.keys()) {
    const touched = groups.filter((group) => group.some((other) => conflict(slot, other)));
    groups = [...groups.filter((group) => !touched.includes(group)), [...touched.flat(), slot]];
  }
  return groups;
}

function layOver(slots: readonly number[], variables: readonly Variable[], bindings: readonly Binding[]): DeviceBuffer {
  const start = Math.min(...slots.map((slot) => startOf(bindings[slot])));
  const parts = slots.map((slot) => {
    const offset = startOf(bindings[slot]) - start;
    if (offset % 4 === 0) return { slot, offset, byteLength: bindings[slot].byteLength };
    const problem = `'${variables[slot].name}' starts ${offset} bytes into another binding`;
    throw new HeddleError('unsupported', `${problem}, and on the 'gpu' back end that must be a multiple of 4`);
  });
  return { parts, isShared: true };
}

/** WebGPU binds whole words, and finds an array's length from their number. Where that would be wrong, it is fixed. */
function alone(slot: number, variables: readonly Variable[], bindings: readonly Binding[]): DeviceBuffer {
  const { layout } = variables[slot].type as PointerType;
  const array = runtimeArrayOf(layout);
  if (!array) return { parts: [{ slot, offset: 0, byteLength: layout.size }], isShared: false };
  const { byteLength } = bindings[slot];
  const { stride, endsUnpadded } = array.layout;
  const countIn = (bytes: number) => Math.floor((bytes - array.offset) / stride);
  const isShared = !endsUnpadded && countIn(roundUp(byteLength, 4)) !== countIn(byteLength);
  return { parts: [{ slot, offset: 0, byteLength }], isShared };
}

/** The bytes to bind: whole words, and where a last element lacks its padding, that too. */
export function sizeOf(buffer: DeviceBuffer, variables: readonly Variable[]): number {
  const array = runtimeArrayOf((variables[buffer.parts[0].slot].type as PointerType).layout);
  const extent = extentOf(buffer);
  if (buffer.isShared || !array) return roundUp(extent, ALIGNMENT);
  const { stride, endsUnpadded } = array.layout;
  return roundUp(endsUnpadded ? array.offset + roundUp(extent - array.offset, stride) : extent, 4);
}
