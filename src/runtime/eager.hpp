// The one entry for work that runs at once, on the calling thread.
//
// Small work on the host's data would be placed there anyway, and a task would cost more than it
// does. Eager work takes no lock, allocates nothing, and gives the bits that a task would.
#pragma once

#include "cpu/eager.hpp"

namespace vsip::impl
{

/// False if the work has not been done, and needs a task.
bool run_eagerly(cpu::Eager_work const&);

} // namespace vsip::impl
