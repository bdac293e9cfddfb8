#include "report.hpp"

#include <fmt/format.h>

namespace versus
{
namespace
{

/// The plot that shows a table, if any.
std::optional<std::string> plot_for(Table const& table)
{
  if (table.in_turns)
    return std::nullopt;
  if (table.name == "fft")
    return "versus-fft";
  if (table.name.starts_with("pulse"))
    return "versus-pulse-compression";
  return std::nullopt;
}

} // namespace

Words plot_names(std::span<Table const> tables)
{
  Words names;
  for (auto const& table : tables)
    if (auto const name = plot_for(table))
      names.push_back(*name);
  return names;
}

measure::Figure plot_of(std::string const& name, Report const& report)
{
  std::vector<Row> rows;
  for (auto const& table : report.tables)
    if (plot_for(table) == name)
      rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  bool const is_fft = rows.front().work.operation == measure::Operation::fft;

  measure::Figure figure{
      .style = measure::Figure::Style::bars,
      .title = fmt::format("{} of rows, complex float, data resident (higher is better)",
                           is_fft ? "FFT" : "Pulse compression"),
      .notes = {report.machine.device_text(), report.machine.host_text(),
                "A missing bar is a length that was refused or that failed."},
      .x_label = "Row length",
      .y_label = "Billions of points per second",
      .ticks = {},
      .legend = {},
      .panels = {{}}};
  for (auto const& row : rows)
    figure.ticks.push_back(row.label);

  auto const add = [&](std::string const& label, auto const& result_of) {
    figure.legend.push_back(label);
    for (auto& series = figure.panels[0].series.emplace_back(); auto const& row : rows)
    {
      auto const result = result_of(row);
      series.emplace_back(result.is_measured() ? row.work.size() / result.seconds / 1e9 : 0);
    }
  };
  add("clVSIP", [](Row const& row) { return row.ours; });
  for (auto const& [id, first] : rows.front().peers)
    if (first.status != Result::Status::absent)
      add(name_of(id), [peer = id](Row const& row) { return row.peers.at(peer); });
  return figure;
}

} // namespace versus
