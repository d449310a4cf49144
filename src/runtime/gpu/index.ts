/** The `gpu` back end: a pipeline is written as WGSL, and each dispatch copies its arrays to a `GPUDevice` and back. */
import { HeddleError } from '../../base/diagnostics.ts';
import { Recent } from '../../base/recent.ts';
import type { GpuShader, GpuShape } from '../../compiler/gpu-shader.ts';
import { keyOfGpuShape, writeGpuShader } from '../../compiler/gpu-shader.ts';
import type { Pipeline } from '../../compiler/shader.ts';
import { roundUp } from '../../ir/layout.ts';
import type { Triple } from '../../ir/module.ts';
import type { DispatchRequest } from '../request.ts';
import { abortError, workgroupTotal } from '../request.ts';
import { checkLimit, onDevice } from './device.ts';
import { planBuffers, sizeOf } from './plan.ts';
import { Transfer } from './transfer.ts';

/** Shared buffers make code for particular lengths, and a program that keeps changing those should not keep it all. */
const MOST_VARIANTS = 16;
const COMPUTE_STAGE = 0x4;
const TILE_BYTES = 32;

/** WGSL's extensions, and the features that allow them. */
const FEATURES: Readonly<Record<string, GPUFeatureName>> = { f16: 'shader-f16', subgroups: 'subgroups' };

interface Variant {
  readonly bindings: GpuShader['bindings'];
  readonly pipeline: GPUComputePipeline;
}

interface Tile {
  readonly first: Triple;
  readonly size: Triple;
}

export class GpuKernel {
  readonly #pipeline: Pipeline;
  readonly #device: GPUDevice;
  readonly #variants = new Recent<Promise<Variant>>(MOST_VARIANTS);

  constructor(pipeline: Pipeline, device: GPUDevice) {
    this.#pipeline = pipeline;
    this.#device = device;
  }

  /** WebGPU cannot stop what it has begun. A signal ends the wait for it, and the arrays stay as they were. */
  async dispatch(request: DispatchRequest): Promise<void> {
    const { bindings, workgroups, signal, onProgress } = request;
    const device = this.#device;
    const shape = this.#shapeOf(request);
    const variant = await unlessAborted(signal, () =>
      this.#variants.get(keyOfGpuShape(shape), () => this.#compile(shape)),
    );
    const perform = <Result>(work: () => Result | Promise<Result>) =>
      unlessAborted(signal, () => onDevice(device, work));
    const transfer = new Transfer(device, this.#pipeline.bindings, bindings);
    try {
      const { group, uniform } = await perform(() => this.#bind(variant, shape, transfer));
      const total = workgroupTotal(workgroups);
      let finished = 0;
      for (const { first, size } of tilesOf(workgroups, device.limits.maxComputeWorkgroupsPerDimension)) {
        if (finished > 0) onProgress?.(finished, total);
        await perform(() => {
          if (uniform) device.queue.writeBuffer(uniform, 0, Uint32Array.of(...first, 0, ...workgroups, 0));
          return this.#submit(variant, group, size);
        });
        finished += workgroupTotal(size);
      }
      await perform(() => transfer.download());
      transfer.writeBack();
      onProgress?.(total, total);
    } finally {
      transfer.destroy();
    }
  }

  #shapeOf({ bindings, workgroups }: DispatchRequest): GpuShape {
    const { limits } = this.#device;
    const isTiled = workgroups.some((count) => count > limits.maxComputeWorkgroupsPerDimension);
    const buffers = planBuffers(this.#pipeline.bindings, bindings, {
      uniformBuffers: limits.maxUniformBuffersPerShaderStage - Number(isTiled),
      uniformBytes: limits.maxUniformBufferBindingSize,
      storageBuffers: limits.maxStorageBuffersPerShaderStage,
    });
    return { buffers, isTiled };
  }

  #compile(shape: GpuShape): Promise<Variant> {
    const device = this.#device;
    checkWorkgroup(device, this.#pipeline);
    const { code, entryPoint, bindings } = writeGpuShader(this.#pipeline, shape);
    checkFeatures(device, code);
    const entries = bindings.map(({ binding, type }) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
    return onDevice(device, async () => {
      const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
      const compute = { module: device.createShaderModule({ code }), entryPoint };
      return { bindings, pipeline: await device.createComputePipelineAsync({ layout, compute }) };
    });
  }

  #bind({ bindings, pipeline }: Variant, { buffers, isTiled }: GpuShape, transfer: Transfer) {
    const device = this.#device;
    const variables = this.#pipeline.bindings;
    const uniform = isTiled ? transfer.createUniform(TILE_BYTES) : undefined;
    const entries = bindings.map(({ binding, type, leastSize }) => {
      if (uniform && binding === buffers.length) return { binding, resource: { buffer: uniform } };
      const size = Math.max(sizeOf(buffers[binding], variables), roundUp(leastSize, 4));
      const names = buffers[binding].parts.map(({ slot }) => `'${variables[slot].name}'`).join(' with ');
      for (const limit of ['maxStorageBufferBindingSize', 'maxBufferSize'] as const)
        checkLimit(device, limit, size, `the size of ${names}`);
      return { binding, resource: { buffer: transfer.upload(buffers[binding], size, type) } };
    });
    return { uniform, group: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
  }

  #submit({ pipeline }: Variant, group: GPUBindGroup, size: Triple): Promise<unknown> {
    const { queue } = this.#device;
    const encoder = this.#device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(...size);
    pass.end();
    queue.submit([encoder.finish()]);
    return queue.onSubmittedWorkDone();
  }
}

function checkWorkgroup(device: GPUDevice, { workgroupSize: [x, y, z], workgroupBytes }: Pipeline): void {
  checkLimit(device, 'maxComputeWorkgroupSizeX', x, "the workgroup's width");
  checkLimit(device, 'maxComputeWorkgroupSizeY', y, "the workgroup's height");
  checkLimit(device, 'maxComputeWorkgroupSizeZ', z, "the workgroup's depth");
  checkLimit(device, 'maxComputeInvocationsPerWorkgroup', x * y * z, "the workgroup's size");
  checkLimit(device, 'maxComputeWorkgroupStorageSize', workgroupBytes, 'the size of workgroup memory');
}

function checkFeatures(device: GPUDevice, code: string): void {
  for (const [extension, feature] of Object.entries(FEATURES)) {
    if (new RegExp(`^enable .*\\b${extension}\\b`, 'm').test(code) && !device.features.has(feature))
      throw new HeddleError('unsupported', `the shader needs the feature '${feature}', which the device lacks`);
  }
}

function* tilesOf([width, height, depth]: Triple, most: number): Generator<Tile> {
  for (let z = 0; z < depth; z += most)
    for (let y = 0; y < height; y += most)
      for (let x = 0; x < width; x += most)
        yield {
          first: [x, y, z],
          size: [Math.min(most, width - x), Math.min(most, height - y), Math.min(most, depth - z)],
        };
}

function unlessAborted<Result>(signal: AbortSignal | undefined, start: () => Promise<Result>): Promise<Result> {
  if (!signal) return start();
  if (signal.aborted) throw abortError(signal);
  const running = start();
  return new Promise((resolve, reject) => {
    const stop = () => reject(abortError(signal));
    signal.addEventListener('abort', stop, { once: true });
    void running.finally(() => signal.removeEventListener('abort', stop)).then(resolve, reject);
  });
}
