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

/// The best for the device, from its defaults on. It prints its progress.
clvsip::Launch_shapes search_launch_shapes(measure::Machine const&, std::size_t max_size);
/// One candidate's part in that search.
void run_trial(std::string const& kernels, std::size_t max_size);
/// As CLVSIP_SHAPES takes them.
std::string text_of(clvsip::Launch_shapes const&);
/// The command that runs this one under those shapes.
measure::Words tune_with(clvsip::Launch_shapes const&, std::size_t max_size,
                         measure::Words const& options);

/// Prints the times of `auto` and of both forced backends, over sizes and places of the data.
/// It times the operations of those names, or all if there is none.
void check_placement(measure::Words const& operations, std::size_t max_size);

} // namespace tool
