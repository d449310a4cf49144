/** The errors that the API hands out, and how a failure inside Heddle becomes one. */
import { HeddleError } from '../base/diagnostics.ts';
import { checkConstructorKey, toDictionary, toEnum, toText } from './webidl.ts';

export class GPUError implements globalThis.GPUError {
  readonly #message: string;

  constructor(message: string) {
    if (new.target === GPUError) throw new TypeError('Illegal constructor');
    this.#message = toText(message, 'message');
  }

  get message(): string {
    return this.#message;
  }

  /** Node shows no accessors, so a logged error would otherwise look empty. */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `${this.constructor.name}: ${this.#message}`;
  }
}

export class GPUValidationError extends GPUError implements globalThis.GPUValidationError {
  declare readonly __brand: 'GPUValidationError';
}

export class GPUOutOfMemoryError extends GPUError implements globalThis.GPUOutOfMemoryError {
  declare readonly __brand: 'GPUOutOfMemoryError';
}

export class GPUInternalError extends GPUError implements globalThis.GPUInternalError {
  declare readonly __brand: 'GPUInternalError';
}

export const ERROR_CLASSES = {
  validation: GPUValidationError,
  'out-of-memory': GPUOutOfMemoryError,
  internal: GPUInternalError,
};

export class GPUPipelineError extends DOMException implements globalThis.GPUPipelineError {
  declare readonly __brand: 'GPUPipelineError';
  readonly #reason: GPUPipelineErrorReason;

  constructor(message: string | undefined, options: GPUPipelineErrorInit) {
    super(message ?? '', 'GPUPipelineError');
    this.#reason = toEnum(toDictionary(options, 'options').reason, 'reason', ['validation', 'internal']);
  }

  get reason(): GPUPipelineErrorReason {
    return this.#reason;
  }
}

export class GPUUncapturedErrorEvent extends Event implements globalThis.GPUUncapturedErrorEvent {
  declare readonly __brand: 'GPUUncapturedErrorEvent';
  readonly #error: GPUError;

  constructor(type: string, init: GPUUncapturedErrorEventInit) {
    super(type, init);
    const { error } = toDictionary(init, 'init');
    if (!(error instanceof GPUError)) throw new TypeError('error must be a GPUError');
    this.#error = error;
  }

  get error(): GPUError {
    return this.#error;
  }
}

export class GPUDeviceLostInfo implements globalThis.GPUDeviceLostInfo {
  declare readonly __brand: 'GPUDeviceLostInfo';
  readonly #reason: GPUDeviceLostReason;
  readonly #message: string;

  constructor(key: symbol, reason: GPUDeviceLostReason, message: string) {
    checkConstructorKey(key);
    this.#reason = reason;
    this.#message = message;
  }

  get reason(): GPUDeviceLostReason {
    return this.#reason;
  }

  get message(): string {
    return this.#message;
  }
}

/** Fails a validation rule. The API method that is running catches it, and does with it what WebGPU says. */
export function refuse(message: string): never {
  throw new HeddleError('invalid-argument', message);
}

export function checkMultiple(name: string, value: number, multiple: number): void {
  if (value % multiple !== 0) refuse(`the ${name}, ${value}, is not a multiple of ${multiple}`);
}

export interface Failure {
  readonly filter: GPUErrorFilter;
  readonly message: string;
}

/** What was thrown, as the failure of the call that `context` names. A bug in Heddle is an internal error. */
export function toFailure(thrown: unknown, context: string): Failure {
  if (thrown instanceof HeddleError) return { filter: filterOf(thrown), message: `${context}: ${thrown.message}` };
  const detail = thrown instanceof Error ? (thrown.stack ?? thrown.message) : String(thrown);
  return { filter: 'internal', message: `${context}: a fault in Heddle: ${detail}` };
}

function filterOf({ code }: HeddleError): GPUErrorFilter {
  if (code === 'out-of-memory') return code;
  return code.startsWith('invalid-') ? 'validation' : 'internal';
}
