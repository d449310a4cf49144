/** What a device's objects share: its capabilities, its errors, its timeline and its memory. */
import type { Settings } from '../runtime/index.ts';
import type { Allocation } from './allocation.ts';
import type { Failure, GPUError } from './errors.ts';
import { ERROR_CLASSES, GPUDeviceLostInfo, GPUUncapturedErrorEvent, toFailure } from './errors.ts';
import { SubmissionFindings } from './findings.ts';
import type { Limits } from './limits.ts';
import { Invalid, nameOf } from './objects.ts';
import { Timeline } from './timeline.ts';
import { CONSTRUCTOR_KEY, operationError } from './webidl.ts';

export interface Capabilities {
  readonly settings: Settings;
  readonly features: ReadonlySet<string>;
  readonly limits: Limits;
}

interface ErrorScope {
  readonly filter: GPUErrorFilter;
  error: GPUError | null;
  /** The end of the last submission whose findings belong here. */
  checked?: Promise<void>;
}

export class Device implements Capabilities {
  readonly settings: Settings;
  readonly features: ReadonlySet<string>;
  readonly limits: Limits;
  readonly allocations = new Set<Allocation>();
  /** Work that fails leaves buffers in an unknown state, so the device is lost before anything can read them. */
  readonly timeline = new Timeline((thrown) => this.#fail(toFailure(thrown, 'submitted work failed')));
  /** Only under the sanitiser, or once a pipeline has an assertion. */
  findings: SubmissionFindings | undefined;
  readonly lost: Promise<GPUDeviceLostInfo>;
  loss: GPUDeviceLostInfo | undefined;
  #announceLoss: ((loss: GPUDeviceLostInfo) => void) | undefined;
  readonly #events: EventTarget;
  readonly #scopes: ErrorScope[] = [];

  constructor({ settings, features, limits }: Capabilities, events: EventTarget) {
    this.settings = settings;
    this.features = features;
    this.limits = limits;
    this.findings = settings.sanitize ? new SubmissionFindings() : undefined;
    this.lost = new Promise((resolve) => (this.#announceLoss = resolve));
    this.#events = events;
  }

  /** The object that `make` gives. If that fails, the failure is reported and an invalid object takes its place. */
  create<T>(kind: string, label: string, make: () => T, onFailure?: (failure: Failure) => void): T | Invalid {
    if (this.loss) return new Invalid(this, kind, label, this.loss.message);
    try {
      return make();
    } catch (thrown) {
      const failure = toFailure(thrown, `cannot create ${nameOf(kind, label)}`);
      if (onFailure) onFailure(failure);
      else this.report(failure);
      return new Invalid(this, kind, label, failure.message);
    }
  }

  /** Runs the steps of an API method, and reports their failure. */
  attempt(method: string, steps: () => void): void {
    if (this.loss) return;
    try {
      steps();
    } catch (thrown) {
      this.report(toFailure(thrown, method));
    }
  }

  report(failure: Failure): void {
    this.#reportTo(this.#scopeFor(failure.filter), failure);
  }

  expectAssertions(): void {
    this.findings ??= new SubmissionFindings();
  }

  /** Call after a submission. Its findings go to the scope that is open now, whenever its work ends. */
  reportFindings(): void {
    const { findings } = this;
    if (!findings) return;
    const scope = this.#scopeFor('validation');
    const checked = new Promise<void>((resolve) =>
      this.timeline.afterWork(() => {
        const failure = findings.take();
        if (failure) this.#reportTo(scope, failure);
        resolve();
      }),
    );
    if (scope) scope.checked = checked;
  }

  pushErrorScope(filter: GPUErrorFilter): void {
    this.#scopes.push({ filter, error: null });
  }

  popErrorScope(): Promise<GPUError | null> | GPUError | null {
    const scope = this.#scopes.pop();
    if (this.loss) return null;
    if (!scope) throw operationError('there is no error scope to pop');
    return scope.checked?.then(() => scope.error) ?? scope.error;
  }

  destroy(): void {
    this.#lose('destroyed', 'the device was destroyed');
    for (const allocation of this.allocations) allocation.destroy(this.timeline);
  }

  #scopeFor(filter: GPUErrorFilter): ErrorScope | undefined {
    return this.#scopes.findLast((scope) => scope.filter === filter);
  }

  #reportTo(scope: ErrorScope | undefined, { filter, message }: Failure): void {
    if (this.loss) return;
    const error = new ERROR_CLASSES[filter](message);
    if (scope) scope.error ??= error;
    else void Promise.resolve().then(() => this.#announce(error));
  }

  /** As in a browser, an error is logged unless a listener says not to. */
  #announce(error: GPUError): void {
    const event = new GPUUncapturedErrorEvent('uncapturederror', { error, cancelable: true });
    if (this.#events.dispatchEvent(event)) console.error(`Uncaptured ${error.constructor.name}: ${error.message}`);
  }

  #fail({ message }: Failure): void {
    if (this.loss) return;
    console.error(`The GPUDevice is lost: ${message}`);
    this.#lose('unknown', message);
  }

  #lose(reason: GPUDeviceLostReason, message: string): void {
    if (this.loss) return;
    this.loss = new GPUDeviceLostInfo(CONSTRUCTOR_KEY, reason, message);
    this.timeline.stop();
    this.#announceLoss?.(this.loss);
  }
}
