import type { Context, Script } from 'node:vm';
import { builtin } from './system.ts';

export const hasWatchdog: boolean = true;

let caller: { script: Script; context: Context } | undefined;

/**
 * Calls `action` and says whether it ended in time. If not, it was stopped wherever it stood, without running any
 * `finally`. That reaches JavaScript and WebAssembly, but not native code.
 */
export function finishesWithin(milliseconds: number, action: () => void): boolean {
  const vm = builtin('node:vm');
  const { script, context } = (caller ??= { script: new vm.Script('action()'), context: vm.createContext() });
  context.action = action;
  try {
    script.runInContext(context, { timeout: milliseconds });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  } finally {
    context.action = undefined;
  }
}
