/** The languages that Heddle writes. Each is loaded when it is first asked for, so running a shader pays for none. */
import type { Target, TargetName } from '../writers/target.ts';

export type { TargetName } from '../writers/target.ts';

export const TARGETS: Readonly<Record<TargetName, () => Promise<Target>>> = {
  wgsl: async () => (await import('../writers/wgsl/index.ts')).wgslTarget,
  glsl: async () => (await import('../writers/glsl/index.ts')).glslTarget,
  hlsl: async () => (await import('../writers/hlsl/index.ts')).hlslTarget,
  msl: async () => (await import('../writers/msl/index.ts')).mslTarget,
  cuda: async () => (await import('../writers/cuda/index.ts')).cudaTarget,
  spirv: async () => (await import('../writers/spirv/index.ts')).spirvTarget,
};

export const TARGET_NAMES = Object.keys(TARGETS) as readonly TargetName[];
