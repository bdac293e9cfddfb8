// The host's side of a reduction: it folds tiles of values, or a device's partial results.
#pragma once

#include <vsip/impl/runtime.hpp>

#include <memory>

namespace vsip::impl
{

template <typename T>
Wide_sum<T> wide_sum_of(std::span<T const> values)
{
  using Wide = Wide_sum<T>;
  // Independent lanes let the compiler vectorise without reordering any sum.
  constexpr std::size_t lanes = 8;
  std::array<Wide, lanes> lane{};
  for (; values.size() >= lanes; values = values.subspan(lanes))
    for (std::size_t k = 0; k != lanes; ++k)
      lane[k] = fn::add()(lane[k], convert<Wide>(values[k]));
  Wide sum{};
  for (auto const& value : values)
    sum = fn::add()(sum, convert<Wide>(value));
  for (auto const& part : lane)
    sum = fn::add()(sum, part);
  return sum;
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
