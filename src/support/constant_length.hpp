#pragma once

#include <cstddef>
#include <type_traits>

namespace vsip::impl
{

/// Passes a short power of two on as a constant, so that a copy of that length is one instruction.
template <std::size_t Longest = 16>
void with_constant_length(std::size_t length, auto const& use)
{
  if constexpr (Longest == 0)
    use(length);
  else if (length == Longest)
    use(std::integral_constant<std::size_t, Longest>());
  else
    with_constant_length<Longest / 2>(length, use);
}

} // namespace vsip::impl
