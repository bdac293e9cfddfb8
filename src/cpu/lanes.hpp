// For loops that keep a value for each lane of a band, side by side in vector registers.
#pragma once

#include "cpu/simd.hpp"
#include "support/aligned_buffer.hpp"

#include <vsip/impl/ir/value_type.hpp>

#include <boost/align/aligned_allocator.hpp>

#include <vector>

namespace vsip::impl::cpu
{

/// It starts on a cache line, so that no vector straddles two.
template <typename T>
using By_lane = std::vector<T, boost::alignment::aligned_allocator<T, Aligned_buffer::alignment>>;

/// Calls `Body`, with the widest vectors if T is common enough to be worth their code.
template <typename T, auto Body>
void vectorised(auto... arguments)
{
  if constexpr (Floating<T>)
    visit_simd([&]<Simd Level>() { Compiled_for<Level>::template run<Body>(arguments...); });
  else
    Body(arguments...);
}

} // namespace vsip::impl::cpu
