/** A pipeline as WGSL for a `GPUDevice`, with all its buffers in group 0. */
import type { Module } from '../ir/module.ts';
import type { PointerType } from '../ir/types.ts';
import type { Variable } from '../ir/values.ts';
import { fixOverrides } from '../passes/legalise/fix-overrides.ts';
import { specialiseParameters } from '../passes/legalise/pointer-parameters.ts';
import { selectEntryPoints } from '../passes/legalise/select-entry-points.ts';
import { shareBuffers } from '../passes/legalise/share-buffers.ts';
import { useStandIns } from '../passes/legalise/stand-ins.ts';
import { tileDispatch } from '../passes/legalise/tile-dispatch.ts';
import { wgslTarget } from '../writers/wgsl/index.ts';
import type { Pipeline } from './shader.ts';
import { legaliseAndWrite } from './translation.ts';

/** Where one of the pipeline's bindings lies in a buffer on the device. */
export interface Part {
  readonly slot: number;
  readonly offset: number;
  readonly byteLength: number;
}

export interface DeviceBuffer {
  readonly parts: readonly Part[];
  /** If so it is a storage buffer, and the code is for just these offsets and lengths. If not it has one part. */
  readonly isShared: boolean;
}

/** All that decides the code. A buffer's binding is its index, and the tile's uniform comes after them. */
export interface GpuShape {
  readonly buffers: readonly DeviceBuffer[];
  readonly isTiled: boolean;
}

export interface GpuShader {
  readonly code: string;
  readonly entryPoint: string;
  /** As they were written: legalising may have padded their types. */
  readonly bindings: readonly { binding: number; type: GPUBufferBindingType; leastSize: number }[];
}

export function keyOfGpuShape({ buffers, isTiled }: GpuShape): string {
  return JSON.stringify([isTiled, buffers.map(({ parts, isShared }) => (isShared ? parts : parts[0].slot))]);
}

export function writeGpuShader(pipeline: Pipeline, { buffers, isTiled }: GpuShape): GpuShader {
  let module = placeBuffers(isolate(pipeline), pipeline, buffers);
  if (isTiled) module = tileDispatch(module, pipeline.workgroupSize, { group: 0, binding: buffers.length });
  const { code, entryPointNames, bindings } = legaliseAndWrite(module, wgslTarget, { boundsChecks: true });
  return {
    code: code as string,
    entryPoint: entryPointNames[0],
    bindings: bindings.map(({ variable, binding = 0 }) => {
      const { space, layout } = variable.type as PointerType;
      const type = space === 'uniform' ? space : variable.writable ? 'storage' : 'read-only-storage';
      return { binding, type, leastSize: layout.size };
    }),
  };
}

/** The entry point of `map` is not one of its module's. */
function isolate({ module, entryPoint, overrides }: Pipeline): Module {
  const functions = [...new Set([...module.functions, entryPoint.func])];
  const whole = useStandIns({ ...module, functions, entryPoints: [entryPoint] });
  return fixOverrides(selectEntryPoints(whole, whole.entryPoints), overrides, []);
}

function placeBuffers(isolated: Module, { bindings }: Pipeline, buffers: readonly DeviceBuffer[]): Module {
  const shared = buffers.filter(({ isShared }) => isShared);
  const module =
    shared.length > 0 ? specialiseParameters(isolated, { spaces: ['function', 'private', 'workgroup'] }) : isolated;
  const copies = new Map(module.variables.map((copy) => [copy.origin?.variable, copy]));
  const copyOf = (slot: number) => copies.get(bindings[slot]) as Variable;
  buffers.forEach(({ parts }, binding) => {
    for (const { slot } of parts) copyOf(slot).bindingPoint = { group: 0, binding };
  });
  const groups = shared.map(({ parts }) => parts.map((part) => ({ ...part, variable: copyOf(part.slot) })));
  return groups.length > 0 ? shareBuffers(module, groups) : module;
}
