// Runs a task now, on the side that it was placed on or else on the host.
#pragma once

#include "runtime/placement.hpp"

namespace vsip::impl
{

/// Whether a task may wait for later statements. Programs free admitted memory without releasing
/// it, so a waiting task must not need the user's memory: this uploads that for a device task.
bool may_stay_pending(Task const&, Side);

/// Brings the operands over, runs the task and records where its results are.
/// If the device is out of memory it frees what it can and tries again; if the device refuses or
/// fails, or a storage is pinned, it runs the task on the host.
void execute(Task&, Placement);

} // namespace vsip::impl
