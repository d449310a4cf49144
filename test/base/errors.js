import { HeddleError } from '../../src/base/diagnostics.ts';

/** The `HeddleError` that `action` throws, if it throws. Any other error is a bug, and fails the test. */
export function refusalOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof HeddleError) return error;
    throw error;
  }
  return undefined;
}

export function errorOf(action) {
  const error = refusalOf(action);
  if (!error) throw new Error('expected a HeddleError');
  return error;
}
