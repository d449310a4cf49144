/** What the runtime needs to know of the process and the machine. */

/** Node's modules are loaded at first use, because each adds to the start-up time of every program. */
export const builtin: typeof process.getBuiltinModule = (name: string) => process.getBuiltinModule(name);

/** An empty variable counts as one that is not set. */
export function environmentVariable(name: string): string | undefined {
  return process.env[name] || undefined;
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
