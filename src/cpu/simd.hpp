// Runs code with the widest vector instructions that this processor has.
#pragma once

#include "support/settings.hpp"

namespace vsip::impl::cpu
{

/// The processor's best, capped by CLVSIP_SIMD.
Simd simd();

constexpr int vector_bytes(Simd level)
{
  return level == Simd::avx512 ? 64 : level == Simd::avx2 ? 32 : 16;
}

template <typename T, int Bytes>
struct Vector_type
{
  using type [[gnu::vector_size(Bytes)]] = T;
};

/// Pass it by reference: how it is passed by value depends on the level.
template <typename T, int Bytes>
using Vector_of = typename Vector_type<T, Bytes>::type;

/// `Compiled_for<level>::run<Body>` is `Body`, and all that it calls, inlined into one function for
/// that level. Whole files are not compiled with other flags, because the linker might then pick
/// their copy of an inline function for a processor that cannot run it.
template <Simd>
struct Compiled_for
{
  template <auto Body, typename... Arguments>
  [[gnu::flatten]] static auto run(Arguments... arguments)
  {
    return Body(arguments...);
  }
};

#ifdef __x86_64__
template <>
struct Compiled_for<Simd::avx2>
{
  template <auto Body, typename... Arguments>
  [[gnu::flatten, gnu::target("avx2,fma")]] static auto run(Arguments... arguments)
  {
    return Body(arguments...);
  }
};

template <>
struct Compiled_for<Simd::avx512>
{
  template <auto Body, typename... Arguments>
  [[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq")]] static auto
  run(Arguments... arguments)
  {
    return Body(arguments...);
  }
};
#endif

/// Calls `choose.operator()<level>()` with the level in use.
decltype(auto) visit_simd(auto const& choose)
{
#ifdef __x86_64__
  if (simd() == Simd::avx512)
    return choose.template operator()<Simd::avx512>();
  if (simd() == Simd::avx2)
    return choose.template operator()<Simd::avx2>();
#endif
  return choose.template operator()<Simd::portable>();
}

} // namespace vsip::impl::cpu
