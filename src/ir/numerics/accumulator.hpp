// The host's side of a reduction: it folds tiles of values, or a device's partial results.
#pragma once

#include <vsip/impl/runtime.hpp>

#include <memory>

namespace vsip::impl
{

template <typename T>
Wide_sum<T> wide_sum_of(std::span<T const> values)
{
  return wide_sum<T, 8>(values.size(), [&](std::size_t i) { return values[i]; });
}

class Accumulator
{
public:
  static std::unique_ptr<Accumulator> create(Reduction, Type);
  virtual ~Accumulator() = default;

  /// Only an extremum reads `positions`.
  virtual void add(void const* values, std::int64_t const* positions, std::int64_t count) = 0;
  virtual Reduced result() const = 0;
};

constexpr bool is_extremum(Reduction kind)
{
  return kind == Reduction::maximum || kind == Reduction::minimum;
}

} // namespace vsip::impl
