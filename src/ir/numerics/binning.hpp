// Which of a histogram's bins a value falls in. kernels/histogram/bins.cl does the same on a
// device.
#pragma once

#include "ir/primitives/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vsip::impl
{

/// A power of two that brings the range's width near 1. It rounds nothing, and keeps the widest and
/// the narrowest ranges from overflowing.
template <std::floating_point T>
T unit_of_range(T low, T high)
{
  using Limits = std::numeric_limits<T>;
  auto const exponent = std::ilogb(static_cast<long double>(high) - static_cast<long double>(low));
  return std::ldexp(T(1), std::clamp(-exponent, Limits::min_exponent, Limits::max_exponent - 1));
}

template <typename T>
class Binning
{
public:
  explicit Binning(primitive::Histogram const& histogram)
    : low_(histogram.low.as<T>()), high_(histogram.high.as<T>()),
      bins_(static_cast<int>(histogram.bins())), inner_(static_cast<Exact>(bins_ - 2))
  {
    if constexpr (std::floating_point<T>)
    {
      unit_ = unit_of_range(low_, high_);
      last_place_ = std::nextafter(inner_, T());
    }
  }

  /// NaN gives the number of bins. It has no branch, which random values would mispredict.
  int operator()(T x) const
  {
    auto const place = above_low(x) * inner_ / above_low(high_);
    // Rounding may carry a value just under `high` up to the edge.
    int const inside = 1 + static_cast<int>(std::min(last_place_, std::max(Exact(), place)));
    int const is_below = x < low_;
    int const is_above = x >= high_;
    int const is_inside = (x >= low_) & (x < high_);
    return is_inside * inside + (1 - is_inside - is_below) * bins_ - is_above;
  }

private:
  /// Integers are binned exactly: their bin width is never rounded.
  using Exact = std::conditional_t<std::floating_point<T>, T, std::uint64_t>;

  Exact above_low(T x) const
  {
    return static_cast<Exact>(x) * unit_ - static_cast<Exact>(low_) * unit_;
  }

  T low_;
  T high_;
  int bins_;
  Exact inner_;
  Exact last_place_ = inner_ - 1;
  Exact unit_ = 1;
};

} // namespace vsip::impl
