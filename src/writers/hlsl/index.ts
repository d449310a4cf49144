/** HLSL for Direct3D 12, in what DXC's language versions and glslang's front end all read alike. */
import { returnArraysByPointer } from '../../passes/legalise/array-returns.ts';
import { checkBoundsIfAsked } from '../../passes/legalise/bounds-checks.ts';
import { addressByBytes } from '../../passes/legalise/byte-addresses.ts';
import { splitCombinedSamplers } from '../../passes/legalise/combined-samplers.ts';
import { defineArithmetic } from '../../passes/legalise/defined-arithmetic.ts';
import { simplifyExits } from '../../passes/legalise/exits/index.ts';
import { dropFlatGradients } from '../../passes/legalise/flat-gradients.ts';
import { forwardCopies } from '../../passes/legalise/forward-copies.ts';
import { dropIdleOutputs } from '../../passes/legalise/idle-outputs.ts';
import { localiseVariables } from '../../passes/legalise/localise-variables.ts';
import { supplyBuiltins } from '../../passes/legalise/missing-builtins.ts';
import { specialiseParameters } from '../../passes/legalise/pointer-parameters.ts';
import { removeRegionValues } from '../../passes/legalise/region-values.ts';
import { sinkVariables } from '../../passes/legalise/sink-variables.ts';
import { bindWorkgroupCount } from '../../passes/legalise/workgroup-count.ts';
import { zeroWorkgroupMemory } from '../../passes/legalise/zero-workgroup.ts';
import type { Target } from '../target.ts';
import { hasIntrinsic } from './intrinsics.ts';
import { writeModule } from './module.ts';

export const hlslTarget: Target = {
  name: 'hlsl',
  passes: [
    (module) => dropIdleOutputs(module, true),
    localiseVariables,
    sinkVariables,
    forwardCopies,
    splitCombinedSamplers,
    dropFlatGradients,
    bindWorkgroupCount,
    checkBoundsIfAsked,
    (module) =>
      specialiseParameters(module, { spaces: ['function', 'private'], copiesInAndOut: true, sizedArrays: true }),
    (module) => defineArithmetic(module, { division: true, shifts: true, conversions: true, signedRemainder: true }),
    zeroWorkgroupMemory,
    addressByBytes,
    (module) => supplyBuiltins(module, { has: hasIntrinsic, loose: ['clamp', 'smoothstep'] }),
    returnArraysByPointer,
    (module) => removeRegionValues(module, 'logical'),
    simplifyExits,
  ],
  write: writeModule,
};
