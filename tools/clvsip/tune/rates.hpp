// The measurements in a tuning file. docs/execution.md has its format.
#pragma once

#include "bench/sweep.hpp"
#include "measure/machine.hpp"

namespace tool
{

/// The work that the library estimates all other work by, with no points yet.
std::vector<Sweep> yardsticks(std::size_t max_size);

/// The file for those sweeps. It also times a transfer of pinned memory.
measure::Json tuning_of(std::span<Sweep const> yardsticks, measure::Machine const&);

} // namespace tool
