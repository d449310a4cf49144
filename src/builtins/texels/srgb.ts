/** The sRGB curve for bytes, as polynomials: a table would need a gather, and `pow` is three times as long. */
import type { Builder } from '../../ir/builder.ts';
import type { Value } from '../../ir/nodes.ts';
import { polynomial } from '../expansion.ts';

const SLOPE = 12.92 * 255;
const LAST_STRAIGHT_BYTE = 10;
const LAST_STRAIGHT_LIGHT = 0.0031308;

/** In the byte. The relative error is 3.8e-4, a twentieth of a step, and at 255 it errs upwards. */
const TO_LINEAR = [8.9146015e-4, 1.3198247e-4, 7.8478494e-6, 4.2171487e-8, -8.3005322e-11, 9.9105932e-14];

/** In the fourth root of the light. The error is under a hundredth of a step. */
const FROM_LINEAR = [-16.475751, 50.013467, 286.2862, -85.554732, 20.739556];

/** From a byte, as an `f32`, to light. 0 and 1 are exact. */
export function linearFromByte(builder: Builder, byte: Value): Value {
  const curved = builder.apply('min', polynomial(builder, byte, TO_LINEAR), 1);
  return builder.select(builder.compare('gt', byte, LAST_STRAIGHT_BYTE), curved, builder.mul(byte, 1 / SLOPE));
}

/** From light in [0, 1] to a byte that is yet to be rounded. */
export function byteFromLinear(builder: Builder, light: Value): Value {
  const curved = polynomial(builder, builder.apply('sqrt', builder.apply('sqrt', light)), FROM_LINEAR);
  return builder.select(builder.compare('gt', light, LAST_STRAIGHT_LIGHT), curved, builder.mul(light, SLOPE));
}
