// The memory of every live Pinned_buffer, so that a block can tell that its user storage is in one.
#pragma once

#include <memory>
#include <span>

namespace vsip::impl
{

/// What keeps the memory alive, or null unless all of it lies in one Pinned_buffer.
std::shared_ptr<void> pinned_owner_of(std::span<std::byte const>);

} // namespace vsip::impl
