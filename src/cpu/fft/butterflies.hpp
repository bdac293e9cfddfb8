// Transforms of a few packs, in registers. Each lane is a transform of its own.
#pragma once

#include "cpu/fft/complex_product.hpp"

#include <array>
#include <numbers>
#include <numeric>

namespace vsip::impl::cpu
{

/// Hides where the address came from, or GCC keeps every row's offset and runs out of registers.
template <typename T>
VSIP_IMPL_INLINED T* next_row(T* row, std::int64_t stride)
{
  asm("" : "+r"(row));
  return row + stride;
}

template <int Count, typename P>
VSIP_IMPL_INLINED void load_each(P* x, auto const* from, std::int64_t stride)
{
  VSIP_IMPL_UNROLLED
  for (int q = 0; q != Count; ++q)
    x[q] = load<P>(q == 0 ? from : from = next_row(from, stride));
}

template <int Count, typename P>
VSIP_IMPL_INLINED void store_each(auto* to, std::int64_t stride, P const* x)
{
  VSIP_IMPL_UNROLLED
  for (int q = 0; q != Count; ++q)
    store(q == 0 ? to : to = next_row(to, stride), x[q]);
}

template <int Count, typename P>
VSIP_IMPL_INLINED void scale_each(P* x, Part_of<P> scale)
{
  if (scale == 1)
    return;
  VSIP_IMPL_UNROLLED
  for (int q = 0; q != Count; ++q)
    x[q] *= scale;
}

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
VSIP_IMPL_INLINED void butterfly(P* x);

/// By Good and Thomas, with no twiddles, if the factors are coprime; or else by Cooley and Tukey.
template <int A, int B, bool Inverse, typename P>
VSIP_IMPL_INLINED void composite_butterfly(P* x)
{
  constexpr bool are_coprime = std::gcd(A, B) == 1;
  P rows[A][B];
  VSIP_IMPL_UNROLLED
  for (int b = 0; b != B; ++b)
  {
    P column[A];
    VSIP_IMPL_UNROLLED
    for (int a = 0; a != A; ++a)
      column[a] = x[(a * B + b * (are_coprime ? A : 1)) % (A * B)];
    butterfly<A, Inverse>(column);
    VSIP_IMPL_UNROLLED
    for (int a = 0; a != A; ++a)
    {
      auto const cosine = static_cast<Part_of<P>>(roots_of_unity<A * B>[a * b].real());
      auto const sine = static_cast<Part_of<P>>(roots_of_unity<A * B>[a * b].imag());
      P const turned = swapped(column[a]) * (in_each_lane<P>(-1, 1) * (Inverse ? sine : -sine));
      rows[a][b] = are_coprime || a * b == 0 ? column[a]
                   : 4 * a * b == A * B      ? turned
                                             : column[a] * cosine + turned;
    }
  }
  VSIP_IMPL_UNROLLED
  for (auto& row : rows)
    butterfly<B, Inverse>(row);
  VSIP_IMPL_UNROLLED
  for (int k = 0; k != A * B; ++k)
    x[k] = rows[k % A][are_coprime ? k % B : k / A];
}

template <int Radix, bool Inverse, typename P>
VSIP_IMPL_INLINED void butterfly(P* x)
{
  constexpr int factor = Radix % 4 == 0 ? 4 : Radix % 2 == 0 ? 2 : Radix % 3 == 0 ? 3 : Radix;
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
  else if constexpr (Radix != factor)
    composite_butterfly<factor, Radix / factor, Inverse>(x);
  else if constexpr (Radix != 1)
    odd_butterfly<Radix, Inverse>(x);
}

} // namespace vsip::impl::cpu
