/** What the runtime needs to know of the process and the machine. */

/** Node's modules are loaded at first use, because each adds to the start-up time of every program. */
export const builtin: typeof process.getBuiltinModule = (name: string) => process.getBuiltinModule(name);

/** An empty variable counts as one that is not set. */
export function environmentVariable(name: string): string | undefined {
  return process.env[name] || undefined;
}

/** Where this system keeps a user's caches for an application. */
export function userCacheFolder(application: string): string | undefined {
  const path = builtin('node:path');
  const chosen = environmentVariable('XDG_CACHE_HOME');
  if (chosen && path.isAbsolute(chosen)) return path.join(chosen, application);
  const local = process.platform === 'win32' ? environmentVariable('LOCALAPPDATA') : undefined;
  if (local) return path.join(local, application, 'Cache');
  try {
    const home = builtin('node:os').homedir();
    return home && path.join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache', application);
  } catch {
    // Not every user has a home.
    return undefined;
  }
}

let processors: number | undefined;

export function processorCount(): number {
  return (processors ??= builtin('node:os').availableParallelism());
}

/** Of the 128-bit registers that V8 uses. */
export function vectorRegisterCount(): number {
  return process.arch === 'x64' ? 16 : 32;
}

/** Writes what a kernel printed. */
export function printText(text: string, isCut: boolean, stream: 'stdout' | 'stderr' = 'stdout'): void {
  process[stream].write(text);
  if (isCut) process.stderr.write('\nwarning: the kernel printed more than is kept\n');
}
