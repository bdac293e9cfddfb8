#include "report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tool
{
namespace
{

constexpr std::size_t least_table_width = 9;

std::string measure(double bin, double bin_size, double first = 0)
{
  // Adding zero also turns -0 into 0.
  return fmt::format("{:.3f}", bin * bin_size + first);
}

} // namespace

std::string Report::header() const
{
  auto names = cells(0, {}, {});
  for (auto& cell : names)
    cell.value = cell.column;
  return line(names);
}

std::string Report::rows(std::uint64_t frame, std::span<clvsip::Detection const> detections,
                         std::span<Direction const> directions) const
{
  std::string text;
  for (std::size_t n = 0; n != detections.size(); ++n)
    text += line(cells(frame, detections[n], directions.empty() ? Direction() : directions[n]));
  return text;
}

std::vector<Report::Cell> Report::cells(std::uint64_t frame, clvsip::Detection const& found,
                                        Direction const& direction) const
{
  auto const& scale = setup_.scale;
  auto const level = found.power_db - 10 * std::log10(scale.levels.full_scale.value_or(1));
  std::vector<Cell> cells{
      {"frame", std::to_string(frame)},
      {"range_bin", std::to_string(found.range_bin)},
      {"doppler_bin", std::to_string(found.doppler_bin)},
      {scale.levels.full_scale ? "power_dbfs" : "power_db", fmt::format("{:.2f}", level)},
      {"snr_db", fmt::format("{:.2f}", found.snr_db)}};
  if (scale.range)
    cells.push_back({"range_m", measure(found.range_bin, *scale.range, scale.first_range)});
  if (scale.velocity)
    cells.push_back({"velocity_m_s", measure(found.doppler_bin, *scale.velocity)});
  if (setup_.array.has_width())
    cells.push_back({"azimuth_deg", fmt::format("{:.1f}", direction.azimuth)});
  if (setup_.array.has_height())
    cells.push_back({"elevation_deg", fmt::format("{:.1f}", direction.elevation)});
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
