#include "measure/text.hpp"
#include "process.hpp"
#include "report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace versus
{
namespace
{

using measure::rounded;

std::string one_line(std::string text)
{
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string line_of(Words const& cells) { return fmt::format("| {} |\n", fmt::join(cells, " | ")); }
std::string ratio_text(std::optional<double> ratio) { return ratio ? rounded(*ratio) : ""; }

std::string verdict_text(std::optional<bool> met)
{
  return !met ? "no figure" : *met ? "met" : "**missed**";
}

class Table_writer
{
public:
  explicit Table_writer(Table const& table) : table_(table), has_targets_(table.rows.front().target)
  {}

  std::string text() const
  {
    Words header{"Work", fmt::format("clVSIP, {}", unit())};
    for (auto const peer : table_.peers)
      header.insert(header.end(), {fmt::format("{}, {}", name_of(peer), unit()), "Ratio"});
    if (has_targets_)
      header.insert(header.end(), {"Target", "Verdict"});

    auto text = fmt::format("\n### {}\n\n{}{}", table_.title, line_of(header),
                            line_of(Words(header.size(), "---")));
    for (auto const& row : table_.rows)
      text += line_of(cells_of(row));
    for (auto const& mean : table_.means)
      text += line_of(cells_of(mean));
    return text;
  }

private:
  char const* unit() const { return table_.unit.name; }
  double in_unit(double seconds) const { return seconds * table_.unit.per_second; }

  std::string text_of(Result const& result) const
  {
    switch (result.status)
    {
    case Result::Status::absent: return "absent";
    case Result::Status::refused: return "refused";
    case Result::Status::failed: return "**failed**";
    case Result::Status::measured: break;
    }
    return rounded(in_unit(result.seconds)) +
           (result.detail.empty() ? "" : " `" + result.detail + '`');
  }

  std::string text_of(Target const& target) const
  {
    if (target.kind == Target::Kind::ratio)
      return fmt::format("{:g} x {}", target.bound,
                         target.peer ? name_of(*target.peer) : "the fastest");
    return fmt::format("under {:g} {}{}", in_unit(target.bound), unit(),
                       target.kind == Target::Kind::excess ? " more" : "");
  }

  Words cells_of(Row const& row) const
  {
    Words cells{row.label, text_of(row.ours)};
    for (auto const peer : table_.peers)
      cells.insert(cells.end(), {text_of(row.peers.at(peer)), ratio_text(row.ratio(peer))});
    if (row.target)
      cells.insert(cells.end(), {text_of(*row.target), verdict_text(is_met(row))});
    else if (has_targets_)
      cells.resize(cells.size() + 2);
    return cells;
  }

  Words cells_of(Mean const& mean) const
  {
    Words cells{fmt::format("Geometric mean, {}", name_of(mean.peer)), ""};
    for (auto const peer : table_.peers)
      cells.insert(cells.end(), {"", peer == mean.peer ? ratio_text(table_.mean(peer)) : ""});
    if (mean.least)
      cells.insert(cells.end(), {text_of(Target{Target::Kind::ratio, *mean.least, mean.peer}),
                                 verdict_text(is_met(table_, mean))});
    else if (has_targets_)
      cells.resize(cells.size() + 2);
    return cells;
  }

  Table const& table_;
  bool has_targets_;
};

std::string preamble(Report const& report)
{
  auto text = fmt::format("- {}\n- {}\n", report.machine.device_text(), report.machine.host_text());
  for (auto const& [id, entry] : report.roster.entries())
    text += fmt::format("- {}: {}\n", name_of(id),
                        entry.peer ? entry.peer->version : "absent; " + one_line(entry.why_absent));
  if (report.copy_bandwidth)
    text +=
        fmt::format("- A copy reads and writes {} GB/s\n", rounded(*report.copy_bandwidth / 1e9));
  text += "\nA ratio is the peer's time over clVSIP's, so above 1 clVSIP is faster.\n";
  if (report.scale == Scale::small)
    text += "These are the small sizes, which have no targets.\n";
  return text;
}

std::string summary(std::span<Table const> tables)
{
  std::vector<std::optional<bool>> verdicts;
  std::string failures;
  for (auto const& table : tables)
  {
    for (auto const& row : table.rows)
    {
      if (row.target)
        verdicts.push_back(is_met(row));
      for (auto const& failure : failures_of(table, row))
        failures += fmt::format("- {}\n", failure);
    }
    for (auto const& mean : table.means)
      if (mean.least)
        verdicts.push_back(is_met(table, mean));
  }

  auto const count = [&](std::optional<bool> verdict) {
    return std::ranges::count(verdicts, verdict);
  };
  std::string text;
  if (!verdicts.empty())
    text = fmt::format("\nTargets: {} met, {} missed, {} with no figure.\n", count(true),
                       count(false), count(std::nullopt));
  return failures.empty() ? text : text + "\n### Failures\n\n" + failures;
}

} // namespace

std::vector<std::string> failures_of(Table const& table, Row const& row)
{
  Words lines;
  auto const add = [&](char const* who, Result const& result) {
    if (result.status == Result::Status::failed)
      lines.push_back(
          fmt::format("{}/{}, {}: {}", table.name, row.name, who, one_line(result.detail)));
  };
  add("clVSIP", row.ours);
  for (auto const& [id, result] : row.peers)
    add(name_of(id), result);
  return lines;
}

std::string markdown_of(Report const& report)
{
  auto text = preamble(report);
  for (auto const& table : report.tables)
    text += Table_writer(table).text();
  return text + summary(report.tables);
}

} // namespace versus
