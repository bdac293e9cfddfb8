// [signal.freqswap]
#pragma once

#include <vsip/impl/operations.hpp>
#include <vsip/vector.hpp>

namespace vsip
{

/// Moves zero frequency to the middle: out[i] = in[(i + ceil(N / 2)) mod N] in each dimension.
template <impl::View Source>
auto freqswap(Source const& source)
{
  constexpr dimension_type dim = Source::dim;
  auto const sizes = source.impl_sizes();
  impl::Strided<dim, typename Source::value_type> result(sizes);

  if constexpr (impl::Term_of<Source>::impl_native)
    if (source.size() >= impl::inline_limit || !impl::host_may_read(source.impl_term()))
    {
      impl::submit_freqswap(impl::stored_input(source.impl_term()).impl_region(),
                            result.impl_operand());
      return impl::const_view_of(std::move(result));
    }

  // One assignment for each half, quadrant or octant. Bit d says which half of dimension d.
  for (unsigned corner = 0; corner != 1U << dim; ++corner)
  {
    auto from = impl::identity<dim>(sizes);
    auto to = from;
    for (dimension_type d = 0; d != dim; ++d)
    {
      auto const right = sizes[d] / 2;
      auto const left = sizes[d] - right;
      bool const takes_right = corner >> d & 1U;
      from.sizes[d] = to.sizes[d] = takes_right ? right : left;
      from.parent[d].offset = static_cast<stride_type>(takes_right ? left : 0);
      to.parent[d].offset = static_cast<stride_type>(takes_right ? 0 : right);
    }
    if (impl::count_of(from.sizes) != 0)
      impl::assign(result.impl_map(to), source.impl_term().impl_map(from));
  }
  return impl::const_view_of(std::move(result));
}

} // namespace vsip
