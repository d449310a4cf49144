/** Setting bind groups, which compute passes, render passes and render bundles all do. */
import type { BindGroup } from './bind-group.ts';
import { GPUBindGroup } from './bind-group.ts';
import type { BoundGroup } from './bound-groups.ts';
import { Encoder, GPUEncoderBase } from './encoder.ts';
import { checkMultiple, refuse } from './errors.ts';
import { checkLimit } from './limits.ts';
import { innerOf, toInner, usable } from './objects.ts';
import { hasTag, toDataRange, toSequence, toSize32, toSize64 } from './webidl.ts';

const NO_OFFSETS: readonly number[] = [];

export class BindingEncoder<Bindings> extends Encoder {
  protected groups: (BoundGroup | undefined)[] = [];
  /** What the pipeline makes of the groups. It is kept until either changes, so that repeated work is checked once. */
  protected bindings: Bindings | undefined;

  setBindGroup(index: number, group: BindGroup | undefined, offsets: readonly number[]): void {
    checkLimit(this.device.limits, 'maxBindGroups', 'the number of bind groups', index + 1);
    // Many programs set every group before every draw.
    if (group && offsets.length === 0 && this.groups[index]?.bindings === group.bindings) return;
    if (group) this.useGroup(group);
    else if (offsets.length > 0) refuse('there are dynamic offsets but no bind group');
    this.groups[index] = group && { group, bindings: group.withOffsets(offsets) };
    this.bindings = undefined;
  }

  protected useGroup(group: BindGroup): void {
    this.recording.resources.push(group);
  }
}

export class GPUBindingEncoderBase<T extends BindingEncoder<unknown>>
  extends GPUEncoderBase<T>
  implements GPUBindingCommandsMixin
{
  setBindGroup(
    index: number,
    bindGroup: globalThis.GPUBindGroup | null | undefined,
    dynamicOffsets?: Iterable<number>,
    start?: number,
    length?: number,
  ): undefined {
    const slot = toSize32(index, 'index');
    const group =
      bindGroup === undefined || bindGroup === null ? undefined : toInner(bindGroup, 'bindGroup', GPUBindGroup);
    const offsets = toDynamicOffsets(dynamicOffsets, start, length);
    const encoder = innerOf(this);
    encoder.encode('setBindGroup', () => encoder.setBindGroup(slot, group && usable(group, encoder.device), offsets));
  }

  setImmediates(
    rangeOffset: number,
    data: GPUAllowSharedBufferSource,
    dataOffset?: number,
    dataSize?: number,
  ): undefined {
    const offset = toSize32(rangeOffset, 'rangeOffset');
    const { length } = toDataRange(data, dataOffset, dataSize);
    const encoder = innerOf(this);
    encoder.encode('setImmediates', () => {
      checkMultiple('rangeOffset', offset, 4);
      checkLimit(encoder.device.limits, 'maxImmediateSize', 'the end of the data', offset + length);
    });
  }
}

function toDynamicOffsets(offsets: unknown, start: unknown, length: unknown): readonly number[] {
  if (start === undefined && length === undefined) {
    if (offsets === undefined) return NO_OFFSETS;
    return toSequence(offsets, 'dynamicOffsets', (offset) => toSize32(offset, 'a dynamic offset'));
  }
  if (!hasTag(offsets, 'Uint32Array')) throw new TypeError('dynamicOffsetsData must be a Uint32Array');
  const data = offsets as Uint32Array;
  const first = toSize64(start, 'dynamicOffsetsDataStart');
  const end = first + toSize32(length, 'dynamicOffsetsDataLength');
  if (end > data.length) throw new RangeError(`dynamicOffsetsData has ${data.length} elements, and not ${end}`);
  return Array.from(data.subarray(first, end));
}
