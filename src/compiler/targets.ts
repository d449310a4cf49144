/** The languages that Heddle writes. Each is loaded when it is first asked for, so running a shader pays for none. */
import type { Target, TargetName } from '../writers/target.ts';

export type { TargetName } from '../writers/target.ts';

export const TARGETS: Partial<Record<TargetName, () => Promise<Target>>> = {};

export const TARGET_NAMES: readonly TargetName[] = ['wgsl', 'glsl', 'hlsl', 'msl', 'cuda', 'spirv'];
