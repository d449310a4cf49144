/** The kernel that draws a tile's primitives, as a pipeline round the fragment shader. */
import { findFragmentTraits } from '../../analysis/fragment-traits.ts';
import { usedAttachments } from '../../builtins/output/state.ts';
import type { EntryPoint } from '../../ir/module.ts';
import { SUBGROUP_SIZE } from '../../ir/module.ts';
import { u32 } from '../../ir/types.ts';
import type { Variable } from '../../ir/values.ts';
import { constant } from '../../ir/values.ts';
import type { Target } from '../../simd/target.ts';
import { recordDerivedOrigin } from '../origins.ts';
import type { Pipeline } from '../shader.ts';
import { boundWords, fixedPipeline } from './fixed-pipeline.ts';
import { tileFrame } from './tile/frame.ts';
import type { TileState } from './tile/plan.ts';
import { chooseLanes, planTile } from './tile/plan.ts';

export type { TileState } from './tile/plan.ts';

/**
 * Its bindings are the shader's own, then those of `TILE_SLOT`, which end with the `usedAttachments`. No result
 * depends on `target`, which the interpreter does not have.
 */
export function tilePipeline(fragment: Pipeline | undefined, state: TileState, target: Target | undefined): Pipeline {
  const shader = fragment ?? fixedPipeline('no fragment shader', [], SUBGROUP_SIZE, () => undefined);
  const { module } = shader;
  const traits = findFragmentTraits(shader.entryPoint);
  const lanes = chooseLanes(shader, traits, state, target);
  const own = declareBindings(state);
  const entryPoint: EntryPoint = {
    ...shader.entryPoint,
    workgroupSize: [lanes, 1, 1].map((count) => constant(u32, count)),
    variables: [...shader.entryPoint.variables, ...own],
  };
  const recipe = [module.entryPoints.indexOf(shader.entryPoint), lanes, state, [...state.layout.words]];
  recordDerivedOrigin(entryPoint, module, `tile ${JSON.stringify(recipe)}`);
  const frame = tileFrame(planTile(entryPoint, traits, state, lanes), own);
  return { ...shader, entryPoint, workgroupSize: [lanes, 1, 1], bindings: [...shader.bindings, ...own], frame };
}

function declareBindings({ output, countsSamples }: TileState): Variable[] {
  return [
    boundWords('the draw', false),
    boundWords('the lists', countsSamples),
    boundWords('the primitives', false),
    boundWords('the vertices', false),
    ...usedAttachments(output).map((name) => boundWords(`attachment ${name}`, true)),
  ];
}
