import { amongWords } from '../text/words.ts';

const isKeyword = amongWords(`
  alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class compl
  concept const const_cast consteval constexpr constinit continue co_await co_return co_yield decltype default defined
  delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long mutable
  namespace new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast
  requires restrict return short signed sizeof static static_assert static_cast struct switch template this
  thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while
  xor xor_eq array assert half linux main offsetof ptrdiff_t size_t std unix INFINITY MAXFLOAT NAN NULL`);

const TYPES =
  /^((packed_)?(bool|u?char|u?short|u?int|u?(long)+|half|b?float|double)([1-4](x[2-4])?|8|16)?|u?int\d+_t)$/;
const MACROS =
  /^((FLT|DBL|LDBL|HALF|FP|HUGE)_[A-Z_\d]+|M_(E|PI|LN|LOG|SQRT|[12]_)\w*|[US]?(CHAR|SHRT|INT|L?LONG)_[A-Z]{3})$/;

/** Keywords, and the types and macros that both dialects have. */
export function isReservedInCpp(name: string): boolean {
  return isKeyword(name) || TYPES.test(name) || MACROS.test(name);
}
