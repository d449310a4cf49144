import type { Diagnostic } from '../base/diagnostics.ts';
import { HeddleError } from '../base/diagnostics.ts';
import { Recent } from '../base/recent.ts';
import { readSpirvShader } from '../compiler/languages.ts';
import type { Pipeline, Shader } from '../compiler/shader.ts';
import { readShader } from '../compiler/shader.ts';
import { kindOf } from '../compiler/wording.ts';
import type { RunnableKernel } from '../runtime/index.ts';
import { GPUCompilationInfo } from './compilation-info.ts';
import type { Device } from './device.ts';
import { shaderExtensions } from './features.ts';
import type { Invalid } from './objects.ts';
import { DeviceObject, GPUObjectBase } from './objects.ts';
import type { Dictionary } from './webidl.ts';
import { CONSTRUCTOR_KEY, toLabel, toText } from './webidl.ts';

/** A source that has been read, and what was made from it. */
export interface Program extends Shader {
  /** No other program has it. */
  readonly id: number;
  readonly isWgsl: boolean;
  readonly stages: Recent<Pipeline>;
  readonly kernels: Recent<RunnableKernel>;
}

const PIPELINES_PER_PROGRAM = 16;

/** Test suites make a device for each test, and would compile the same shaders for each. */
const programs = new Recent<Program>(128);
let programCount = 0;

/** WGSL, or the words of SPIR-V. */
type Code = string | Uint32Array;

function readVulkanShader(code: Uint32Array): Shader {
  const shader = readSpirvShader(code);
  if (!shader.module.entryPoints.some(({ signature }) => signature)) return shader;
  throw new HeddleError(
    'invalid-shader',
    "WebGPU cannot run OpenCL's Kernel SPIR-V: give it to the library's compile()",
  );
}

function readProgram(code: Code, features: ReadonlySet<string>): Program {
  const isText = typeof code === 'string';
  // A detached array counts as empty, but cannot be joined.
  const key = isText ? `${[...features].join()};${code}` : code.length > 0 ? code.join() : '';
  return programs.get(key, () => ({
    ...(isText ? readShader(code, { features }) : readVulkanShader(code)),
    id: programCount++,
    isWgsl: isText,
    stages: new Recent(PIPELINES_PER_PROGRAM),
    kernels: new Recent(PIPELINES_PER_PROGRAM),
  }));
}

function toCode(value: unknown): Code {
  if (!ArrayBuffer.isView(value)) return toText(value, 'code');
  if (kindOf(value) !== 'Uint32Array') throw new TypeError('code must be a string of WGSL or a Uint32Array of SPIR-V');
  return value as Uint32Array;
}

export class ShaderModule extends DeviceObject {
  readonly program: Program;

  constructor(device: Device, label: string, code: Code) {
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
  const code = toCode(descriptor.code);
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
