import { HeddleError } from '../base/diagnostics.ts';

export function dataError(message: string, options?: ErrorOptions): HeddleError {
  return new HeddleError('invalid-data', message, options);
}
