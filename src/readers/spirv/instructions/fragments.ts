/** What only a fragment shader can do. */
import type { EffectReaders, ValueReader, ValueReaders } from './emitter.ts';

const derivative =
  (name: string): ValueReader =>
  (emitter, type) =>
    emitter.emit('derivative', type, emitter.values(), name);

export const fragmentReaders = (): ValueReaders => ({
  DPdx: derivative('dpdx'),
  DPdy: derivative('dpdy'),
  Fwidth: derivative('fwidth'),
  DPdxFine: derivative('dpdxFine'),
  DPdyFine: derivative('dpdyFine'),
  FwidthFine: derivative('fwidthFine'),
  DPdxCoarse: derivative('dpdxCoarse'),
  DPdyCoarse: derivative('dpdyCoarse'),
  FwidthCoarse: derivative('fwidthCoarse'),
});

export const fragmentEffects = (): EffectReaders => ({
  DemoteToHelperInvocation: (emitter) => emitter.perform('discard', []),
});
