#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tool
{
namespace
{

constexpr std::size_t least_table_width = 9;

std::string measure(double bin, double bin_size)
{
  // Adding zero turns -0 into 0.
  return fmt::format("{:.3f}", bin * bin_size + 0.0);
}

} // namespace

std::string Report::header() const
{
  auto names = cells(0, {});
  for (auto& cell : names)
    cell.value = cell.column;
  return line(names);
}

std::string Report::rows(std::uint64_t frame, std::span<clvsip::Detection const> detections) const
{
  std::string text;
  for (auto const& detection : detections)
    text += line(cells(frame, detection));
  return text;
}

std::vector<Report::Cell> Report::cells(std::uint64_t frame, clvsip::Detection const& found) const
{
  std::vector<Cell> cells{{"frame", std::to_string(frame)},
                          {"range_bin", std::to_string(found.range_bin)},
                          {"doppler_bin", std::to_string(found.doppler_bin)},
                          {"power_db", fmt::format("{:.2f}", found.power_db)},
                          {"snr_db", fmt::format("{:.2f}", found.snr_db)}};
  if (scale_.range)
    cells.push_back({"range_m", measure(found.range_bin, *scale_.range)});
  if (scale_.velocity)
    cells.push_back({"velocity_m_s", measure(found.doppler_bin, *scale_.velocity)});
  return cells;
}

std::string Report::line(std::vector<Cell> const& cells) const
{
  bool const is_table = style_ == Style::table;
  std::string text;
  for (auto const& [column, value] : cells)
  {
    if (!text.empty())
      text += is_table ? "  " : ",";
    text +=
        is_table ? fmt::format("{:>{}}", value, std::max(column.size(), least_table_width)) : value;
  }
  return text + '\n';
}

} // namespace tool
