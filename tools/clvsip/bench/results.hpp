// Finished sweeps as text, JSON and plots.
#pragma once

#include "bench/sweep.hpp"
#include "measure/machine.hpp"
#include "measure/plot.hpp"

namespace tool
{

/// Names the hardware, and says what each column means.
std::string preamble(measure::Machine const&);
std::string crossover_text(Sweep const&, Device_time);
std::string table_of(Sweep const&, measure::Machine const&);

measure::Json json_of(std::span<Sweep const>, measure::Machine const&);

std::vector<std::string> plot_names(std::span<Sweep const>);
measure::Figure plot_of(std::string const& name, std::span<Sweep const>, measure::Machine const&);

} // namespace tool
