/** A caller's `GPUDevice`, whose failures become errors. Nothing here needs WebGPU's globals. */
import { HeddleError } from '../../base/diagnostics.ts';

const ERROR_FILTERS: readonly GPUErrorFilter[] = ['out-of-memory', 'validation', 'internal'];

/** One watcher for each device, since a reaction to `lost` lives as long as the device does. */
const watched = new WeakMap<GPUDevice, { loss?: GPUDeviceLostInfo }>();

function lossOf(device: GPUDevice): GPUDeviceLostInfo | undefined {
  const known = watched.get(device);
  if (known) return known.loss;
  const state: { loss?: GPUDeviceLostInfo } = {};
  watched.set(device, state);
  void device.lost.then((loss) => (state.loss = loss));
  return undefined;
}

function checkAlive(device: GPUDevice): void {
  const loss = lossOf(device);
  if (loss) throw new HeddleError('device-failed', `the device is lost: ${loss.message || loss.reason}`);
}

/** Catches the errors of what `work` does before it returns, so that none reaches the device's own handler. */
export async function onDevice<Result>(device: GPUDevice, work: () => Result | Promise<Result>): Promise<Result> {
  checkAlive(device);
  for (const filter of ERROR_FILTERS.toReversed()) device.pushErrorScope(filter);
  const working = new Promise<Result>((resolve) => resolve(work()));
  const [outcome, ...scopes] = await Promise.allSettled([working, ...ERROR_FILTERS.map(() => device.popErrorScope())]);
  checkAlive(device);
  scopes.forEach((scope, index) => {
    if (scope.status === 'rejected') throw failure(scope.reason);
    if (scope.value) throw failure(scope.value, ERROR_FILTERS[index] === 'out-of-memory');
  });
  if (outcome.status === 'rejected') throw failure(outcome.reason);
  return outcome.value;
}

/** A `RangeError` is how WebGPU says that it could not map a new buffer. */
function failure(cause: unknown, isOutOfMemory = false): HeddleError {
  const { name, message } = cause as Error;
  if (name === 'HeddleError') return cause as HeddleError;
  const code = isOutOfMemory || name === 'RangeError' ? 'out-of-memory' : 'device-failed';
  return new HeddleError(code, `the device failed: ${message}`, { cause });
}

type LimitName = Exclude<keyof GPUSupportedLimits, '__brand'>;

export function checkLimit(device: GPUDevice, limit: LimitName, value: number, what: string): void {
  const most = device.limits[limit] ?? Infinity;
  if (value > most)
    throw new HeddleError('limit-exceeded', `${what} is ${value}, and the device's ${limit} is ${most}`);
}
