// Compiling every row's programs in turn would take longer than timing them, and a driver compiles
// one program at a time in each process. So several processes fill the disk caches first.
#pragma once

#include "tables.hpp"

namespace versus
{

/// Runs this program with `--warm ROW...`, and meanwhile starts the peers and makes the data.
void warm_in_parallel(std::span<Table const>, Scale, Roster&, std::uint64_t device_memory);

/// A child's part: one call of each row, by clVSIP and by the peers that compile at run time.
void compile_rows(std::span<Table const>, Roster&);

} // namespace versus
