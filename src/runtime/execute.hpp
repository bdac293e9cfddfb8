// Runs a call now, on the side that it was placed on or else on the host.
#pragma once

#include "runtime/memory/footprint.hpp"
#include "runtime/routine.hpp"

namespace vsip::impl
{

/// Throws Device_error if the empty device could not hold those storages.
void require_fit(Roles const&);

/// Brings the operands over, runs the task and records where its results are. If the device is out
/// of memory it frees what it can and tries again; if the device refuses or fails, it runs the task
/// on the host. Unless the side `was_weighed`, placement takes the task for the program's own
/// access.
void execute(Routine::Call&, Placement const&, bool was_weighed);

/// Throws the exception in hand again, saying which call failed and what became of the others.
[[noreturn]] void rethrow_from(char const* call);

} // namespace vsip::impl
