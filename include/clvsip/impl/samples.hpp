// What the objects that take a stream of samples have in common.
#pragma once

#include <clvsip/impl/arguments.hpp>
#include <vsip/impl/signal/taps.hpp>
#include <vsip/matrix.hpp>

namespace vsip::impl
{

/// The start of `output`, which must be at least `needed` along `axis`, and just that otherwise.
inline Region room_for(char const* call, Shape const& needed, int axis, Region const& output)
{
  auto start = output.shape;
  start.size[axis] = std::min(start.size[axis], needed.size[axis]);
  if (start != needed)
    reject(call, "the output has size " + to_string(output.shape) + ", but this input gives " +
                     to_string(needed) + ".");
  return {output.operand, start};
}

template <typename T, View Taps>
auto taps_as(Taps const& taps)
{
  return unfolded_taps<T>(nonsym, const_view_of(converted<T>(taps)));
}

/// Gives `operation` the output as a Region. Elements that it does not write keep their values.
template <View Output>
length_type write_start_of(Output const& output, auto const& operation)
{
  static_assert(Writable<Output, Output::dim, typename Output::value_type>,
                "the output must be writable");
  auto const stored = stored_input(output.impl_term());
  length_type const count = operation(stored.impl_region());
  if constexpr (!Stored<std::remove_cvref_t<decltype(output.impl_term())>>)
    assign(output.impl_term(), stored);
  return count;
}

} // namespace vsip::impl
