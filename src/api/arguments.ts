/** Checks on what callers pass. None uses `instanceof`, which fails for values from another realm, as under Jest. */
import { HeddleError } from '../base/diagnostics.ts';

export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function describe(value: unknown): string {
  if (Array.isArray(value))
    return `[${value.slice(0, 4).map(describeBriefly).join(', ')}${value.length > 4 ? ', …' : ''}]`;
  return describeBriefly(value);
}

function describeBriefly(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (typeof value === 'function' || (typeof value === 'object' && value !== null)) {
    const kind = kindOf(value);
    return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
  }
  return String(value);
}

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

export function checkListener(option: string, listener: unknown): void {
  if (listener !== undefined && typeof listener !== 'function')
    throw invalidArgument(`the option '${option}'`, 'a function', listener);
}

export function isCount(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0;
}
