/** The decisions that shape a tile kernel. */
import type { FragmentTraits } from '../../../analysis/fragment-traits.ts';
import type { OutputState } from '../../../builtins/output/state.ts';
import { writesStencil } from '../../../builtins/output/state.ts';
import type { EntryPoint, StageVariable } from '../../../ir/module.ts';
import { SUBGROUP_SIZE } from '../../../ir/module.ts';
import { QUAD_BLOCK } from '../../../ir/textures.ts';
import { inlinedSize } from '../../../passes/lower/inlining.ts';
import type { Target } from '../../../simd/target.ts';
import type { Pipeline } from '../../shader.ts';
import type { VertexLayout } from '../records.ts';

/** All that decides the kernel's code, beside the shader. */
export interface TileState {
  readonly output: OutputState;
  readonly layout: VertexLayout;
  readonly edges: 3 | 4;
  readonly countsSamples: boolean;
  /** Whether planes are evaluated with `fma`. No shader has a say in it, or depths would differ between pipelines. */
  readonly fusesPlanes: boolean;
}

export interface TilePlan extends TileState {
  readonly entryPoint: EntryPoint;
  readonly traits: FragmentTraits;
  /** The pixels of a block, which is a run of quads along x. */
  readonly lanes: number;
  readonly shadesEachSample: boolean;
  /**
   * When depth and stencil are tested and written. With `twice` that is after the shader, but a test without writes
   * also comes before it.
   */
  readonly tests: 'early' | 'twice' | 'late';
}

const WIDEST_BLOCK = QUAD_BLOCK.width * QUAD_BLOCK.height;
/** A shader that is given no more scalars than this is taken to run over large areas, and not over a fine mesh. */
const MOST_VARYINGS_WIDENED = 4;
/** In instructions, times the registers that each value takes. Past this, compiling takes too long. */
const LARGEST_WIDENED = 6000;

/**
 * One register's worth, as a rule: a wider block is emptier at a primitive's edges. But a loop waits for each of its
 * results in turn, and other registers' work fills that time.
 */
export function chooseLanes(
  { module, entryPoint }: Pipeline,
  traits: FragmentTraits,
  { layout }: TileState,
  target: Target | undefined,
): number {
  if (traits.usesSubgroups || !target) return SUBGROUP_SIZE;
  if (!traits.loops || layout.words.size > MOST_VARYINGS_WIDENED) return target.lanes;
  const size = inlinedSize(module, entryPoint.func);
  let lanes = WIDEST_BLOCK;
  while (lanes > target.lanes && (size * lanes) / target.lanes > LARGEST_WIDENED) lanes /= 2;
  return lanes;
}

export function planTile(entryPoint: EntryPoint, traits: FragmentTraits, state: TileState, lanes: number): TilePlan {
  const shadesEachSample = state.output.sampleCount > 1 && entryPoint.inputs.some(differsBySample);
  return { ...state, entryPoint, traits, lanes, shadesEachSample, tests: placeTests(entryPoint, traits, state.output) };
}

function differsBySample({ builtin, interpolation }: StageVariable): boolean {
  return builtin === 'sample_index' || builtin === 'sample_position' || interpolation?.sampling === 'sample';
}

function placeTests(entryPoint: EntryPoint, traits: FragmentTraits, output: OutputState): TilePlan['tests'] {
  const gives = (name: string) => entryPoint.outputs.some(({ builtin }) => builtin === name);
  if (entryPoint.earlyFragmentTests) return 'early';
  if (traits.writesMemory || gives('frag_depth')) return 'late';
  if (!traits.discards && !gives('sample_mask') && !output.alphaToCoverage) return 'early';
  // A sample that fails a test may still change the stencil, if the shader keeps it.
  return output.stencil && writesStencil(output.stencil) ? 'late' : 'twice';
}
