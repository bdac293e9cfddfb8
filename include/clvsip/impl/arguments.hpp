// How the extensions hand their views to the compiled side.
#pragma once

#include <vsip/matrix.hpp>

#include <string>

namespace vsip::impl
{

/// Throws unless the count is at least 1. A negative number that became a length_type is not.
inline std::int64_t positive_count(char const* call, char const* what, length_type count)
{
  auto const value = static_cast<std::int64_t>(count);
  if (value < 1)
    reject(call, what + (" is " + std::to_string(value)) + ", but must be at least 1.");
  return value;
}

/// Double if any of the views has that precision, and otherwise float.
template <View... Views>
using Precision_of =
    std::conditional_t<(std::is_same_v<Real_of<typename Views::value_type>, double> || ...), double,
                       float>;

/// The view's values as a term, converted as by assignment.
template <typename T, View Input>
auto converted(Input const& input)
{
  static_assert(Assignable_to<typename Input::value_type, T>,
                "these values are complex, but real ones are needed here");
  return cast_term<T>(input.impl_term());
}

template <typename T, View Input>
auto input_as(Input const& input)
{
  return native_input(converted<T>(input));
}

/// Has `write` fill a region with the view's new values.
void with_region(View auto const& output, auto const& write)
{
  write_through_storage(output.impl_term(),
                        [&](auto const& target) { write(target.impl_region()); });
}

} // namespace vsip::impl
