// Describes a message to the transport where it lies, so that nothing need pack it.
#pragma once

#include "parallel/route.hpp"

#include <functional>

namespace vsip::impl
{

/// `layout_of` places each box in `memory`. None if the transport would be slow to gather it.
std::optional<Transport::Parcel>
parcel_in_place(Message const&, std::size_t element_size, std::byte* memory,
                std::function<Linear<max_rank>(Box const&)> const& layout_of);

} // namespace vsip::impl
