// Gathers what placement needs to know of a task, and teaches the storages what came of it.
#pragma once

#include "runtime/memory/footprint.hpp"
#include "schedule/placement.hpp"

namespace vsip::impl
{

/// Under `opencl`, throws
/// std::runtime_error if there is no device.
Placement choose_side(Task const&, clvsip::Backend);
/// Whether there is no device to choose. It does not look for one on behalf of small work.
bool must_stay_on_host(std::int64_t elements, clvsip::Backend);

/// Records that a task runs on `side`: where its results are, and its storages' usage.
void record_run(Roles const&, Side, std::optional<Usage_sample> const&);

} // namespace vsip::impl
