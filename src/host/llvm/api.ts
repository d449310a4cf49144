/** The part of LLVM's C API that Heddle uses. */
import { HeddleError } from '../../base/diagnostics.ts';
import type { Koffi } from './koffi.ts';
import type { Library } from './library.ts';

export type Pointer = bigint | null;

/** A typed array is passed as its address, and so serves for a result. */
type Argument = Pointer | number | string | Uint8Array | BigUint64Array;

const TYPES = { v: 'void', p: 'void *', s: 'const char *', i: 'int', z: 'size_t' };

interface Results {
  v: undefined;
  p: Pointer;
  i: number;
  z: number;
}

/** Without the prefix `LLVM`: the result, and then the parameters, in the letters of `TYPES`. */
const SIGNATURES = {
  DisposeMessage: 'v:p',
  GetErrorMessage: 'p:p',
  DisposeErrorMessage: 'v:p',
  GetDefaultTargetTriple: 'p:',
  GetHostCPUName: 'p:',
  GetHostCPUFeatures: 'p:',
  GetTargetFromTriple: 'i:spp',
  CreateTargetMachine: 'p:psssiii',
  CreateTargetDataLayout: 'p:p',
  TargetMachineEmitToMemoryBuffer: 'i:ppipp',
  ContextCreate: 'p:',
  ContextDispose: 'v:p',
  CreateMemoryBufferWithMemoryRangeCopy: 'p:pzs',
  GetBufferStart: 'p:p',
  GetBufferSize: 'z:p',
  DisposeMemoryBuffer: 'v:p',
  ParseIRInContext: 'i:pppp',
  VerifyModule: 'i:pip',
  SetTarget: 'v:ps',
  SetModuleDataLayout: 'v:pp',
  CreatePassBuilderOptions: 'p:',
  RunPasses: 'p:pspp',
  OrcCreateLLJIT: 'p:pp',
  OrcDisposeLLJIT: 'p:p',
  OrcLLJITGetMainJITDylib: 'p:p',
  OrcLLJITGetGlobalPrefix: 'i:p',
  OrcCreateDynamicLibrarySearchGeneratorForProcess: 'p:pipp',
  OrcJITDylibAddGenerator: 'v:pp',
  OrcLLJITAddObjectFile: 'p:ppp',
  OrcLLJITLookup: 'p:pps',
} as const;

type Name = keyof typeof SIGNATURES;
type Result<Called extends Name> = (typeof SIGNATURES)[Called] extends `${infer Letter extends keyof Results}:${string}`
  ? Results[Letter]
  : never;

const ARCHITECTURES: Partial<Record<NodeJS.Architecture, string>> = { x64: 'X86', arm64: 'AArch64' };

export class Api {
  private readonly koffi: Koffi;
  private readonly library: Library;
  private readonly bound = new Map<Name, (...values: Argument[]) => unknown>();

  constructor(koffi: Koffi, library: Library) {
    this.koffi = koffi;
    this.library = library;
    const architecture = ARCHITECTURES[process.arch];
    if (!architecture)
      throw new HeddleError('unsupported', `the llvm back end needs x64 or arm64, not ${process.arch}`);
    for (const part of ['TargetInfo', 'Target', 'TargetMC', 'AsmPrinter']) {
      library.handle.func(`LLVMInitialize${architecture}${part}`, 'void', [])();
    }
  }

  /** A function is looked up at its first call, so that code from the cache pays for no others. */
  call<Called extends Name>(name: Called, ...values: Argument[]): Result<Called> {
    let native = this.bound.get(name);
    if (!native) {
      const [result, , ...parameters] = Array.from(SIGNATURES[name], (letter) => TYPES[letter as keyof typeof TYPES]);
      this.bound.set(name, (native = this.library.handle.func(`LLVM${name}`, result, parameters)));
    }
    return native(...values) as Result<Called>;
  }

  /** Reads a string that LLVM has allocated, and frees it. */
  takeMessage(message: Pointer): string {
    const text = message ? this.koffi.decode.string(message) : '';
    this.call('DisposeMessage', message);
    return text;
  }

  /** For functions that give a status, and a message through a parameter. */
  checkStatus(task: string, attempt: (message: BigUint64Array) => number): void {
    const message = new BigUint64Array(1);
    const failed = attempt(message) !== 0;
    const text = this.takeMessage(message[0]);
    if (failed) throw new Error(`LLVM could not ${task}: ${text}`);
  }

  /** For functions that give an error object. */
  checkError(task: string, error: Pointer): void {
    if (!error) return;
    const message = this.call('GetErrorMessage', error);
    const text = this.koffi.decode.string(message);
    this.call('DisposeErrorMessage', message);
    throw new Error(`LLVM could not ${task}: ${text}`);
  }

  newBuffer(bytes: Uint8Array): Pointer {
    return this.call('CreateMemoryBufferWithMemoryRangeCopy', bytes, bytes.length, 'kernel');
  }

  /** Copies a buffer's bytes, and frees it. */
  takeBuffer(buffer: Pointer): Uint8Array {
    const borrowed = this.koffi.view(this.call('GetBufferStart', buffer), this.call('GetBufferSize', buffer));
    const bytes = new Uint8Array(borrowed).slice();
    this.call('DisposeMemoryBuffer', buffer);
    return bytes;
  }
}
