// The reductions' rules, shared by the inline loop and the compiled library.
#pragma once

#include <vsip/impl/ir/functions.hpp>

namespace vsip::impl
{

enum class Reduction : std::uint8_t { sum, all, any, maximum, minimum };

/// The type in which the host adds up values of type T.
template <typename T>
using Wide_sum = std::conditional_t<std::is_same_v<Real_of<T>, float>, Like<T, double>, T>;

/// The sum of `value(i)` for each i below `count`. Independent lanes let the compiler vectorise it
/// without reordering anything.
template <typename T, std::size_t Lanes = 4>
Wide_sum<T> wide_sum(std::size_t count, auto const& value)
{
  using Wide = Wide_sum<T>;
  Wide lane[Lanes] = {};
  std::size_t i = 0;
  for (; i + Lanes <= count; i += Lanes)
  {
#pragma GCC unroll 8
    for (std::size_t k = 0; k != Lanes; ++k)
      lane[k] = fn::add()(lane[k], convert<Wide>(value(i + k)));
  }
#pragma GCC unroll 8
  for (auto k = Lanes - 1; k != 0; --k)
    lane[(k - 1) / 2] = fn::add()(lane[(k - 1) / 2], lane[k]);
  auto sum = lane[0];
  for (; i != count; ++i)
    sum = fn::add()(sum, convert<Wide>(value(i)));
  return sum;
}

/// `all` or `any` of no values.
template <Reduction Kind, typename T>
inline constexpr T no_bits = Kind == Reduction::all ? complement(T()) : T();

template <Reduction Kind, typename T>
constexpr T fold_bits(T bits, T value)
{
  return static_cast<T>(Kind == Reduction::all ? bits & value : bits | value);
}

/// Whether `candidate` is a strictly better extremum than `best`. NaN loses to any number.
template <Reduction Kind, typename T>
constexpr bool improves(T candidate, T best)
{
  if constexpr (std::is_floating_point_v<T>) // one comparison turns most candidates down
    return !(Kind == Reduction::maximum ? candidate <= best : candidate >= best) &&
           !std::isnan(candidate);
  else
    return Kind == Reduction::maximum ? candidate > best : candidate < best;
}

} // namespace vsip::impl
