/** The Metal Shading Language, 2.3 or later. Fences and coherent memory need 3.2. */
import { splitCombinedSamplers } from '../../passes/legalise/combined-samplers.ts';
import { dropIdleOutputs } from '../../passes/legalise/idle-outputs.ts';
import { metalRules } from '../../passes/legalise/layout-rules.ts';
import { cppPasses } from '../cpp/passes.ts';
import type { Target } from '../target.ts';
import { metalHas } from './builtins.ts';
import { writeMetal } from './module.ts';

export const mslTarget: Target = {
  name: 'msl',
  keepsOverride: ({ declaration }, { definition, isWorkgroupSize, isArrayLength }) =>
    declaration !== undefined && !isWorkgroupSize && !isArrayLength && !definition?.body.nodes.length,
  passes: [
    (module) => dropIdleOutputs(module),
    splitCombinedSamplers,
    ...cppPasses({
      layouts: metalRules,
      builtins: { has: metalHas, loose: ['clamp', 'smoothstep'] },
      isThreaded: () => true,
    }),
  ],
  write: writeMetal,
};
