/** What a browser with WebGPU has on its global object. */
import { GPU, GPUAdapter, GPUAdapterInfo } from './adapter.ts';
import { GPUBindGroup } from './bind-group.ts';
import { GPUBindingEncoderBase } from './binding-commands.ts';
import { GPUCanvasContext } from './canvas/context.ts';
import { GPUCommandBuffer, GPUCommandEncoder } from './command-encoder.ts';
import { GPUCompilationInfo, GPUCompilationMessage } from './compilation-info.ts';
import { GPUComputePassEncoder } from './compute-pass.ts';
import { GPUComputePipeline } from './compute-pipeline.ts';
import { GPUEncoderBase } from './encoder.ts';
import {
  GPUDeviceLostInfo,
  GPUError,
  GPUInternalError,
  GPUOutOfMemoryError,
  GPUPipelineError,
  GPUUncapturedErrorEvent,
  GPUValidationError,
} from './errors.ts';
import { GPUSupportedFeatures, NameSet, WGSLLanguageFeatures } from './features.ts';
import { BufferUsage, ColorWrite, MapMode, ShaderStage, TextureUsage } from './flags.ts';
import { GPUBuffer } from './gpu-buffer.ts';
import { GPUDevice } from './gpu-device.ts';
import { GPUBindGroupLayout, GPUPipelineLayout } from './layouts.ts';
import { GPUSupportedLimits } from './limits.ts';
import { GPUObjectBase } from './objects.ts';
import { GPUPipelineBase } from './pipeline.ts';
import { GPUQuerySet } from './query-set.ts';
import { GPUQueue } from './queue.ts';
import { GPURenderEncoderBase } from './render/gpu-render-commands.ts';
import { GPURenderPassEncoder } from './render/gpu-render-pass.ts';
import { GPURenderBundle, GPURenderBundleEncoder } from './render/render-bundle.ts';
import { GPURenderPipeline } from './render/render-pipeline.ts';
import { GPUSampler } from './sampler.ts';
import { GPUShaderModule } from './shader-module.ts';
import { GPUExternalTexture } from './textures/external-images.ts';
import { GPUTexture, GPUTextureView } from './textures/gpu-texture.ts';
import { defineInterface, includeMixins } from './webidl.ts';

/** Keeps the names in the declarations, and leaves the classes' insides out of them. */
const byName = <Name extends string>(interfaces: Record<Name, { readonly prototype: object }>) => interfaces;

const INTERFACES = byName({
  GPU,
  GPUAdapter,
  GPUAdapterInfo,
  GPUBindGroup,
  GPUBindGroupLayout,
  GPUBuffer,
  GPUCanvasContext,
  GPUCommandBuffer,
  GPUCommandEncoder,
  GPUCompilationInfo,
  GPUCompilationMessage,
  GPUComputePassEncoder,
  GPUComputePipeline,
  GPUDevice,
  GPUDeviceLostInfo,
  GPUError,
  GPUExternalTexture,
  GPUInternalError,
  GPUOutOfMemoryError,
  GPUPipelineError,
  GPUPipelineLayout,
  GPUQuerySet,
  GPUQueue,
  GPURenderBundle,
  GPURenderBundleEncoder,
  GPURenderPassEncoder,
  GPURenderPipeline,
  GPUSampler,
  GPUShaderModule,
  GPUSupportedFeatures,
  GPUSupportedLimits,
  GPUTexture,
  GPUTextureView,
  GPUUncapturedErrorEvent,
  GPUValidationError,
  WGSLLanguageFeatures,
});

const NAMESPACES = {
  GPUBufferUsage: BufferUsage,
  GPUColorWrite: ColorWrite,
  GPUMapMode: MapMode,
  GPUShaderStage: ShaderStage,
  GPUTextureUsage: TextureUsage,
};

const MIXINS = [GPURenderEncoderBase, GPUBindingEncoderBase, GPUEncoderBase, GPUPipelineBase, GPUObjectBase, NameSet];

for (const [name, type] of Object.entries(INTERFACES)) {
  includeMixins(type, MIXINS);
  defineInterface(name, type);
}

export const globals: Readonly<Record<keyof typeof INTERFACES, object> & typeof NAMESPACES> = {
  ...INTERFACES,
  ...NAMESPACES,
};
