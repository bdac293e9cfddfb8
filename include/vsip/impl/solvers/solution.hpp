// What the solvers share: the two ways to deliver a result, or the lack of one.
#pragma once

#include <vsip/impl/math_enums.hpp>
#include <vsip/impl/solvers/host_matrix.hpp>
#include <vsip/matrix.hpp>

#include <limits>
#include <memory>
#include <optional>

namespace vsip::impl
{

/// How closely values of type T are known, which decides when a matrix counts as singular.
template <typename T>
inline constexpr double precision_of = std::numeric_limits<Real_of<T>>::epsilon();

template <dimension_type D, typename W>
struct Solution
{
  using Values = std::conditional_t<D == 2, Host_matrix<W>, Packed<D, W>>;

  /// The user's name for the operation, for errors.
  char const* call;
  std::optional<Values> values;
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
    auto const& found = values_or_throw();
    if constexpr (D == 1)
      return store_or_throw(Vector<T>(found.sizes()[0]));
    else
      return store_or_throw(Matrix<T>(found.sizes[0], found.sizes[1]));
  }

private:
  Values const& values_or_throw() const
  {
    if (!values)
      throw computation_error(std::string("vsip::") + call + ": " + failure);
    return *values;
  }
};

} // namespace vsip::impl
