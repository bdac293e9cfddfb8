#pragma once

#include "ir/byte_set.hpp"

namespace vsip::impl
{

/// Copies between two rectangles of one size in the host's memory, with as many threads as pay.
void copy_rectangle(Rectangle const& from, std::byte const* from_memory, Rectangle const& to,
                    std::byte* to_memory);

} // namespace vsip::impl
