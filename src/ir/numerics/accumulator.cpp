#include "ir/numerics/accumulator.hpp"

#include "ir/types.hpp"

#include <vsip/impl/ir/reduction_math.hpp>

#include <optional>

namespace vsip::impl
{
namespace
{

/// Adds the batches pairwise, so the error grows with the logarithm of their number.
template <typename T>
class Sum final : public Accumulator
{
  using Wide = Wide_sum<T>;

public:
  void add(void const* values, std::int64_t const*, std::int64_t count) override
  {
    auto carry = wide_sum_of(std::span(static_cast<T const*>(values), count));
    std::size_t level = 0;
    for (; batches_ >> level & 1; ++level)
      carry = fn::add()(std::exchange(levels_[level], Wide()), carry);
    levels_[level] = carry;
    ++batches_;
  }

  Reduced result() const override { return {Scalar::of(convert<T>(wide_sum_of<Wide>(levels_)))}; }

private:
  /// Level k holds the sum of 2^k batches, if bit k of their number is set.
  std::array<Wide, 64> levels_{};
  std::uint64_t batches_ = 0;
};

template <Reduction Kind, typename T>
class Bits final : public Accumulator
{
public:
  void add(void const* values, std::int64_t const*, std::int64_t count) override
  {
    for (auto const value : std::span(static_cast<T const*>(values), count))
      bits_ = fold_bits<Kind>(bits_, value);
  }

  Reduced result() const override { return {Scalar::of(bits_)}; }

private:
  T bits_ = no_bits<Kind, T>;
};

template <Reduction Kind, typename T>
class Extremum final : public Accumulator
{
public:
  void add(void const* batch, std::int64_t const* positions, std::int64_t count) override
  {
    auto const* values = static_cast<T const*>(batch);
    if (position_ < 0)
    {
      best_ = values[0];
      position_ = positions[0];
    }
    for (std::int64_t i = 0; i != count; ++i)
      if (improves<Kind>(values[i], best_) ||
          (positions[i] < position_ && !improves<Kind>(best_, values[i])))
      {
        best_ = values[i];
        position_ = positions[i];
      }
  }

  Reduced result() const override { return {Scalar::of(best_), position_}; }

private:
  T best_{};
  std::int64_t position_ = -1;
};

} // namespace

std::unique_ptr<Accumulator> Accumulator::create(Reduction kind, Type type)
{
  return visit_type(type, [&]<typename T>() -> std::unique_ptr<Accumulator> {
    if constexpr (!std::is_same_v<T, bool>)
      if (kind == Reduction::sum)
        return std::make_unique<Sum<T>>();
    if constexpr (std::is_integral_v<T>)
    {
      if (kind == Reduction::all)
        return std::make_unique<Bits<Reduction::all, T>>();
      if (kind == Reduction::any)
        return std::make_unique<Bits<Reduction::any, T>>();
    }
    if constexpr (!Complex<T>)
    {
      if (kind == Reduction::maximum)
        return std::make_unique<Extremum<Reduction::maximum, T>>();
      if (kind == Reduction::minimum)
        return std::make_unique<Extremum<Reduction::minimum, T>>();
    }
    throw std::logic_error("clVSIP: no such reduction for this value type");
  });
}

} // namespace vsip::impl
