// Scaling by powers of two, which rounds nothing.
#pragma once

#include "operations/linalg/solvers/mat.hpp"

#include <bit>
#include <vector>

namespace vsip::impl::solvers
{

using Scales = std::vector<double>;

/// The power of two that brings `size` between 1 and 2.
inline double unit_scale(double size)
{
  constexpr unsigned fraction_bits = 52;
  constexpr std::uint64_t twice_the_bias = 2046;
  auto const exponent = std::clamp<std::uint64_t>(
      std::bit_cast<std::uint64_t>(size) >> fraction_bits, 1, twice_the_bias - 1);
  return size == 0 ? 1 : std::bit_cast<double>((twice_the_bias - exponent) << fraction_bits);
}

/// The largest real or imaginary part, in magnitude. It is finite only if all the values are.
template <typename W>
double largest_part(std::span<W> values);
template <typename W>
double largest_part(Submatrix<W> const& m);

/// The ratio of the largest scale to the least.
inline double spread_of(Scales const& scales)
{
  auto const [least, most] = std::ranges::minmax(scales);
  return most / least;
}

/// Multiplies each value by `scale`, and by its row's scale if there are any. Returns the sum of
/// the squared magnitudes, which is finite only if all the values are.
template <typename W>
double scale_values(std::span<W> values, double scale, double const* row_scales = nullptr);

/// Brings the largest part of each column of diag(rows) a near 1, and then that of each row.
template <typename W>
void equilibrate(Submatrix<W> const& a, Scales& rows, Scales& columns);

template <typename W>
void scale_rows(Submatrix<W> const& m, Scales const& scales)
{
  for (std::int64_t j = 0; j != m.columns; ++j)
    for (std::int64_t i = 0; i != m.rows; ++i)
      m(i, j) *= scales[i];
}

} // namespace vsip::impl::solvers
