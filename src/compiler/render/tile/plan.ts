/** The decisions that shape a tile kernel. */
import type { FragmentTraits } from '../../../analysis/fragment-traits.ts';
import type { OutputState } from '../../../builtins/output/state.ts';
import { writesStencil } from '../../../builtins/output/state.ts';
import type { EntryPoint, StageVariable } from '../../../ir/module.ts';
import type { VertexLayout } from '../records.ts';

/** All that decides the kernel's code, beside the shader. */
export interface TileState {
  readonly output: OutputState;
  readonly layout: VertexLayout;
  readonly edges: 3 | 4;
  readonly countsSamples: boolean;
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
