import { checkBoundsIfAsked } from '../../passes/legalise/bounds-checks.ts';
import { splitCombinedSamplers } from '../../passes/legalise/combined-samplers.ts';
import { deferConstants } from '../../passes/legalise/defer-constants.ts';
import { simplifyExits } from '../../passes/legalise/exits/index.ts';
import { spellZerosInLoops } from '../../passes/legalise/explicit-zeros.ts';
import { turnFencesToBarriers } from '../../passes/legalise/fences-to-barriers.ts';
import { fitLayouts } from '../../passes/legalise/fit-layouts.ts';
import { dropFlatGradients } from '../../passes/legalise/flat-gradients.ts';
import { forwardCopies } from '../../passes/legalise/forward-copies.ts';
import { dropIdleOutputs } from '../../passes/legalise/idle-outputs.ts';
import { wgslRules } from '../../passes/legalise/layout-rules.ts';
import { localiseVariables } from '../../passes/legalise/localise-variables.ts';
import { markAtomics } from '../../passes/legalise/mark-atomics.ts';
import { supplyBuiltins } from '../../passes/legalise/missing-builtins.ts';
import { specialiseParameters } from '../../passes/legalise/pointer-parameters.ts';
import { removeRegionValues } from '../../passes/legalise/region-values.ts';
import { sinkVariables } from '../../passes/legalise/sink-variables.ts';
import type { Target } from '../target.ts';
import { hasBuiltin } from './builtins.ts';
import { keepsOverride, writeModule } from './module.ts';
import { fitStageVariables } from './stage-variables.ts';
import { makeVertexBindingsReadOnly } from './vertex-access.ts';

export const wgslTarget: Target = {
  name: 'wgsl',
  keepsOverride,
  passes: [
    (module) => dropIdleOutputs(module, true),
    fitStageVariables,
    localiseVariables,
    sinkVariables,
    forwardCopies,
    splitCombinedSamplers,
    dropFlatGradients,
    (module) => specialiseParameters(module, { spaces: ['function', 'private'], copiesInAndOut: true }),
    checkBoundsIfAsked,
    makeVertexBindingsReadOnly,
    markAtomics,
    turnFencesToBarriers,
    (module) => fitLayouts(module, wgslRules),
    (module) => supplyBuiltins(module, { has: hasBuiltin }),
    deferConstants,
    (module) => removeRegionValues(module, 'logical'),
    simplifyExits,
    spellZerosInLoops,
  ],
  write: writeModule,
};
