// [signal.freqswap]
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/vector.hpp>

namespace vsip
{
namespace impl
{

/// out[i] = in[(i + first) mod N] in each dimension.
template <View Source>
auto rotated(char const* call, Source const& source, Point<Source::dim> const& first)
{
  constexpr dimension_type dim = Source::dim;
  auto const sizes = source.impl_sizes();
  Strided<dim, typename Source::value_type> result(sizes);

  if constexpr (Term_of<Source>::impl_native)
    if (source.size() >= inline_limit || !host_may_read(source.impl_term()))
    {
      submit_rotation(call, stored_input(source.impl_term()).impl_region(), shape_of(first),
                      result.impl_operand());
      return const_view_of(std::move(result));
    }

  // One assignment for each half, quadrant or octant. Bit d says which half of dimension d.
  for (unsigned corner = 0; corner != 1U << dim; ++corner)
  {
    auto from = identity<dim>(sizes);
    auto to = from;
    for (dimension_type d = 0; d != dim; ++d)
    {
      auto const left = first[d];
      auto const right = sizes[d] - left;
      bool const takes_right = corner >> d & 1U;
      from.sizes[d] = to.sizes[d] = takes_right ? right : left;
      from.parent[d].offset = static_cast<stride_type>(takes_right ? left : 0);
      to.parent[d].offset = static_cast<stride_type>(takes_right ? 0 : right);
    }
    if (count_of(from.sizes) != 0)
      assign(result.impl_map(to), source.impl_term().impl_map(from));
  }
  return const_view_of(std::move(result));
}

/// Swaps the halves of dimension `axis`, or of all if the view has no such dimension. The middle of
/// an odd line counts with the first half, or to undo that with the second.
template <View Source>
auto swapped_halves(char const* call, Source const& source, dimension_type axis, bool undoes)
{
  Point<Source::dim> first{};
  for (dimension_type d = 0; d != Source::dim; ++d)
    if (auto const size = source.size(d); size > 1 && (d == axis || axis >= Source::dim))
      first[d] = undoes ? size / 2 : size - size / 2;
  return rotated(call, source, first);
}

} // namespace impl

/// Moves zero frequency to the middle: out[i] = in[(i + ceil(N / 2)) mod N] in each dimension.
template <impl::View Source>
auto freqswap(Source const& source)
{
  return impl::swapped_halves("freqswap", source, Source::dim, false);
}

} // namespace vsip
