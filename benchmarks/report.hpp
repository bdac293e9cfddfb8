// A finished comparison as Markdown, JSON and plots.
#pragma once

#include "measure/plot.hpp"
#include "tables.hpp"

namespace versus
{

struct Report
{
  std::string command;
  measure::Machine const& machine;
  Roster const& roster;
  Scale scale;
  std::optional<double> copy_bandwidth;
  std::span<Table const> tables;
};

/// One line for each result of the row that failed.
Words failures_of(Table const&, Row const&);

std::string markdown_of(Report const&);
measure::Json json_of(Report const&);

Words plot_names(std::span<Table const>);
measure::Figure plot_of(std::string const& name, Report const&);

} // namespace versus
