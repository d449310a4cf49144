/** The runtime as the doors see it: settings, the heap, and kernels that can be dispatched. */
export { prepareRuntime } from './engines.ts';
export type { BackendReport, Environment } from './environment.ts';
export { describeEnvironment } from './environment.ts';
export { overlap } from './bindings.ts';
export type { HeapRange } from './heap.ts';
export { heap } from './heap.ts';
export { emitCode } from './inspection.ts';
export { RunnableKernel } from './kernel.ts';
export type { Binding, DispatchRequest } from './request.ts';
export { abortError } from './request.ts';
export type { HandleResource, Resource, SampledView, TextureView } from './resources.ts';
export { Scratch } from './scratch.ts';
export type { Backend, SettingOptions, Settings } from './settings.ts';
export { cacheFolder, resolveSettings, SETTING_NAMES, settingsFromFlags } from './settings.ts';
export type { LinearTexels, PlanePlace } from './texture-copies.ts';
export { copyTexels, readTexels, writeTexels } from './texture-copies.ts';
export type { Subresources, Surface } from './textures.ts';
export { Plane, PlaneView } from './textures.ts';
