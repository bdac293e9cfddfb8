#include "tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace versus
{

char const* Result::status_name() const
{
  constexpr std::array names{"measured", "absent", "refused", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::optional<double> Row::ratio(Peer_id peer) const
{
  auto const& theirs = peers.at(peer);
  if (!theirs.is_measured() || !ours.is_measured())
    return std::nullopt;
  return theirs.seconds / ours.seconds;
}

Table& Table::add(std::string row_name, std::string const& label, measure::Work const& work)
{
  auto shape = work.rows == 1 ? measure::size_text(work.columns)
                              : fmt::format("{} x {}", work.rows, work.columns);
  if (work.batch != 1)
    shape = fmt::format("{} x {}", work.batch, shape);
  rows.push_back({std::move(row_name), label + (label.empty() ? "" : ", ") + shape, work});
  return *this;
}

std::vector<Table> choose_tables(std::vector<Table> tables, Words const& names)
{
  std::set<std::string> unknown(names.begin(), names.end());
  auto const is_named = [&](std::string const& name) {
    unknown.erase(name);
    return names.empty() || std::ranges::find(names, name) != names.end();
  };

  for (auto& table : tables)
  {
    bool const is_whole = is_named(table.name);
    std::erase_if(table.rows, [&](Row const& row) {
      return !is_named(table.name + '/' + row.name) && !is_whole;
    });
  }
  if (!unknown.empty())
    throw std::invalid_argument(
        fmt::format("there is no table or row \"{}\" (see --list)", *unknown.begin()));
  std::erase_if(tables, [](Table const& table) { return table.rows.empty(); });
  return tables;
}

} // namespace versus
