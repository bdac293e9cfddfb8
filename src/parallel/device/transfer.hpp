// Redistribution of data that is on the device. Only what leaves or reaches this processor crosses
// the bus.
#pragma once

#include "parallel/route.hpp"

#include <vsip/impl/parallel/transfers.hpp>

namespace vsip::impl
{

/// A storage is null if this processor does not use it.
struct Route_ends
{
  Storage* source;
  Storage* target;
  bool fills_target = false;
};

/// Whether the device is the better side to follow the route on. It launches the statements that
/// must run before it can tell.
bool belongs_on_device(Route const&, std::size_t element_size, Route_ends const&);

/// `target` is null if the part stays in place.
void transfer_on_device(Route const&, Holding const& source, Local_values const* target);
/// The route is from the holding to its own frame, and is followed backwards.
void write_own_part_on_device(Route const&, Holding const&, Local_values const&);

} // namespace vsip::impl
