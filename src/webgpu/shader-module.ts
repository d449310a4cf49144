import type { Diagnostic } from '../base/diagnostics.ts';
import { HeddleError } from '../base/diagnostics.ts';
import type { Shader } from '../compiler/shader.ts';
import { readShader } from '../compiler/shader.ts';
import type { RunnableKernel } from '../runtime/index.ts';
import { GPUCompilationInfo } from './compilation-info.ts';
import type { Device } from './device.ts';
import { shaderExtensions } from './features.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase } from './objects.ts';
import { Recent } from './recent.ts';
import type { Dictionary } from './webidl.ts';
import { CONSTRUCTOR_KEY, toLabel, toText } from './webidl.ts';

/** A source that has been read, and the kernels that were made from it. */
interface Program extends Shader {
  readonly kernels: Recent<RunnableKernel>;
}

const KERNELS_PER_PROGRAM = 16;

/** Test suites make a device for each test, and would compile the same shaders for each. */
const programs = new Recent<Program>(128);

function readProgram(code: string, features: ReadonlySet<string>): Program {
  return programs.get(`${[...features].join()};${code}`, () => ({
    ...readShader(code, { features }),
    kernels: new Recent(KERNELS_PER_PROGRAM),
  }));
}

export class ShaderModule extends DeviceObject {
  readonly program: Program;

  constructor(device: Device, label: string, code: string) {
    super(device, 'shader module', label);
    this.program = readProgram(code, shaderExtensions(device.features));
  }
}

export class GPUShaderModule extends GPUObjectBase<ShaderModule | Invalid> implements globalThis.GPUShaderModule {
  declare readonly __brand: 'GPUShaderModule';
  readonly #diagnostics: readonly Diagnostic[];

  constructor(inner: ShaderModule | Invalid, diagnostics: readonly Diagnostic[]) {
    super(inner);
    this.#diagnostics = diagnostics;
  }

  getCompilationInfo(): Promise<GPUCompilationInfo> {
    return Promise.resolve(new GPUCompilationInfo(CONSTRUCTOR_KEY, this.#diagnostics));
  }
}

export function createShaderModule(device: Device, descriptor: Dictionary): GPUShaderModule {
  const label = toLabel(descriptor.label);
  const code = toText(descriptor.code, 'code');
  let diagnostics: readonly Diagnostic[] = [];
  const inner = device.create('shader module', label, () => {
    try {
      const module = new ShaderModule(device, label, code);
      diagnostics = module.program.warnings;
      return module;
    } catch (thrown) {
      if (thrown instanceof HeddleError) diagnostics = thrown.diagnostics;
      throw thrown;
    }
  });
  return new GPUShaderModule(inner, diagnostics);
}
