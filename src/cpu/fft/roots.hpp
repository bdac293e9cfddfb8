#pragma once

#include <vsip/impl/ir/scalar_math.hpp>

#include <bit>
#include <numbers>
#include <vector>

namespace vsip::impl::cpu
{

/// exp(-2 pi i k / n) for 0 <= k < n, rounded to R once. Each is a product from two short tables,
/// because a sine costs many times as much.
template <typename R>
class Roots
{
public:
  explicit Roots(std::int64_t n) : bits_(std::bit_width(static_cast<std::uint64_t>(n)) / 2)
  {
    auto const root = [&](std::int64_t k) {
      return std::polar<Wide>(1, -2 * std::numbers::pi_v<Wide> * (2 * k < n ? k : k - n) / n);
    };
    auto const step = std::int64_t{1} << bits_;
    for (std::int64_t k = 0; k != step; ++k)
      fine_.push_back(root(k));
    for (std::int64_t k = 0; k < n; k += step)
      coarse_.push_back(root(k));
  }

  std::complex<R> operator()(std::int64_t k) const
  {
    return std::complex<R>(multiply(coarse_[k >> bits_], fine_[k & (std::ssize(fine_) - 1)]));
  }

private:
  using Wide = std::conditional_t<std::is_same_v<R, float>, double, long double>;

  int bits_;
  std::vector<std::complex<Wide>> fine_;
  std::vector<std::complex<Wide>> coarse_;
};

} // namespace vsip::impl::cpu
