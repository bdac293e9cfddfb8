// Runs a task now, on the side that it was placed on or else on the host.
#pragma once

#include "schedule/placement.hpp"

namespace vsip::impl
{

enum class Waiting : std::uint8_t { not_at_all, for_device_only, for_either_side };

/// Whether a task may wait for later statements. Programs free admitted memory without releasing
/// it, so a waiting task should not need the user's memory: this uploads that for a device task.
Waiting prepare_to_wait(Task const&, Side);

/// Throws std::invalid_argument if the device form of a user's function in the task does not build.
void check_user_functions(Task const&);

/// Brings the operands over, runs the task and records where its results are.
/// If the device is out of memory it frees what it can and tries again; if the device refuses or
/// fails, it runs the task on the host.
void execute(Task&, Placement const&);

} // namespace vsip::impl
