// Transforms of a few packs, in registers. Each lane is a transform of its own.
#pragma once

#include "cpu/pack.hpp"

#include <array>
#include <numbers>

namespace vsip::impl::cpu
{

/// exp(2 pi i k / N) for each k, by its series: the library's functions are not constexpr.
template <int N>
inline constexpr auto roots_of_unity = [] {
  std::array<std::complex<long double>, N> roots{};
  for (int k = 0; k != N; ++k)
  {
    auto const angle = 2 * std::numbers::pi_v<long double> * (2 * k < N ? k : k - N) / N;
    std::complex<long double> term = 1;
    for (int n = 1; n != 40; ++n)
    {
      roots[k] = {roots[k].real() + term.real(), roots[k].imag() + term.imag()};
      term = {-term.imag() * angle / n, term.real() * angle / n};
    }
  }
  return roots;
}();

/// a + b and a - b, after turning b by a quarter in the transform's direction.
template <bool Inverse, typename P>
VSIP_IMPL_INLINED void turn_and_combine(P a, P b, P& sum, P& difference)
{
  auto const signs = in_each_lane<P>(-1, 1);
  (Inverse ? sum : difference) = a + swapped(b) * signs;
  (Inverse ? difference : sum) = a - swapped(b) * signs;
}

/// Writes to every `Step`th of `y`.
template <bool Inverse, int Step, typename P>
VSIP_IMPL_INLINED void butterfly_of_4(P x0, P x1, P x2, P x3, P* y)
{
  y[0] = (x0 + x2) + (x1 + x3);
  y[std::size_t{2} * Step] = (x0 + x2) - (x1 + x3);
  turn_and_combine<Inverse>(x0 - x2, x1 - x3, y[Step], y[std::size_t{3} * Step]);
}

template <bool Inverse, typename P>
VSIP_IMPL_INLINED void butterfly_of_8(P* x)
{
  P const odd[] = {x[0] - x[4], x[1] - x[5], x[2] - x[6], x[3] - x[7]};
  butterfly_of_4<Inverse, 2>(x[0] + x[4], x[1] + x[5], x[2] + x[6], x[3] + x[7], x);

  P straight[2];
  P diagonal[2];
  turn_and_combine<Inverse>(odd[0], odd[2], straight[0], straight[1]);
  turn_and_combine<Inverse>(odd[1] - odd[3], odd[1] + odd[3], diagonal[0], diagonal[1]);
  constexpr auto cosine = std::numbers::sqrt2_v<Part_of<P>> / 2;
  x[1] = straight[0] + diagonal[0] * cosine;
  x[5] = straight[0] - diagonal[0] * cosine;
  x[3] = straight[1] - diagonal[1] * cosine;
  x[7] = straight[1] + diagonal[1] * cosine;
}

/// Outputs k and -k share the cosines' sum and the sines' sum.
template <int Radix, bool Inverse, typename P>
VSIP_IMPL_INLINED void odd_butterfly(P* x)
{
  using R = Part_of<P>;
  constexpr int half = Radix / 2;
  P const first = x[0];
  P sums[half + 1];
  P differences[half + 1];
  VSIP_IMPL_UNROLLED
  for (int j = 1; j <= half; ++j)
  {
    sums[j] = x[j] + x[Radix - j];
    differences[j] = x[j] - x[Radix - j];
    x[0] += sums[j];
  }
  VSIP_IMPL_UNROLLED
  for (int k = 1; k <= half; ++k)
  {
    auto const& roots = roots_of_unity<Radix>;
    P cosines = first + sums[1] * static_cast<R>(roots[k].real());
    P sines = differences[1] * static_cast<R>(roots[k].imag());
    VSIP_IMPL_UNROLLED
    for (int j = 2; j <= half; ++j)
    {
      cosines += sums[j] * static_cast<R>(roots[j * k % Radix].real());
      sines += differences[j] * static_cast<R>(roots[j * k % Radix].imag());
    }
    turn_and_combine<Inverse>(cosines, sines, x[k], x[Radix - k]);
  }
}

template <int Radix, bool Inverse, typename P>
VSIP_IMPL_INLINED void butterfly(P* x)
{
  if constexpr (Radix == 2)
  {
    P const difference = x[0] - x[1];
    x[0] += x[1];
    x[1] = difference;
  }
  else if constexpr (Radix == 4)
    butterfly_of_4<Inverse, 1>(x[0], x[1], x[2], x[3], x);
  else if constexpr (Radix == 8)
    butterfly_of_8<Inverse>(x);
  else if constexpr (Radix != 1)
    odd_butterfly<Radix, Inverse>(x);
}

} // namespace vsip::impl::cpu
