// The reductions' rules, shared by the inline loop and the compiled library.
#pragma once

#include <vsip/impl/core/functions.hpp>

namespace vsip::impl
{

enum class Reduction : std::uint8_t { sum, all, any, maximum, minimum };

/// The type in which the host adds up values of type T.
template <typename T>
using Wide_sum = std::conditional_t<std::is_same_v<Real_of<T>, float>, Like<T, double>, T>;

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
  bool const beats = Kind == Reduction::maximum ? candidate > best : candidate < best;
  if constexpr (std::is_floating_point_v<T>)
    return beats || (std::isnan(best) && !std::isnan(candidate));
  else
    return beats;
}

} // namespace vsip::impl
