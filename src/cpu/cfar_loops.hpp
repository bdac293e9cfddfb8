// CFAR's loops along a row, compiled for each SIMD level.
#pragma once

#include "cpu/pack.hpp"
#include "ir/primitives/cfar.hpp"

#include <cmath>
#include <limits>
#include <span>

namespace vsip::impl::cpu::cfar_loops
{

using Rule = primitive::Cfar::Rule;

template <typename T>
inline constexpr T no_hit = std::numeric_limits<T>::infinity();

template <typename T>
T screened(T power, T noise, T factor)
{
  return power > factor * noise ? noise : no_hit<T>;
}

/// The greater or the smaller mean. That of an empty half is NaN.
template <typename T>
T chosen_mean(Rule rule, T before, T after)
{
  bool const prefers_before = rule == Rule::greater_half ? before > after : before < after;
  return std::isnan(after) || prefers_before ? before : after;
}

template <typename T>
struct Row
{
  std::int64_t count;
  T const* power;
  /// Null if every cell's noise is wanted.
  T const* factors;
};

/// Turns the first halves' sums into the noise levels. A sum that is not finite shows a gap.
template <typename T, Rule R>
void average(Row<T> row, T* noise, T const* after, std::array<T const*, 2> shares, bool* has_gaps)
{
  int gaps = 0;
  for (std::int64_t i = 0; i != row.count; ++i)
  {
    auto const sum = noise[i] + after[i];
    gaps |= !std::isfinite(sum);
    noise[i] = R == Rule::mean ? sum * shares[0][i]
                               : chosen_mean(R, noise[i] * shares[0][i], after[i] * shares[1][i]);
  }
  if (row.factors)
    for (std::int64_t i = 0; i != row.count; ++i)
      noise[i] = screened(row.power[i], noise[i], row.factors[i]);
  *has_gaps = gaps != 0;
}

/// As wide as T, like the result of comparing packs.
template <typename T>
using Count = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

/// How many cells count_exceeded may read and write beyond a row.
inline constexpr std::int64_t overrun = 64;

/// For each cell, how many of its training cells it exceeds by its factor.
template <typename T, int Bytes>
VSIP_IMPL_INLINED void count_exceeded(Row<T> row, std::span<std::int64_t const> training,
                                      Count<T>* counts)
{
  using P = Pack<T, Bytes>;
  constexpr int packs = 4;
  constexpr std::int64_t step = parts_in<P>;
  static_assert(packs * step <= overrun);
  for (std::int64_t i = 0; i < row.count; i += packs * step)
  {
    Pack<Count<T>, Bytes> exceeded[packs] = {};
    for (auto const offset : training)
    {
      VSIP_IMPL_UNROLLED
      for (int p = 0; p != packs; ++p)
      {
        auto const at = i + p * step;
        // A comparison that holds gives -1.
        exceeded[p] -=
            load<P>(row.power + at) > load<P>(row.factors + at) * load<P>(row.power + at + offset);
      }
    }
    VSIP_IMPL_UNROLLED
    for (int p = 0; p != packs; ++p)
      store(counts + i + p * step, exceeded[p]);
  }
}

} // namespace vsip::impl::cpu::cfar_loops
