/** Real numbers of 192 bits, from MPFR, whose special values are C's. */
import { init } from 'gmp-wasm';

const { binding } = await init();

const PRECISION = 192;
const TO_NEAREST = 0;
/** MPFR's numbers are not collected, so they are used in turn: one lasts until this many more have been made. */
const RING_SIZE = 256;

class Real {
  pointer = binding.mpfr_t();

  constructor(precision) {
    binding.mpfr_init2(this.pointer, precision);
  }

  /** The nearest double, so that a real can be compared. */
  valueOf() {
    return binding.mpfr_get_d(this.pointer, TO_NEAREST);
  }

  /** The whole part of its base-two logarithm, for one that is finite and not zero. */
  get exponent() {
    return binding.mpfr_get_exp(this.pointer) - 1;
  }

  get isFiniteAndNotZero() {
    return binding.mpfr_regular_p(this.pointer) !== 0;
  }
}

const ring = Array.from({ length: RING_SIZE }, () => new Real(PRECISION));
let made = 0;

export function toReal(value) {
  if (value instanceof Real) return value;
  const result = ring[made++ % RING_SIZE];
  binding.mpfr_set_d(result.pointer, value, TO_NEAREST);
  return result;
}

/** Room for every bit of a product and a sum of doubles. */
const unrounded = new Real(4400);

export function exactMultiplyAdd(a, b, c) {
  binding.mpfr_fma(unrounded.pointer, ...[a, b, c].map((operand) => toReal(operand).pointer), TO_NEAREST);
  return unrounded;
}

/** The nearest multiple of `2^exponent`, with ties to even. */
export function roundToMultiple(value, exponent) {
  binding.mpfr_mul_2si(unrounded.pointer, value.pointer, -exponent, TO_NEAREST);
  return real.mul_2si(real.rint_roundeven(unrounded), exponent);
}

/** What a function takes after its reals: a whole number, or the address at which it stores one. */
const TAKES_WHOLE_NUMBER = /_2?[su]i$/;
const STORES_WHOLE_NUMBER = /^(lgamma|remquo)$/;
const ignored = binding.malloc(8);

/** Each of MPFR's functions by its name, on numbers and reals: `real.sin(real.mul(real.const_pi(), x))`. */
export const real = new Proxy(binding, {
  get:
    (_, name) =>
    (...operands) => {
      const after = TAKES_WHOLE_NUMBER.test(name) ? [operands.pop()] : [];
      const before = STORES_WHOLE_NUMBER.test(name) ? [ignored] : [];
      const result = toReal(0);
      const pointers = operands.map((operand) => toReal(operand).pointer);
      binding[`mpfr_${name}`](result.pointer, ...before, ...pointers, ...after, TO_NEAREST);
      return result;
    },
});
