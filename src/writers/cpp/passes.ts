import type { Variable } from '../../ir/values.ts';
import { returnArraysByPointer } from '../../passes/legalise/array-returns.ts';
import { checkBoundsIfAsked } from '../../passes/legalise/bounds-checks.ts';
import { passBufferSizes } from '../../passes/legalise/buffer-sizes.ts';
import { defineArithmetic } from '../../passes/legalise/defined-arithmetic.ts';
import { simplifyExits } from '../../passes/legalise/exits/index.ts';
import { fitLayouts } from '../../passes/legalise/fit-layouts.ts';
import { forwardCopies } from '../../passes/legalise/forward-copies.ts';
import { localiseVariables } from '../../passes/legalise/localise-variables.ts';
import { supplyBuiltins } from '../../passes/legalise/missing-builtins.ts';
import type { Pass } from '../../passes/legalise/pass.ts';
import { specialiseParameters } from '../../passes/legalise/pointer-parameters.ts';
import { removeRegionValues } from '../../passes/legalise/region-values.ts';
import { sinkVariables } from '../../passes/legalise/sink-variables.ts';
import { threadVariables } from '../../passes/legalise/thread-variables.ts';
import { zeroWorkgroupMemory } from '../../passes/legalise/zero-workgroup.ts';

interface Needs {
  readonly layouts: Parameters<typeof fitLayouts>[1];
  readonly builtins: Parameters<typeof supplyBuiltins>[1];
  /** It cannot stand at the module's scope. */
  readonly isThreaded: (variable: Variable) => boolean;
}

/** What both dialects need, in order. */
export function cppPasses({ layouts, builtins, isThreaded }: Needs): Pass[] {
  return [
    localiseVariables,
    sinkVariables,
    forwardCopies,
    checkBoundsIfAsked,
    (module) => specialiseParameters(module, { spaces: ['function', 'private', 'workgroup'] }),
    zeroWorkgroupMemory,
    (module) => defineArithmetic(module, { division: true, shifts: true, conversions: true }),
    (module) => fitLayouts(module, layouts),
    (module) => supplyBuiltins(module, builtins),
    passBufferSizes,
    returnArraysByPointer,
    (module) => threadVariables(module, isThreaded),
    (module) => removeRegionValues(module, 'logical'),
    simplifyExits,
  ];
}
