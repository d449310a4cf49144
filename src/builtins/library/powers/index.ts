import type { POWER_OPS } from '../../../ir/ops/library.ts';
import type { Expansion } from '../../expansion.ts';
import { widenedEach } from '../../expansion.ts';
import { acoshBy, asinhBy, atanhBy } from '../../hyperbolic.ts';
import { erf, erfc } from './error-function.ts';
import { cosh, exp, exp10, exp2, expm1, sinh, tanh } from './exponentials.ts';
import { gammaSign, lgamma, tgamma } from './gamma.ts';
import { log, log10, log1p, log2 } from './logarithms.ts';
import { cbrt, hypot, pow, pown, powr, rootn } from './roots.ts';

export const POWER_EXPANSIONS: Record<keyof typeof POWER_OPS, Expansion> = {
  preciseExp: widenedEach(exp),
  preciseExp2: widenedEach(exp2),
  preciseLog: widenedEach(log),
  preciseLog2: widenedEach(log2),
  precisePow: widenedEach(pow),
  preciseSinh: widenedEach(sinh),
  preciseCosh: widenedEach(cosh),
  preciseTanh: widenedEach(tanh),
  preciseAsinh: widenedEach(asinhBy(log1p)),
  preciseAcosh: widenedEach(acoshBy(log1p)),
  preciseAtanh: widenedEach(atanhBy(log1p)),
  exp10: widenedEach(exp10),
  expm1: widenedEach(expm1),
  log10: widenedEach(log10),
  log1p: widenedEach(log1p),
  powr: widenedEach(powr),
  pown: widenedEach(pown),
  rootn: widenedEach(rootn),
  cbrt: widenedEach(cbrt),
  hypot: widenedEach(hypot),
  erf: widenedEach(erf),
  erfc: widenedEach(erfc),
  tgamma: widenedEach(tgamma),
  lgamma: widenedEach(lgamma),
  gammaSign: widenedEach(gammaSign),
};
