import type { GPUBindGroup } from './bind-group.ts';
import { createBindGroup } from './bind-group.ts';
import type { GPUCommandEncoder } from './command-encoder.ts';
import { createCommandEncoder } from './command-encoder.ts';
import type { GPUComputePipeline } from './compute-pipeline.ts';
import { createComputePipeline } from './compute-pipeline.ts';
import type { Capabilities } from './device.ts';
import { Device } from './device.ts';
import { GPUSupportedFeatures } from './features.ts';
import type { GPUBuffer } from './gpu-buffer.ts';
import { createBuffer } from './gpu-buffer.ts';
import type { GPUBindGroupLayout, GPUPipelineLayout } from './layouts.ts';
import { createBindGroupLayout, createPipelineLayout } from './layouts.ts';
import { exposeLimits } from './limits.ts';
import { DeviceObject } from './objects.ts';
import { throwPipelineError } from './pipeline.ts';
import type { GPUQuerySet } from './query-set.ts';
import { createQuerySet } from './query-set.ts';
import { GPUQueue } from './queue.ts';
import type { GPURenderBundleEncoder } from './render/render-bundle.ts';
import { createRenderBundleEncoder } from './render/render-bundle.ts';
import type { GPURenderPipeline } from './render/render-pipeline.ts';
import { createRenderPipeline } from './render/render-pipeline.ts';
import type { GPUSampler } from './sampler.ts';
import { createSampler } from './sampler.ts';
import type { GPUShaderModule } from './shader-module.ts';
import { createShaderModule } from './shader-module.ts';
import { refuseVideo } from './textures/external-images.ts';
import type { GPUTexture } from './textures/gpu-texture.ts';
import { createTexture } from './textures/gpu-texture.ts';
import { spend, takeTurn } from './turns.ts';
import { checkConstructorKey, promising, toDictionary, toEnum, toLabel } from './webidl.ts';

export interface DeviceRequest extends Capabilities {
  readonly label: string;
  readonly queueLabel: string;
  readonly adapterInfo: GPUAdapterInfo;
}

type ErrorHandler = globalThis.GPUDevice['onuncapturederror'];

export class GPUDevice extends EventTarget implements globalThis.GPUDevice {
  declare readonly __brand: 'GPUDevice';
  declare addEventListener: globalThis.GPUDevice['addEventListener'];
  declare removeEventListener: globalThis.GPUDevice['removeEventListener'];
  readonly #device: Device;
  readonly #features: GPUSupportedFeatures;
  readonly #limits: GPUSupportedLimits;
  readonly #adapterInfo: GPUAdapterInfo;
  readonly #queue: GPUQueue;
  #label: string;
  #errorHandler: ErrorHandler = null;

  constructor(key: symbol, request: DeviceRequest) {
    checkConstructorKey(key);
    super();
    this.#device = new Device(request, this);
    this.#features = new GPUSupportedFeatures(key, request.features);
    this.#limits = exposeLimits(request.limits);
    this.#adapterInfo = request.adapterInfo;
    this.#queue = new GPUQueue(new DeviceObject(this.#device, 'queue', request.queueLabel));
    this.#label = request.label;
  }

  get label(): string {
    return this.#label;
  }

  set label(label: string) {
    this.#label = toLabel(label);
  }

  get features(): GPUSupportedFeatures {
    return this.#features;
  }

  get limits(): GPUSupportedLimits {
    return this.#limits;
  }

  get adapterInfo(): GPUAdapterInfo {
    return this.#adapterInfo;
  }

  get queue(): GPUQueue {
    return this.#queue;
  }

  get lost(): Promise<GPUDeviceLostInfo> {
    return this.#device.lost;
  }

  get onuncapturederror(): ErrorHandler {
    return this.#errorHandler;
  }

  /** Replacing the handler keeps its place among the listeners, because adding one a second time does nothing. */
  set onuncapturederror(handler: ErrorHandler) {
    this.#errorHandler = typeof handler === 'function' ? handler : null;
    if (this.#errorHandler) this.addEventListener('uncapturederror', this.#callErrorHandler);
    else this.removeEventListener('uncapturederror', this.#callErrorHandler);
  }

  readonly #callErrorHandler = (event: GPUUncapturedErrorEvent): void => {
    if (this.#errorHandler?.call(this, event) === false) event.preventDefault();
  };

  destroy(): undefined {
    this.#device.destroy();
  }

  pushErrorScope(filter: GPUErrorFilter): undefined {
    this.#device.pushErrorScope(toEnum(filter, 'filter', ['validation', 'out-of-memory', 'internal']));
  }

  async popErrorScope(): Promise<GPUError | null> {
    const error = this.#device.popErrorScope();
    if (spend()) await takeTurn();
    return error;
  }

  createBuffer(descriptor: GPUBufferDescriptor): GPUBuffer {
    return createBuffer(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createSampler(descriptor?: GPUSamplerDescriptor): GPUSampler {
    return createSampler(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createBindGroupLayout(descriptor: GPUBindGroupLayoutDescriptor): GPUBindGroupLayout {
    return createBindGroupLayout(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createPipelineLayout(descriptor: GPUPipelineLayoutDescriptor): GPUPipelineLayout {
    return createPipelineLayout(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createBindGroup(descriptor: GPUBindGroupDescriptor): GPUBindGroup {
    return createBindGroup(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createShaderModule(descriptor: GPUShaderModuleDescriptor): GPUShaderModule {
    return createShaderModule(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createComputePipeline(descriptor: GPUComputePipelineDescriptor): GPUComputePipeline {
    return createComputePipeline(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createComputePipelineAsync(descriptor: GPUComputePipelineDescriptor): Promise<GPUComputePipeline> {
    return promising(() =>
      Promise.resolve(createComputePipeline(this.#device, toDictionary(descriptor, 'descriptor'), throwPipelineError)),
    );
  }

  createCommandEncoder(descriptor?: GPUCommandEncoderDescriptor): GPUCommandEncoder {
    return createCommandEncoder(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createQuerySet(descriptor: GPUQuerySetDescriptor): GPUQuerySet {
    return createQuerySet(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createTexture(descriptor: GPUTextureDescriptor): GPUTexture {
    return createTexture(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  importExternalTexture(): never {
    refuseVideo();
  }

  createRenderPipeline(descriptor: GPURenderPipelineDescriptor): GPURenderPipeline {
    return createRenderPipeline(this.#device, toDictionary(descriptor, 'descriptor'));
  }

  createRenderPipelineAsync(descriptor: GPURenderPipelineDescriptor): Promise<GPURenderPipeline> {
    return promising(() =>
      Promise.resolve(createRenderPipeline(this.#device, toDictionary(descriptor, 'descriptor'), throwPipelineError)),
    );
  }

  createRenderBundleEncoder(descriptor: GPURenderBundleEncoderDescriptor): GPURenderBundleEncoder {
    return createRenderBundleEncoder(this.#device, toDictionary(descriptor, 'descriptor'));
  }
}
