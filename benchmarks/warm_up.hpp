// Compiling every row's programs in turn would take longer than timing them, and a driver compiles
// one program at a time in each process. So several processes fill the disk caches first.
#pragma once

#include "tables.hpp"

namespace versus
{

/// Runs this program with `--warm ROW...`, and meanwhile warms the Python peers.
void warm_in_parallel(std::span<Table const>, Scale, Roster&, std::uint64_t device_memory);

/// A child's part: one call of each row, by clVSIP and by the peers that compile OpenCL.
void warm_opencl(std::span<Table const>, Roster&);

} // namespace versus
