// What the solvers share: the two ways to deliver a result, or the lack of one.
#pragma once

#include <vsip/impl/math_enums.hpp>
#include <vsip/impl/packed.hpp>
#include <vsip/matrix.hpp>

#include <limits>
#include <memory>
#include <optional>

namespace vsip::impl
{

/// How closely values of type T are known, which decides when a pivot counts as zero.
template <typename T>
inline constexpr double precision_of = std::numeric_limits<Real_of<T>>::epsilon();

template <dimension_type D, typename W>
struct Solution
{
  /// The user's name for the operation, for errors.
  char const* call;
  std::optional<Packed<D, W>> values;
  /// Why there are no values, if there are none.
  char const* failure = "there is no decomposition: decompose() failed, or was never called.";

  /// By reference. A failure leaves `output` as it is.
  bool store_in(View auto const& output) const
  {
    if (values)
      unpack(call, *values, output);
    return values.has_value();
  }

  template <View Output>
  Output store_or_throw(Output const& output) const
  {
    unpack(call, values_or_throw(), output);
    return output;
  }

  /// By value.
  template <typename T>
  View_for<D, T, Dense<D, T>> as_view() const
  {
    auto const& sizes = values_or_throw().sizes();
    if constexpr (D == 1)
      return store_or_throw(Vector<T>(sizes[0]));
    else
      return store_or_throw(Matrix<T>(sizes[0], sizes[1]));
  }

private:
  Packed<D, W> const& values_or_throw() const
  {
    if (!values)
      throw computation_error(std::string("vsip::") + call + ": " + failure);
    return *values;
  }
};

} // namespace vsip::impl
