// [signal.histo]
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/tensor.hpp>

#include <limits>

namespace vsip
{

/// The first bin counts the values below `low`, and the last those from `high` on. The others
/// share the range between equally. NaN is not counted.
template <template <typename, typename> class V = const_Vector,
          typename T = VSIP_DEFAULT_VALUE_TYPE>
class Histogram
{
  static_assert(std::is_arithmetic_v<T> && impl::type_of<T> != impl::Type::opaque,
                "a Histogram counts real values");

public:
  Histogram(T low, T high, length_type bins) : low_(low), high_(high), counts_(zeros(bins))
  {
    auto const refuse = [&](char const* problem) {
      impl::reject("Histogram", "the range is " + std::to_string(low) + " to " +
                                    std::to_string(high) + " with " + std::to_string(bins) +
                                    " bins, but " + problem);
    };
    if (!(low < high) || bins < 3 || bins > length_type{std::numeric_limits<scalar_i>::max()})
      refuse("it must rise, and have at least 3.");
    auto const width = static_cast<long double>(high) - static_cast<long double>(low);
    if (!std::isfinite(width) || (std::is_integral_v<T> && width * bins > 0x1p63L))
      refuse("that is too wide.");
  }

  /// Later calls do not change the counts that this one returns.
  template <impl::View_of_dim<impl::dim_of<V>> Data>
  impl::Result_view<1, scalar_i> operator()(Data const& data, bool accumulate = false)
  {
    using Value = typename Data::value_type;
    // Arithmetic on narrow integers promotes them.
    constexpr bool is_promoted =
        impl::Narrow<T> && std::signed_integral<Value> && sizeof(Value) > sizeof(T);
    static_assert(std::is_same_v<Value, T> || is_promoted,
                  "the data's value type is not the one that this Histogram was declared with");
    auto const counts = zeros(counts_.size());
    auto const values = impl::native_input(data.impl_term());
    impl::submit_histogram(impl::Described(values), impl::Scalar::of<Value>(low_),
                           impl::Scalar::of<Value>(high_), counts.impl_region(),
                           accumulate ? counts_.impl_operand().storage : nullptr);
    counts_ = counts;
    return impl::const_view_of(counts);
  }

private:
  using Counts = impl::Strided<1, scalar_i>;

  static Counts zeros(length_type bins) { return {Domain<1>(bins), 0, Local_map()}; }

  T low_;
  T high_;
  Counts counts_;
};

} // namespace vsip
