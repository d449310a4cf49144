import type { Device } from './device.ts';
import type { Encoder, Recording } from './encoder.ts';
import type { Invalid } from './objects.ts';
import type { QuerySet, TimestampWrites } from './query-set.ts';
import { checkTimestampWrites } from './query-set.ts';

/** A pass from its beginning to its end: the lock that it holds on its command encoder, and its timestamps. */
export class PassSpan {
  readonly device: Device;
  readonly recording: Recording;
  readonly #parent: Encoder;
  /** A pass that began on an encoder that was not open has been refused already, and never locked it. */
  readonly #locksParent: boolean;
  #timestamps: TimestampWrites | undefined;

  constructor(parent: Encoder, method: string) {
    this.device = parent.device;
    this.#parent = parent;
    this.#locksParent = parent.state === 'open';
    this.recording = this.#locksParent ? parent.recording : { commands: [], resources: [] };
    parent.encode(method, () => (parent.state = 'locked'));
  }

  startTiming(writes: TimestampWrites<QuerySet | Invalid>): void {
    this.#timestamps = checkTimestampWrites(this.device, writes);
    this.recording.resources.push(this.#timestamps.querySet);
    this.#stamp(writes.beginning);
  }

  end(pass: Encoder): void {
    const parent = this.#parent;
    const ended = [pass, parent].find(({ state }) => state === 'ended');
    if (ended) return this.device.report({ filter: 'validation', message: `end: ${ended.name} has ended` });
    const failure = pass.end('end');
    if (!this.#locksParent) return;
    parent.failure ??= failure;
    parent.state = 'open';
    this.#stamp(this.#timestamps?.end);
  }

  #stamp(index: number | undefined): void {
    const querySet = this.#timestamps?.querySet;
    if (querySet && index !== undefined) this.recording.commands.push(() => querySet.writeTimestamp(index));
  }
}
