// Tells whether a 2-D kernel is a column times a row.
#pragma once

#include <vsip/impl/ir/value_type.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace vsip::impl
{

/// The column and then the row whose product gives `taps`, which are packed by rows, to within
/// their rounding. Empty if there are none, or if they would save no work.
template <typename T>
std::vector<T> rank_one_factors(std::span<T const> taps, std::size_t columns)
{
  using Limits = std::numeric_limits<Real_of<T>>;
  using Wide = Like<T, double>;
  auto const rows = taps.size() / columns;
  if (taps.size() <= rows + columns)
    return {};
  auto const pivot = static_cast<std::size_t>(
      std::ranges::max_element(taps, {}, [](T tap) { return std::abs(tap); }) - taps.begin());

  std::vector<T> factors(rows + columns);
  for (std::size_t i = 0; i != rows; ++i)
    factors[i] = taps[i * columns + pivot % columns];
  for (std::size_t j = 0; j != columns; ++j)
    factors[rows + j] = T(Wide(taps[pivot - pivot % columns + j]) / Wide(taps[pivot]));

  // Either factor may be applied first. With like gains, neither makes much more than the result.
  auto const [column, row] =
      std::pair(std::span(factors).first(rows), std::span(factors).last(columns));
  auto const gain = [](std::span<T const> factor) {
    return std::transform_reduce(factor.begin(), factor.end(), 0.0, std::plus(),
                                 [](T tap) { return std::abs(Wide(tap)); });
  };
  auto const balance =
      static_cast<Real_of<T>>(std::exp2(std::round(std::log2(gain(row) / gain(column)) / 2)));
  for (auto& tap : column)
    tap *= balance;
  for (auto& tap : row)
    tap /= balance;

  // The sum must be as close as rounding makes it. A single tap has more room, because the tails of
  // a computed Gaussian are that far off, but none is lost beside a larger one. NaN fails both.
  double total_error = 0;
  double total = 0;
  for (std::size_t n = 0; n != taps.size(); ++n)
  {
    Wide const tap = taps[n];
    auto const error =
        std::abs(tap - Wide(factors[n / columns]) * Wide(factors[rows + n % columns]));
    if (!(error <= 64 * Limits::epsilon() * std::abs(tap) + Limits::min()))
      return {};
    total_error += error;
    total += std::abs(tap);
  }
  return total_error <= 2 * Limits::epsilon() * total ? factors : std::vector<T>();
}

} // namespace vsip::impl
