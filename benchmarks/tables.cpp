#include "tables.hpp"

#include "measure/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace versus
{
namespace
{

void drop_targets(Table& table)
{
  for (auto& row : table.rows)
    row.target.reset();
  for (auto& mean : table.means)
    mean.least.reset();
}

} // namespace

Row sized(std::string name, std::string const& label, measure::Work const& work,
          std::optional<Target> const& target)
{
  auto shape = work.rows == 1 ? measure::size_text(work.columns)
                              : fmt::format("{} x {}", work.rows, work.columns);
  if (work.batch != 1)
    shape = fmt::format("{} x {}", work.batch, shape);
  return {std::move(name), label + (label.empty() ? "" : ", ") + shape, work, target};
}

std::vector<Table> choose_tables(std::vector<Table> tables, std::span<std::string const> names,
                                 Scale scale)
{
  std::set<std::string> unknown(names.begin(), names.end());
  auto const is_named = [&](std::string const& name) {
    unknown.erase(name);
    return names.empty() || std::ranges::find(names, name) != names.end();
  };

  for (auto& table : tables)
  {
    bool const is_whole = is_named(table.name);
    auto const is_left_out = [&](Row const& row) {
      return !is_named(table.name + '/' + row.name) && !is_whole;
    };
    if (std::erase_if(table.rows, is_left_out) != 0)
      table.means.clear();
    if (scale == Scale::small)
      drop_targets(table);
  }
  if (!unknown.empty())
    throw std::invalid_argument(
        fmt::format("there is no table or row \"{}\" (see --list)", *unknown.begin()));
  std::erase_if(tables, [](Table const& table) { return table.rows.empty(); });
  return tables;
}

} // namespace versus
