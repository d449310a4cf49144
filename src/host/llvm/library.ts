/** Finds a libLLVM that is recent enough. */
import type { LibraryHandle } from 'koffi';
import { HeddleError } from '../../base/diagnostics.ts';
import { environmentVariable } from '../system.ts';
import type { Koffi } from './koffi.ts';

export interface Library {
  readonly handle: LibraryHandle;
  /** As it was given to the system's loader. */
  readonly path: string;
  readonly version: string;
}

const OLDEST = 15;
const NEWEST_SOUGHT = 30;

const ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "run 'brew install llvm'",
  win32: "run 'winget install LLVM.LLVM'",
};
const LINUX_ADVICE = 'install libllvm19 (Debian, Ubuntu) or llvm-libs (Fedora, Arch)';

/** Newest first. A bare name is sought by the system's loader. */
function candidates(): string[] {
  const versions = Array.from({ length: NEWEST_SOUGHT - OLDEST + 1 }, (_, age) => NEWEST_SOUGHT - age);
  if (process.platform === 'win32') {
    return [`${environmentVariable('ProgramFiles') ?? 'C:\\Program Files'}\\LLVM\\bin\\LLVM-C.dll`, 'LLVM-C.dll'];
  }
  if (process.platform === 'darwin') {
    const formulae = ['llvm', ...versions.map((version) => `llvm@${version}`)];
    const homebrew = formulae.flatMap((formula) => [`/opt/homebrew/opt/${formula}`, `/usr/local/opt/${formula}`]);
    const macPorts = versions.map((version) => `/opt/local/libexec/llvm-${version}`);
    return [...homebrew, ...macPorts].map((prefix) => `${prefix}/lib/libLLVM.dylib`);
  }
  // LLVM 18 changed how the library is named.
  const names = (version: number) =>
    version >= 18 ? [`libLLVM.so.${version}.1`] : [`libLLVM-${version}.so.1`, `libLLVM-${version}.so`];
  return [...versions.flatMap(names), 'libLLVM.so'];
}

function exports(handle: LibraryHandle, name: string): boolean {
  try {
    handle.symbol(name);
    return true;
  } catch {
    return false;
  }
}

function versionOf(handle: LibraryHandle): string | undefined {
  // LLVM tells its version from 16 on, and the other function came with 15.
  if (!exports(handle, 'LLVMGetVersion')) return exports(handle, 'LLVMContextSetOpaquePointers') ? '15' : undefined;
  const numbers = [0, 1, 2].map(() => new Uint32Array(1));
  handle.func('LLVMGetVersion', 'void', ['void *', 'void *', 'void *'])(...numbers);
  return numbers.join('.');
}

/** Gives the reason if it cannot be used. */
function open(koffi: Koffi, path: string): Library | string {
  let handle: LibraryHandle;
  try {
    handle = koffi.load(path, { lazy: true });
  } catch (error) {
    return (error as Error).message;
  }
  const version = versionOf(handle);
  return version === undefined ? `it is not libLLVM ${OLDEST} or later` : { handle, path, version };
}

export function findLibrary(koffi: Koffi): Library {
  const chosen = environmentVariable('HEDDLE_LLVM');
  for (const path of chosen === undefined ? candidates() : [chosen]) {
    const library = open(koffi, path);
    if (typeof library !== 'string') return library;
    if (path === chosen)
      throw new HeddleError('missing-tool', `HEDDLE_LLVM is '${path}', which cannot be used: ${library}`);
  }
  const advice = ADVICE[process.platform] ?? LINUX_ADVICE;
  throw new HeddleError(
    'missing-tool',
    `the llvm back end needs libLLVM ${OLDEST} or later: ${advice}, or set HEDDLE_LLVM to the library's path`,
  );
}
