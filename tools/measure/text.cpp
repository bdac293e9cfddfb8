#include "measure/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace measure
{

std::string rounded(double value)
{
  auto const magnitude = value == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, std::max(2 - magnitude, 0));
}

std::string size_text(std::size_t size)
{
  return size > 65536 && std::has_single_bit(size) ? fmt::format("2^{}", std::countr_zero(size))
                                                   : fmt::to_string(size);
}

std::string table(std::vector<Words> rows)
{
  auto const columns = rows.front().size();
  rows.emplace(rows.begin() + 1);
  std::vector<std::size_t> widths(columns, 3);
  for (auto& row : rows)
  {
    row.resize(columns);
    for (std::size_t i = 0; i != columns; ++i)
    {
      auto const starts_letter = [](char c) { return (c & 0xC0) != 0x80; };
      widths[i] = std::max<std::size_t>(widths[i], std::ranges::count_if(row[i], starts_letter));
    }
  }
  for (std::size_t i = 0; i != columns; ++i)
    rows[1][i] = std::string(widths[i] - 1, '-') + (i == 0 ? '-' : ':');

  std::string text;
  for (auto const& row : rows)
  {
    text += fmt::format("| {:<{}} |", row[0], widths[0]);
    for (std::size_t i = 1; i != columns; ++i)
      text += fmt::format(" {:>{}} |", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

} // namespace measure
