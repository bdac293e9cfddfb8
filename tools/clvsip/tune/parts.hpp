// The parts of clvsip tune.
#pragma once

#include "bench/sweep.hpp"
#include "measure/text.hpp"

namespace tool
{

/// The work that the library estimates all other work by, with no points yet.
std::vector<Sweep> cost_classes(std::size_t max_size);

/// The tuning file for those sweeps. It also times a transfer of pinned memory.
measure::Json tuning_of(std::span<Sweep const>, measure::Machine const&);

/// Prints the times of `auto` and of both forced backends, over sizes and places of the data.
/// It times the operations of those names, or all if there is none.
void check_placement(measure::Words const& operations, std::size_t max_size);

} // namespace tool
