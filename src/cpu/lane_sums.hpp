// Adds the values of a tile to the sums of its lanes. Float values are added up in double.
#pragma once

#include "cpu/lanes.hpp"
#include "cpu/tile.hpp"
#include "ir/numerics/accumulator.hpp"

namespace vsip::impl::cpu
{

template <typename T>
void add_lines_across(Wide_sum<T>* __restrict sums, T const* __restrict values, std::int64_t lines,
                      std::int64_t count)
{
  for (; lines != 0; --lines, values += count)
    for (std::int64_t lane = 0; lane != count; ++lane)
      sums[lane] = fn::add()(sums[lane], convert<Wide_sum<T>>(values[lane]));
}

template <typename T>
void add_lines_along(Wide_sum<T>* sums, T const* values, std::int64_t lines, std::int64_t count)
{
  constexpr std::size_t ways = 128 / sizeof(Wide_sum<T>);
  for (; lines != 0; --lines, values += count, ++sums)
  {
    std::array<Wide_sum<T>, ways> partial{};
    auto const whole = count / std::ssize(partial);
    add_lines_across(partial.data(), values, whole, std::ssize(partial));
    for (auto half = ways / 2; half != 0; half /= 2)
      for (std::size_t k = 0; k != half; ++k)
        partial[k] = fn::add()(partial[k], partial[k + half]);
    for (auto i = whole * std::ssize(partial); i != count; ++i)
      partial[0] = fn::add()(partial[0], convert<Wide_sum<T>>(values[i]));
    *sums = fn::add()(*sums, partial[0]);
  }
}

template <typename T>
void add_to_lanes(Wide_sum<T>* sums, T const* values, Tile const& tile, bool is_across)
{
  if (is_across)
    vectorised<T, add_lines_across<T>>(sums, values, tile.lines, tile.count);
  else
    vectorised<T, add_lines_along<T>>(sums, values, tile.lines, tile.count);
}

} // namespace vsip::impl::cpu
