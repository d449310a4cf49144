/** The error function and its complement, each by one formula for all operands. */
import type { Builder } from '../../../ir/builder.ts';
import type { Value } from '../../../ir/nodes.ts';
import { subtractFrom } from '../../expansion.ts';
import { copySign } from '../special-values.ts';
import { expOfPair, growth } from './exponentials.ts';
import type { BySize, Fit } from './steps.ts';
import { fitted, forSizeOf, headOf } from './steps.ts';

/** From here on, erf rounds to one. */
const ERF_SATURATION: BySize<number> = { single: 4, double: 6 };

/** log(erfc(x)) / x up to there. It is close only where erfc is large enough for that to show in erf. */
const LOG_OF_COMPLEMENT: Fit = {
  single: [
    -1.1283792, -0.63661504, -0.10283056, 0.019384285, -0.0003150467, -0.0011581692, 0.00034290695, -3.4841807e-5,
  ],
  double: [
    -1.1283791670955123, -0.6366197723676769, -0.10277260329629156, 0.019128446879461268, 0.0002091961947092011,
    -0.0016962172459428159, 0.0005901776605719741, -2.605422113728637e-5, -6.405886741690438e-5, 2.8919781296880066e-5,
    -2.2572359120941282e-6, -4.121448187312838e-6, 2.880066510929606e-6, -1.1401996728687036e-6, 3.17729860483233e-7,
    -6.49817563625278e-8, 9.63176671022198e-9, -9.734976281792729e-10, 5.6136046526836765e-11, -4.0098840811920304e-13,
    -1.6549484051295823e-13, 7.753073692724365e-15,
  ],
};

/** From here on, erfc rounds to zero. */
const ERFC_SATURATION: BySize<number> = { single: 11, double: 28 };

const CENTRE = 3;

/** (e^-x² / erfc(x) - 1) / x up to there, in (x - CENTRE) / (x + CENTRE). */
const COMPLEMENT_DIVISOR: Fit = {
  single: [
    1.5288522, 0.3361697, -0.099714726, -0.00923397, 0.0254159, -0.007768609, -0.0050637242, 0.003369698, 0.0014212967,
  ],
  double: [
    1.5288520835389392, 0.3361699728199911, -0.09969972202012488, -0.009239989996546604, 0.025206521372334968,
    -0.007796684721199189, -0.004104917395823523, 0.0038625712698493004, -9.603999191207705e-5, -0.0011810494515578048,
    0.00040479103988507814, 0.00025082331746445024, -0.00019869061128396012, -2.3244073720028593e-5,
    6.68157672897623e-5, -1.0023965319840785e-5, -1.7273922960606944e-5, 6.958031958769345e-6, 3.338356522876773e-6,
    -2.4994756338760773e-6, -4.2179730808911703e-7, 5.743576811372011e-7, 2.4703200892679004e-8, -6.61697529207898e-8,
  ],
};

export function erf(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('min', builder.apply('abs', x), forSizeOf(x, ERF_SATURATION));
  return copySign(builder, growth(builder, builder.mul(magnitude, fitted(builder, magnitude, LOG_OF_COMPLEMENT))), x);
}

export function erfc(builder: Builder, x: Value): Value {
  const magnitude = builder.apply('min', builder.apply('abs', x), forSizeOf(x, ERFC_SATURATION));
  const head = headOf(builder, magnitude);
  const gaussian = expOfPair(builder, {
    high: builder.mul(builder.apply('neg', head), head),
    low: builder.mul(builder.sub(head, magnitude), builder.add(head, magnitude)),
  });
  const mapped = builder.div(builder.sub(magnitude, CENTRE), builder.add(magnitude, CENTRE));
  const tail = builder.div(
    gaussian,
    builder.add(builder.mul(magnitude, fitted(builder, mapped, COMPLEMENT_DIVISOR)), 1),
  );
  return builder.select(builder.compare('lt', x, 0), subtractFrom(builder, 2, tail), tail);
}
