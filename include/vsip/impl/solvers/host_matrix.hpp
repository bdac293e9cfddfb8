// How matrices pass to and from the solvers' compiled parts. W is double or complex<double>.
#pragma once

#include <vsip/impl/packed.hpp>

#include <memory>

namespace vsip::impl
{

/// Values in the host's memory, to be read.
template <typename W>
struct Host_matrix
{
  Sizes<2> sizes;
  std::array<stride_type, 2> strides;
  void const* first;
  /// Whether the values are floats, real or complex as W is.
  bool is_single = false;
  /// Null for a view's own values.
  std::shared_ptr<void const> owner{};
};

template <typename W>
Host_matrix<W> host_matrix(Packed<2, W> const& packed)
{
  return {packed.sizes(), {stride_type(packed.sizes()[1]), 1}, packed.values().data()};
}

/// A stored view is read in place, so it must not change while the result is in use.
template <View_of_dim<2> Source>
auto host_matrix(Source const& source)
{
  using T = typename Source::value_type;
  using W = Wide<T>;
  if constexpr (Stored<std::remove_cvref_t<decltype(source.impl_term())>>)
  {
    auto const& term = source.impl_term();
    acquire_leaves(term);
    auto const& stride = term.impl_layout().stride;
    return Host_matrix<W>{
        source.impl_sizes(), {stride[0], stride[1]}, term.impl_first(), !std::is_same_v<T, W>};
  }
  else
  {
    auto const copy = std::make_shared<Packed<2, W>>(pack(source));
    auto matrix = host_matrix(*copy);
    matrix.owner = copy;
    return matrix;
  }
}

/// Of a result, whose values are of type W. Throws in the name of `call` unless the sizes agree.
template <typename W, View_of_dim<2> Output>
void unpack(char const* call, Host_matrix<W> const& result, Output const& output)
{
  auto const write = [&]<typename Target>(Target const& target) {
    using T = typename Target::value_type;
    Host_pin const pin(target.impl_region(), sizeof(T));
    auto const [down, across] = result.strides;
    auto const* const first = static_cast<W const*>(result.first);
    for_each_point(result.sizes, [&](Point<2> const& at) {
      target.impl_poke(at, static_cast<T>(first[at[0] * down + at[1] * across]));
    });
  };
  if constexpr (Stored<std::remove_cvref_t<decltype(output.impl_term())>>)
    if (output.impl_sizes() == result.sizes)
      return write(output.impl_term());
  Packed<2, W> const copy(result.sizes);
  write(copy.term());
  unpack(call, copy, output);
}

} // namespace vsip::impl
