/** What command encoders and pass encoders share. */
import type { Device } from './device.ts';
import type { Failure } from './errors.ts';
import { refuse, toFailure } from './errors.ts';
import { DeviceObject, GPUObjectBase, innerOf, Invalid } from './objects.ts';
import type { Command } from './timeline.ts';
import { toText } from './webidl.ts';

export interface Recording {
  readonly commands: Command[];
  /** What must be neither mapped nor destroyed at submission. */
  readonly resources: { checkAvailable(): void }[];
}

export class Encoder extends DeviceObject {
  /** An encoder is locked while a pass of it is open. */
  state: 'open' | 'locked' | 'ended' = 'open';
  /** The first command that was refused. It is reported by `finish`. */
  failure: Failure | undefined;
  readonly recording: Recording;
  debugGroups = 0;

  constructor(device: Device, kind: string, label: string, recording: Recording) {
    super(device, kind, label);
    this.recording = recording;
  }

  /** Runs the steps of an API method that adds to the recording. */
  encode(method: string, steps: (recording: Recording) => void): void {
    if (this.state === 'ended') {
      this.device.report({ filter: 'validation', message: `${method}: ${this.name} has ended` });
      return;
    }
    try {
      if (this.state === 'locked') refuse(`${this.name} has a pass that has not ended`);
      steps(this.recording);
    } catch (thrown) {
      this.failure ??= toFailure(thrown, `${method} on ${this.name}`);
    }
  }

  /** Ends the encoder, and gives its failure if it has one. */
  end(method: string): Failure | undefined {
    this.encode(method, () => this.conclude());
    this.state = 'ended';
    return this.failure;
  }

  /** Ends the encoder, and gives what `make` makes of it. If it has failed, that is reported now. */
  finish<T>(kind: string, label: string, make: () => T): T | Invalid {
    const hadEnded = this.state === 'ended';
    const failure = this.end('finish');
    if (!hadEnded && !failure) return make();
    if (!hadEnded && failure) this.device.report(failure);
    return new Invalid(this.device, kind, label, failure?.message ?? `${this.name} had ended`);
  }

  /** The steps of ending. */
  protected conclude(): void {
    if (this.debugGroups > 0) refuse('a debug group has not been popped');
  }
}

export class GPUEncoderBase<T extends Encoder> extends GPUObjectBase<T> implements GPUDebugCommandsMixin {
  pushDebugGroup(groupLabel: string): undefined {
    toText(groupLabel, 'groupLabel');
    const encoder = innerOf(this);
    encoder.encode('pushDebugGroup', () => encoder.debugGroups++);
  }

  popDebugGroup(): undefined {
    const encoder = innerOf(this);
    encoder.encode('popDebugGroup', () => {
      if (encoder.debugGroups === 0) refuse('there is no debug group to pop');
      encoder.debugGroups--;
    });
  }

  /** There is no debugger to show the marker, but the encoder's state still counts. */
  insertDebugMarker(markerLabel: string): undefined {
    toText(markerLabel, 'markerLabel');
    innerOf(this).encode('insertDebugMarker', () => undefined);
  }
}
