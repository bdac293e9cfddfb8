// Products of packs of complex values.
//
// x86 has instructions for the steps below, which GCC does not find by itself. Their
// overloads take references, since the functions that call them have no target until they are
// inlined.
#pragma once

#include "cpu/pack.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace vsip::impl::cpu
{

/// Multiplies x by the values with these parts, or by their conjugates.
template <bool Conjugate, typename P>
VSIP_IMPL_INLINED void multiply_by_parts(P& x, P const& x_swapped, P const& real,
                                         P const& imaginary)
{
  x = x * real +
      x_swapped * (imaginary * (Conjugate ? in_each_lane<P>(1, -1) : in_each_lane<P>(-1, 1)));
}

/// Loads complex values as two packs, which each have one of their parts twice.
template <typename P>
VSIP_IMPL_INLINED void load_parts(P& real, P& imaginary, void const* from)
{
  auto const values = load<P>(from);
  real = shuffled<source::real_part>(values, values);
  imaginary = shuffled<source::imaginary_part>(values, values);
}

template <typename P>
VSIP_IMPL_INLINED void broadcast(P& pack, Part_of<P> value)
{
  pack = value - P();
}

/// For the packs that have no overload below: those of floats, and that of one complex double.
template <typename P>
VSIP_IMPL_INLINED void broadcast(P& pack, std::complex<Part_of<P>> const* value)
{
  if constexpr (lanes_in<P> == 1)
    pack = load<P>(value);
  else
    pack = P(Pack<std::uint64_t, sizeof(P)>() + load<std::uint64_t>(value));
}

#ifdef __x86_64__
#define VSIP_IMPL_STEPS(P, isa, prefix, suffix)                                                    \
  template <bool Conjugate>                                                                        \
  [[gnu::target(isa)]] void multiply_by_parts(P& a, P const& a_swapped, P const& b,                \
                                              P const& imaginary)                                  \
  {                                                                                                \
    P const c = a_swapped * imaginary;                                                             \
    a = Conjugate ? prefix##_fmsubadd_##suffix(a, b, c) : prefix##_fmaddsub_##suffix(a, b, c);     \
  }                                                                                                \
  [[gnu::target(isa)]] inline void broadcast(P& pack, Part_of<P> value)                            \
  {                                                                                                \
    pack = prefix##_set1_##suffix(value);                                                          \
  }
VSIP_IMPL_STEPS(__v8sf, "fma", _mm256, ps)
VSIP_IMPL_STEPS(__v4df, "fma", _mm256, pd)
VSIP_IMPL_STEPS(__v16sf, "avx512f", _mm512, ps)
VSIP_IMPL_STEPS(__v8df, "avx512f", _mm512, pd)
#undef VSIP_IMPL_STEPS

[[gnu::target("avx")]] inline void broadcast(__v4df& pack, std::complex<double> const* value)
{
  pack = _mm256_broadcast_pd(reinterpret_cast<__m128d const*>(value));
}

[[gnu::target("avx512dq")]] inline void broadcast(__v8df& pack, std::complex<double> const* value)
{
  pack = _mm512_maskz_broadcast_f64x2(0xff, load<__m128d>(value));
}

[[gnu::target("avx")]] inline void load_parts(__v8sf& real, __v8sf& imaginary, void const* from)
{
  real = _mm256_moveldup_ps(_mm256_loadu_ps(static_cast<float const*>(from)));
  imaginary = _mm256_movehdup_ps(_mm256_loadu_ps(static_cast<float const*>(from)));
}

[[gnu::target("avx512f")]] inline void load_parts(__v16sf& real, __v16sf& imaginary,
                                                  void const* from)
{
  real = _mm512_maskz_moveldup_ps(0xffff, _mm512_loadu_ps(from));
  imaginary = _mm512_maskz_movehdup_ps(0xffff, _mm512_loadu_ps(from));
}
#endif

/// Each lane of x times one value.
template <bool Conjugate, typename P>
VSIP_IMPL_INLINED P product(P x, std::complex<Part_of<P>> const& factor)
{
  P real;
  P imaginary;
  broadcast(real, factor.real());
  broadcast(imaginary, factor.imag());
  multiply_by_parts<Conjugate>(x, swapped(x), real, imaginary);
  return x;
}

/// x times a pack in memory.
template <bool Conjugate = false, typename P>
VSIP_IMPL_INLINED P product(P x, void const* factors)
{
  P real;
  P imaginary;
  load_parts(real, imaginary, factors);
  multiply_by_parts<Conjugate>(x, swapped(x), real, imaginary);
  return x;
}

} // namespace vsip::impl::cpu
