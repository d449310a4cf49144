/** GLSL 4.50 for Vulkan. */
import type { Module } from '../../ir/module.ts';
import { checkBoundsIfAsked } from '../../passes/legalise/bounds-checks.ts';
import { defineArithmetic } from '../../passes/legalise/defined-arithmetic.ts';
import { demoteDiscards } from '../../passes/legalise/demote-discard.ts';
import { simplifyExits } from '../../passes/legalise/exits/index.ts';
import { fitLayouts } from '../../passes/legalise/fit-layouts.ts';
import { forwardCopies } from '../../passes/legalise/forward-copies.ts';
import { dropIdleOutputs } from '../../passes/legalise/idle-outputs.ts';
import { glslRules } from '../../passes/legalise/layout-rules.ts';
import { supplyBuiltins } from '../../passes/legalise/missing-builtins.ts';
import { specialiseParameters } from '../../passes/legalise/pointer-parameters.ts';
import { removeRegionValues } from '../../passes/legalise/region-values.ts';
import { sinkVariables } from '../../passes/legalise/sink-variables.ts';
import { placeStageVariables } from '../../passes/legalise/stage-places.ts';
import { zeroWorkgroupMemory } from '../../passes/legalise/zero-workgroup.ts';
import type { Target } from '../target.ts';
import { hasBuiltin } from './builtins.ts';
import { writeGlsl } from './module.ts';
import { keepsOverride } from './overrides.ts';
import { isPlace } from './stage.ts';

/** Textures and samplers can be passed, but a parameter cannot have an image's format. */
function passesImages({ functions }: Module): boolean {
  return functions.some(({ parameters }) =>
    parameters.some(({ type }) => type.kind === 'handle' && type.handle.kind === 'storage-texture'),
  );
}

export const glslTarget: Target = {
  name: 'glsl',
  hasOneEntryPoint: true,
  keepsOverride,
  passes: [
    (module) => dropIdleOutputs(module),
    (module) => placeStageVariables(module, isPlace),
    sinkVariables,
    forwardCopies,
    checkBoundsIfAsked,
    (module) =>
      specialiseParameters(module, {
        spaces: ['function', 'private'],
        copiesInAndOut: true,
        sizedArrays: true,
        handles: passesImages(module),
      }),
    (module) => fitLayouts(module, glslRules),
    (module) => defineArithmetic(module, { division: true, shifts: true, conversions: true, signedRemainder: true }),
    (module) =>
      supplyBuiltins(module, { has: hasBuiltin, loose: ['extractBits', 'insertBits', 'clamp', 'smoothstep'] }),
    zeroWorkgroupMemory,
    demoteDiscards,
    (module) => removeRegionValues(module, 'logical'),
    simplifyExits,
  ],
  write: writeGlsl,
};
