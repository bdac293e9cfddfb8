// Rectangles in the host's memory, worked on by as many threads as pay.
#pragma once

#include "ir/byte_set.hpp"

namespace vsip::impl
{

/// The two have one size.
void copy_rectangle(Rectangle const& from, std::byte const* from_memory, Rectangle const& to,
                    std::byte* to_memory);

bool differ_within(Rectangle const&, std::byte const* one_memory, std::byte const* other_memory);

} // namespace vsip::impl
