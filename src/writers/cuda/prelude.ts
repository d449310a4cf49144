/** The types that CUDA lacks. They need no header, so that NVRTC needs no include path. */

export const ARRAY = `template <class T, int N>
struct array {
  T elements[N];
  __device__ T& operator[](unsigned i) { return elements[i]; }
  __device__ const T& operator[](unsigned i) const { return elements[i]; }
};`;

/** Rounding the `float` result gives the right `half` for sums, products, quotients and roots. */
export const HALF = `struct half {
  unsigned short bits;
  half() = default;
  __device__ explicit half(float value) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value)); }
  __device__ operator float() const {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
  }
};`;

export const bitCast = (name: string): string => `template <class To, class From>
__device__ To ${name}(From from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}`;

/** A component of a vector of this length, which may be assigned to. */
export function componentAt(name: string, count: number): string {
  const choices = [...'xyzw'].slice(0, count).map((axis, at) => `${at < count - 1 ? `i == ${at} ? ` : ''}v.${axis}`);
  return `template <class Vector>
__device__ auto& ${name}(Vector&& v, unsigned i) {
  return ${choices.join(' : ')};
}`;
}
