// A FIR filter that runs on from one line to the next.
#pragma once

#include "schedule/loops/body.hpp"

namespace vsip::impl::loops
{

/// A filter's next state is the end of its input, whatever its last state was. So this has a
/// statement of its own save it, and no call of the filter then waits for another.
void split_filter_states(Body&, Workspace&);

/// Tells the filter that a touch of its storages now has a row for each iteration.
Obstacle give_rows_to_filter(Task&, Touch const&);

/// Whether it is of a filter's state, which needs such rows even if it never changes.
bool is_filter_state(Task const&, Touch const&);
/// Whether it is of a state that counts as zeros.
bool is_unused_state(Task const&, Touch const&);

} // namespace vsip::impl::loops
