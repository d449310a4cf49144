/** Checks on what callers pass. */
import { HeddleError } from '../base/diagnostics.ts';
import { describe, kindOf } from '../compiler/wording.ts';

export function invalidArgument(what: string, expected: string, value: unknown): HeddleError {
  return new HeddleError('invalid-argument', `${what} must be ${expected}, not ${describe(value)}`);
}

export function checkRecord(value: unknown, what: string): asserts value is Record<string, unknown> {
  if (kindOf(value) !== 'Object') throw invalidArgument(what, 'an object', value);
}

/** A misspelt option would otherwise be ignored in silence. */
export function checkOptions(options: unknown, owner: string, known: readonly string[]): void {
  checkRecord(options, `the options of ${owner}`);
  for (const name of Object.keys(options)) {
    if (known.includes(name) || options[name] === undefined) continue;
    throw new HeddleError('invalid-argument', `${owner} has no option '${name}'; it has ${known.join(', ')}`);
  }
}

export function checkControls(options: {
  signal?: Partial<AbortSignal> | null | undefined;
  onProgress?: unknown;
}): void {
  const { signal, onProgress } = options;
  if (signal !== undefined && (typeof signal?.aborted !== 'boolean' || !signal.addEventListener))
    throw invalidArgument("the option 'signal'", 'an AbortSignal', signal);
  checkListener('onProgress', onProgress);
}

export function checkOptional(value: unknown, what: string, type: 'string' | 'boolean' | 'function'): void {
  if (value !== undefined && typeof value !== type) throw invalidArgument(what, `a ${type}`, value);
}

export function checkListener(option: string, listener: unknown): void {
  if (listener !== undefined) checkOptional(listener, `the option '${option}'`, 'function');
}

export function isCount(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0;
}
