/** SPIR-V for Vulkan. */
import { checkBoundsIfAsked } from '../../passes/legalise/bounds-checks.ts';
import { defineArithmetic } from '../../passes/legalise/defined-arithmetic.ts';
import { simplifyExits } from '../../passes/legalise/exits/index.ts';
import { fitLayouts } from '../../passes/legalise/fit-layouts.ts';
import { dropIdleOutputs } from '../../passes/legalise/idle-outputs.ts';
import { vulkanRules } from '../../passes/legalise/layout-rules.ts';
import { supplyBuiltins } from '../../passes/legalise/missing-builtins.ts';
import { specialiseParameters } from '../../passes/legalise/pointer-parameters.ts';
import { removeRegionValues } from '../../passes/legalise/region-values.ts';
import { zeroWorkgroupMemory } from '../../passes/legalise/zero-workgroup.ts';
import type { Target } from '../target.ts';
import { hasInstruction } from './instructions/index.ts';
import { writeModule } from './module.ts';
import { keepsOverride } from './overrides.ts';

export const spirvTarget: Target = {
  name: 'spirv',
  keepsOverride,
  passes: [
    (module) => dropIdleOutputs(module),
    checkBoundsIfAsked,
    (module) => specialiseParameters(module, { spaces: ['function'], wholeVariables: true, sizedArrays: true }),
    (module) => fitLayouts(module, vulkanRules),
    (module) => defineArithmetic(module, { division: true, shifts: true, conversions: true, signedRemainder: true }),
    (module) => supplyBuiltins(module, { has: hasInstruction, loose: ['extractBits', 'insertBits', 'smoothstep'] }),
    zeroWorkgroupMemory,
    (module) => removeRegionValues(module, 'choices'),
    simplifyExits,
  ],
  write: writeModule,
};
