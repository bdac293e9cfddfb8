// Gives a loop's statements the iterations as a dimension. It does not ask whether they may run so.
#pragma once

#include "schedule/loops/body.hpp"

namespace vsip::impl::loops
{

Obstacle obstacle_to_lifting(Task const&);

/// Fills in the body's statements. Scalars that change are read from a table. Lines at irregular
/// offsets go through a temporary, in the order of the iterations.
Obstacle lift(Body&, Workspace&);

} // namespace vsip::impl::loops
