#include "cpu/simd.hpp"

#include "support/fork_guard.hpp"

#include <algorithm>

namespace vsip::impl::cpu
{
namespace
{

Simd best_of_processor()
{
#ifdef __x86_64__
  __builtin_cpu_init(); // a static constructor may get here first
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                   __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")
               ? Simd::avx512
               : Simd::avx2;
#endif
  return Simd::portable;
}

} // namespace

Simd simd()
{
  return once([] { return std::min(best_of_processor(), settings().simd); });
}

} // namespace vsip::impl::cpu
