import type { ANGLE_OPS } from '../../ir/ops/library.ts';
import type { Expansion } from '../expansion.ts';
import { widenedEach } from '../expansion.ts';
import { acos, asin, atan, atan2 } from './arcs.ts';
import { cos, cospi, sin, sinpi, tan, tanpi } from './circular.ts';
import { fmod, remainder, remainderQuotient } from './remainders.ts';

export const ANGLE_EXPANSIONS: Record<keyof typeof ANGLE_OPS, Expansion> = {
  preciseSin: widenedEach(sin),
  preciseCos: widenedEach(cos),
  preciseTan: widenedEach(tan),
  preciseAsin: widenedEach((builder, x) => asin(builder, x, Math.PI)),
  preciseAcos: widenedEach((builder, x) => acos(builder, x, Math.PI)),
  preciseAtan: widenedEach((builder, x) => atan(builder, x, Math.PI)),
  preciseAtan2: widenedEach((builder, y, x) => atan2(builder, y, x, Math.PI)),
  sinpi: widenedEach(sinpi),
  cospi: widenedEach(cospi),
  tanpi: widenedEach(tanpi),
  asinpi: widenedEach((builder, x) => asin(builder, x, 1)),
  acospi: widenedEach((builder, x) => acos(builder, x, 1)),
  atanpi: widenedEach((builder, x) => atan(builder, x, 1)),
  atan2pi: widenedEach((builder, y, x) => atan2(builder, y, x, 1)),
  fmod: widenedEach(fmod),
  remainder: widenedEach(remainder),
  remainderQuotient: widenedEach(remainderQuotient),
};
